"""Rules that the chapters' sources keep, and the guards of the build."""

import ast
import re
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import banditlib
from booktools import execute, launch, ledger, reference

BOOK = execute.notebooks()
API = (execute.ROOT / "chapters" / "api.md").read_text(encoding="utf-8")
each_page = pytest.mark.parametrize("page", BOOK)


def text(page, kind):
    return "\n".join(cell.source for cell in BOOK[page].cells if cell.cell_type == kind)


def calls(page, name):
    nodes = ast.walk(ast.parse(text(page, "code")))
    return [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == name]


@each_page
def test_every_theorem_and_numbered_formula_has_a_check(page):
    """A statement labelled thm-x or eq-x needs check("x", ...) in the same chapter."""
    prose, checked = text(page, "markdown"), {call.args[0].value for call in calls(page, "check")}
    statements = re.findall(r"\{prf:(?:theorem|lemma|proposition|corollary)\}.*\n(.*)", prose)
    formulas = re.findall(r"\$\$ *\((.*)\)", prose)
    assert {line.removeprefix(":label: thm-") for line in statements} <= checked
    assert {label.removeprefix("eq-") for label in formulas} <= checked
    assert not re.search(r"\{math\}|\\begin\{(equation|align|gather)\}|\\tag", prose)


@each_page
def test_checked_numbers_are_the_ones_in_the_text(page):
    numbers = [k.value for call in calls(page, "quoted") for k in call.args[0].keys]
    prose = text(page, "markdown").replace("{,}", ",")
    assert [number for number in numbers if number not in prose] == []


@each_page
def test_one_seed_and_no_stored_outputs(page):
    code = text(page, "code")
    assert len(re.findall(r"(?m)^SEED = \d+$", code)) == 1
    assert not re.search(r"seed=\d+[,)]|default_rng\(\d*\)", code)
    assert not any(cell.get("outputs") for cell in BOOK[page].cells)


def test_every_file_in_chapters_is_in_the_book():
    files = [p for p in (execute.ROOT / "chapters").iterdir() if p.suffix in (".md", ".ipynb")]
    assert {f"chapters/{p.stem}" for p in files} == set(execute.pages())


def test_the_reference_lists_every_public_name():
    listed = reference.with_directives(API)
    names = [name for name, value in vars(banditlib).items() if callable(value)]
    assert [name for name in names if f"banditlib.{name}\n" not in listed] == []


def test_the_references_examples_run_and_its_names_can_be_typed():
    page, scope = reference.with_directives(API), {}
    for code in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(code, scope)
    for kind, path in re.findall(r"(?m)^\.\. auto(\w+):: ([\w.]+)$", page):
        module, _, name = (path, "", "__name__") if kind == "module" else path.rpartition(".")
        assert eval(reference.as_imported(module) + name, scope)


@pytest.mark.parametrize("code", ["1 / 0", "import warnings; warnings.warn('careful')"])
def test_a_failing_or_warning_cell_stops_the_build(code):
    with pytest.raises(RuntimeError, match="some-page"):
        execute.run_cells("some-page", [code], "")


def test_a_swallowed_failure_still_stops_the_build():
    record = {"id": "x", "verdict": "confirmed", "twin_verdict": "inconclusive"}
    output = new_output("display_data", metadata={"banditlib_checks": [record]})
    with pytest.raises(RuntimeError, match="did not pass"):
        ledger.collect({"page": new_notebook(cells=[new_code_cell(outputs=[output])])})


@pytest.mark.parametrize("address", ["", "https://github.com/some-owner/some-book"])
def test_buttons_are_right_or_absent(address, monkeypatch):
    monkeypatch.setenv("BOOK_REPOSITORY", address and f"{address}.git")
    config = SimpleNamespace(html_theme_options={"launch_buttons": {"colab_url": "x"}})
    launch.point_at_repository(None, config)
    options = config.html_theme_options
    assert options["repository_url"] == address
    assert bool(options["launch_buttons"]) == options["use_source_button"] == bool(address)


def test_the_pages_that_are_not_notebooks_can_be_read_in_jupyterlab():
    """It shows a directive that it does not know as an error, and a comment as nothing."""
    pages = {p.stem: p.read_text(encoding="utf-8") for p in execute.ROOT.glob("chapters/*.md")}
    assert [name for name, page in pages.items() if re.search(r"(?m)^(```\{|% )", page)] == []
    assert ledger.PLACE in pages["ledger"] and reference.UNBUILT in pages["api"]
