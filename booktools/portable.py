"""Copies of the notebooks that read and run anywhere: one to download, and one for Colab."""

import base64
import copy
import json
import shutil
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from . import execute, launch, statements
from .portable_markdown import Target, Translator

FOLDER = "notebooks"  # of the site: the downloads and the wheel
FOLDED = {"hide-input", "remove-input", "remove-cell"}


def build_wheel(folder: Path) -> Path:
    return Path(next(WheelBuilder(str(execute.ROOT)).build(directory=str(folder))))


def installer(wheel: Path) -> nbformat.NotebookNode:
    """A first cell. It holds the wheel itself, so it depends on no address and never goes stale."""
    code = Path(__file__).with_name("portable_install.py").read_text(encoding="utf-8")
    contents = base64.b64encode(wheel.read_bytes()).decode()
    call = f'install_banditlib("{wheel.name}", "{contents}")'
    cell = nbformat.v4.new_code_cell(f"{code}\n\n{call}", id="install-banditlib")
    return fold(cell)


def fold(cell: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Hide a cell's code. Jupyter then shows its first line, and Colab the words after @title."""
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    titled = cell.source if cell.source.startswith("# ") else f"# Code\n{cell.source}"
    cell.source = titled.replace("# ", "# @title ", 1)
    return cell


def targets(env: BuildEnvironment) -> dict[str, Target]:
    """Whatever a page can link to, with the number that Sphinx has given it."""
    found = {}
    for page in env.found_docs:
        for slug, (_, anchor, title) in env.metadata[page].get("myst_slugs", {}).items():
            found[f"{page}#{slug}"] = Target(page, anchor, title)
        for kind, numbers in env.toc_fignumbers.get(page, {}).items():
            for anchor, parts in numbers.items():
                number = ".".join(map(str, parts))
                name = f"({number})" if kind == "displaymath" else f"{kind.title()} {number}"
                found[anchor.removeprefix("equation-")] = Target(page, anchor, name)
    return found


def translate(
    source: nbformat.NotebookNode, translator: Translator, wheel: Path
) -> nbformat.NotebookNode:
    notebook = copy.deepcopy(source)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = translator.markdown(statements.as_roles(cell.source))
        elif FOLDED & set(cell.metadata.get("tags", [])):
            fold(cell)
    notebook.cells.insert(0, installer(wheel))
    return notebook


def write_copies(app: Sphinx, wheel: Path) -> None:
    """A download is wrapped in a script, the one kind of file that a page on disk may load.

    Its links are relative until download.js completes them. Colab's copies go beside the site.
    """
    known, colab = targets(app.env), Path(app.outdir).parent / "colab"
    shutil.rmtree(colab, ignore_errors=True)
    for page, source in execute.notebooks().items():
        if page not in app.env.found_docs:
            continue
        name = Path(page).name
        notebook = translate(source, Translator(page, known, "../"), wheel)
        script = f'saveNotebook("{name}.ipynb", {json.dumps(notebook)});\n'
        (wheel.parent / f"{name}.js").write_text(script, encoding="utf-8")
        if launch.repository():
            notebook = translate(source, Translator(page, known, launch.pages_address()), wheel)
            (colab / page).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, colab / f"{page}.ipynb")


def offer(context: dict, page: str, wheel: Path) -> None:
    """In a notebook's download menu, put the copy and the wheel in place of the raw source."""
    folder = context["pathto"](FOLDER, 1)
    notebook = {
        "type": "javascript",
        "javascript": f"downloadNotebook('{folder}/{Path(page).name}.js')",
        "text": ".ipynb",
        "tooltip": "Download this page as a notebook",
        "icon": "fas fa-file",
        "label": "download-notebook-button",
    }
    package = {
        "type": "link",
        "url": f"{folder}/{wheel.name}",
        "text": "banditlib",
        "tooltip": "Download the package, for pip",
        "icon": "fas fa-box",
        "label": "download-wheel-button",
    }
    for menu in context["header_buttons"]:
        if menu.get("label") == "download-buttons":
            menu["buttons"][:1] = [notebook, package]


def setup(app: Sphinx) -> None:
    wheels: list[Path] = []  # one, if this build is of the site

    def begin(app: Sphinx) -> None:
        if app.builder.format == "html":
            shutil.rmtree(folder := Path(app.outdir) / FOLDER, ignore_errors=True)
            wheels.append(build_wheel(folder))

    def on_page(app: Sphinx, page: str, template: str, context: dict, tree: object) -> None:
        if context.get("page_source_suffix") == ".ipynb":
            offer(context, page, wheels[0])
            launch.point_colab_at_copy(context, page)

    def finish(app: Sphinx, error: Exception | None) -> None:
        if wheels and error is None:
            write_copies(app, wheels[0])

    app.add_js_file("download.js")
    app.connect("builder-inited", begin)
    app.connect("html-page-context", on_page, priority=600)  # after the theme makes its buttons
    app.connect("build-finished", finish)
