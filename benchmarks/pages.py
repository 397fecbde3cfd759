"""What an author and a reader of the site wait for: ``python -m benchmarks.pages``.

The book must have been built. We edit and build a copy of it, and then run a cell in Chromium.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from benchmarks.timing import fastest, header, row
from booktools.execute import ROOT

PAGE = "chapters/04-ucb1"


def build(folder: Path) -> None:
    command = [str(Path(sys.executable).with_name("jupyter-book")), "build", ".", "-W"]

    the_copy = os.environ | {"PYTHONPATH": str(folder)}
    subprocess.run(command, cwd=folder, env=the_copy, check=True, capture_output=True)


def edit(path: Path, kind: str) -> None:
    """Add a line to the last cell of one kind."""
    notebook = nbformat.read(path, 4)
    [cell for cell in notebook.cells if cell.cell_type == kind][-1].source += "\n\n'An edit.'"
    nbformat.write(notebook, path)


def building() -> None:
    """The build after each kind of edit."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "book"
        shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "html", "latex"))
        build(folder)
        for kind, what in ("markdown", "the text"), ("code", "Chapter 4's code"):
            edit(folder / f"{PAGE}.ipynb", kind)
            seconds = fastest(partial(build, folder), 1)[0]
            row(f"`make book`, after an edit to {what}", f"{seconds:.0f} s")


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        pass


def running() -> None:
    """A page's first experiment, from the click to its result, with no network in between."""
    handler = partial(Quiet, directory=str(ROOT / "_build" / "html"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.goto(f"http://127.0.0.1:{server.server_port}/{PAGE}.html")
        tab.evaluate("window.MathJax?.startup?.promise")
        box = tab.locator(".runnable:not([data-exercise])").first

        def run() -> None:
            box.get_by_role("button", name="Run").click()
            box.get_by_role("status").get_by_text("Finished.").wait_for()

        for name in "The first Run on a page", "The next Run":
            row(name, f"{fastest(run, 1)[0]:.1f} s")
        server.shutdown()


if __name__ == "__main__":
    header("Wait", "Measured")
    running()
    building()
