"""What import-linter cannot hold: the size of circles, and of folders."""

from collections import Counter

import grimp

from tests.helpers import ROOT

MOST_IN_A_CIRCLE = 3
MOST_IN_A_FOLDER = 14


def test_no_circle_of_imports_takes_in_more_than_three_files():
    """Imports made only for types, or inside a function, count too."""
    graph = grimp.build_graph("tracker", cache_dir=None)
    circles = {
        frozenset({module} | graph.find_upstream_modules(module) & graph.find_downstream_modules(module))
        for module in graph.modules
    }
    assert [sorted(circle) for circle in circles if len(circle) > MOST_IN_A_CIRCLE] == []


def test_no_folder_is_a_heap():
    sizes = Counter(path.parent for path in (ROOT / "tracker").rglob("*.py") if path.stem != "__init__")
    assert [folder for folder, size in sizes.items() if size > MOST_IN_A_FOLDER] == []
