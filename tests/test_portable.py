"""The portable notebooks: their Markdown, their first cell, and the buttons that open them."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

from booktools import execute, launch, portable, portable_install, reference
from booktools.portable_markdown import Target, Translator

TARGETS = {
    "thm-a": Target("chapters/here", "thm-a", "Lemma 4.2"),
    "ex-a": Target("chapters/here", "ex-a", "Exercise 4.1"),
    "eq-a": Target("chapters/there", "equation-eq-a", "(3.7)"),
    "chapters/there#bayess-rule": Target("chapters/there", "bayes-s-rule", "Bayes's rule"),
}
plain = Translator("chapters/here", TARGETS, "https://example.org/book/").markdown
THERE = "https://example.org/book/chapters/there.html"


@pytest.mark.parametrize(
    ("myst", "markdown"),
    [
        ("By {prf:ref}`thm-a`.", "By [Lemma 4.2](#thm-a)."),
        ("By {prf:ref}`the lemma <thm-a>`.", "By [the lemma](#thm-a)."),
        ("By {eq}`eq-a`.", f"By [(3.7)]({THERE}#equation-eq-a)."),
        (
            "[A](there.ipynb#bayess-rule), [`b`](there.md)",
            f"[A]({THERE}#bayes-s-rule), [`b`]({THERE})",
        ),
        ("$$\n% check: x\na \\le\n5\\%\n$$", r"$$a \le 5\%$$"),
        ("1. So\n\n   $$\n   a\n   $$", "1. So\n\n   \n   $$a$$\n   "),
        (":::{prf:proof}\nIt is so.\n:::", "*Proof.*\nIt is so. ∎"),
        (
            ":::{prf:lemma} Few\n:label: thm-a\n\nIt is so.\n:::",
            '> <a id="thm-a" name="thm-a"></a>**Lemma 4.2** (Few)\n> \n> It is so.',
        ),
        (
            ":::{solution} ex-a\n:class: dropdown\n\nTwo.\n:::",
            "<details>\n<summary>Solution to Exercise 4.1</summary>\n\nTwo.\n\n</details>",
        ),
    ],
)
def test_myst_becomes_plain(myst, markdown):
    assert plain(myst) == markdown


@pytest.mark.parametrize(
    "text", ["`f[0](x)` and $[a](b)$", "```python\nf[0](x)\n% 2\n```", "[A](https://a.org/b.md)"]
)
def test_code_formulas_and_outside_links_are_left_alone(text):
    assert plain(text) == text


@pytest.mark.parametrize("myst", [":::{figure} a.png\n:::", "{cite}`auer`"])
def test_what_has_no_plain_form_stops_the_build(myst):
    with pytest.raises(ValueError, match=r"chapters/here.*no plain form"):
        plain(myst)


@pytest.mark.parametrize(
    ("item", "directive"),
    [
        ("`banditlib.simulate`", "autofunction:: banditlib.simulate"),
        ("`banditlib.bounds`, with its members", "automodule:: banditlib.bounds\n   :members: "),
        ("`banditlib.MDP()`, with `a`, `b`", "autoclass:: banditlib.MDP()\n   :members: a, b"),
    ],
)
def test_a_name_in_the_reference_gets_its_description(item, directive):
    assert reference.with_directives(f"- {item}") == f"```{{eval-rst}}\n.. {directive}\n```"


def test_the_wheel_holds_all_of_banditlib(tmp_path):
    files = (p for p in (execute.ROOT / "banditlib").rglob("*.*") if p.suffix != ".pyc")
    wanted = {p.relative_to(execute.ROOT).as_posix() for p in files if "__pycache__" not in p.parts}
    assert wanted <= set(zipfile.ZipFile(portable.build_wheel(tmp_path)).namelist())


def test_nothing_is_installed_over_a_readers_banditlib(capsys):
    portable_install.install_banditlib("not-a-wheel", "")
    assert capsys.readouterr().out == ""


def test_a_failed_install_says_why(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name == "pip")
    with pytest.raises(RuntimeError, match=r"could not be installed.\n(?s:.*)(invalid|pip)"):
        portable_install.install_banditlib("broken-1-py3-none-any.whl", "")


@pytest.mark.parametrize(
    ("repository", "site"),
    [("Ada/Book", "https://ada.github.io/Book/"), ("Ada/ada.github.io", "https://ada.github.io/")],
)
def test_the_address_on_github_pages(repository, site, monkeypatch):
    monkeypatch.setenv("BOOK_REPOSITORY", f"https://github.com/{repository}")
    assert launch.pages_address() == site


PAGES = ["chapters/00-welcome", "chapters/16-markovian"]
BUILD_WITHOUT_RUNNING = """
from booktools import execute
from jupyter_book.cli.main import main
execute.run_book = execute.notebooks
main()
"""


def run(*command, cwd, **variables):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def publish_for_colab(folder):
    """Follow the workflow's steps, with a repository on disk in GitHub's place."""
    jobs = yaml.safe_load((execute.ROOT / ".github/workflows/book.yml").read_text())["jobs"]
    download, push = jobs["colab"]["steps"]
    uploads = [step.get("with", {}) for step in jobs["test"]["steps"]]
    [artifact] = [upload for upload in uploads if upload.get("name") == download["with"]["name"]]
    assert jobs["colab"]["permissions"] == {"contents": "write"}
    assert push["env"]["REMOTE"].endswith("@github.com/${{ github.repository }}")
    remote, runner = folder / "remote", shutil.copytree(folder / artifact["path"], folder / "job")
    run("git", "init", "--bare", remote, cwd=folder)
    run("bash", "-ec", push["run"], cwd=runner, REMOTE=str(remote), GIT_CONFIG_GLOBAL=os.devnull)
    return remote


def test_each_launch_button_opens_a_file_that_is_published(tmp_path):
    toc = {"format": "jb-book", "root": PAGES[0], "chapters": [{"file": PAGES[1]}]}
    (tmp_path / "toc.yml").write_text(yaml.safe_dump(toc))
    build = ["build", ".", "--toc", tmp_path / "toc.yml", "--path-output", tmp_path]
    where = {"BOOK_REPOSITORY": "https://github.com/ada/book", "BOOK_BRANCH": "trunk"}
    run(sys.executable, "-c", BUILD_WITHOUT_RUNNING, *build, cwd=execute.ROOT, **where)
    remote = publish_for_colab(tmp_path)

    for page in PAGES:
        html = (tmp_path / "_build" / "html" / f"{page}.html").read_text(encoding="utf-8")
        buttons = BeautifulSoup(html, "html.parser").select(".dropdown-launch-buttons a")
        binder, colab = (urlsplit(button["href"]) for button in buttons)

        assert binder[1:3] == ("mybinder.org", "/v2/gh/ada/book/trunk")
        assert parse_qs(binder.query) == {"urlpath": [f"lab/tree/{page}.ipynb"]}
        assert (execute.ROOT / f"{page}.ipynb").is_file()

        assert colab.netloc == "colab.research.google.com"
        branch, path = re.fullmatch(r"/github/ada/book/blob/([^/]+)/(.*)", colab.path).groups()
        assert path == f"{page}.ipynb"
        copy = nbformat.reads(run("git", "show", f"{branch}:{path}", cwd=remote), 4)
        nbformat.validate(copy)
        assert copy.cells[0].id == "install-banditlib"
        prose = "\n".join(cell.source for cell in copy.cells if cell.cell_type == "markdown")
        assert "](https://ada.github.io/book/chapters/" in prose
        assert not re.search(r":::|\]\((?!https?://|#)", prose)
