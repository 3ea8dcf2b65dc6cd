"""The manual's commands and programs run as they are written, and its lists are complete."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from proofs.cli import main
from proofs.kernel.analysis.theorems import THEOREMS
from proofs.library.axioms import AXIOMS, CONVEX_SLOPES, DUAL_NORM, FERMAT, MEAN_VALUE
from proofs.library.axioms_matrices import TRIGGERED

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    found = (re.search(r"(?:^|bin/)corrige (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(page, checkout, capsys):
    for arguments in commands(page):
        if not (arguments[-1].endswith(".pdf") and shutil.which("pdflatex") is None):
            assert main(arguments) in (0, 1), (arguments, capsys.readouterr().err)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_programs_run(page, checkout):
    names = {}
    exec("\n".join(blocks(page, "python")), names)  # noqa: S102 (the project's own manual)
    assert names.keys() > {"__builtins__"}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_the_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_axiom_is_listed():
    page = (ROOT / "docs" / "verdicts.md").read_text(encoding="utf-8")
    names = [FERMAT, CONVEX_SLOPES, DUAL_NORM, MEAN_VALUE, *THEOREMS, *(axiom.name for axiom in (*AXIOMS, *TRIGGERED))]
    assert [name.en for name in names if name.en not in page] == []


@pytest.mark.parametrize("command", ["", "derive", "check", "compare", "grade"])
def test_help_gives_examples(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*command.split(), "--help"])
    assert stop.value.code == 0
    assert f"  corrige {command}" in capsys.readouterr().out
