"""What import-linter cannot hold: the size of circles."""

import grimp

MOST_IN_A_CIRCLE = 3


def test_no_circle_of_imports_takes_in_more_than_three_files():
    """Imports made only for types, or inside a function, count too."""
    graph = grimp.build_graph("tracker", cache_dir=None)
    circles = {
        frozenset({module} | graph.find_upstream_modules(module) & graph.find_downstream_modules(module))
        for module in graph.modules
    }
    assert [sorted(circle) for circle in circles if len(circle) > MOST_IN_A_CIRCLE] == []
