import re
import shlex
import shutil

import pytest

from scripts import reference
from tests.helpers import ROOT, Fight, Keys, library, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(start):
    return [
        pytest.param(info, body, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, (info, body) in enumerate(
            re.findall(r"```(.*)\n((?s:.*?))```", page.read_text(encoding="utf-8"))
        )
        if info.startswith(start) and not body.startswith("./")
    ]


@pytest.mark.parametrize(("info", "body"), blocks("text "))
def test_command_examples(info, body):
    fight = Fight(info.split()[1])
    assert "dropped" not in fight.do(*body.splitlines())
    assert fight.json["question"] is None


@pytest.mark.parametrize(("info", "body"), blocks("sh"))
def test_shell_examples(info, body, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for line in body.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "dreamtrack" and shell(*arguments)


@pytest.mark.parametrize(("info", "body"), blocks("toml"))
def test_toml_examples(info, body, home):
    fight = Fight.demo("dreamscape")
    path = home / ("settings.toml" if body.startswith("theme") else "cards.toml")
    path.write_text(body, encoding="utf-8")
    if info == "toml game":
        assert "58% to hit" in shell("game", "add", path)
    elif body.startswith("theme"):
        assert "j attack" in Keys(fight).screen
    else:
        shell("library", "import", path, "--game", "dreamscape")
        assert "The Marsh" in library("dreamscape")


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.generated()


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []
