"""What builds the book: a Sphinx extension that runs the chapters and writes the ledger."""

import json
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from . import (
    drawings,
    execute,
    launch,
    ledger,
    portable,
    printing,
    progress,
    reference,
    runtime,
    statements,
)


def setup(app: Sphinx) -> dict[str, Any]:
    """Sphinx calls this. The chapters run first, side by side; Sphinx then reads the results."""
    executed: dict[str, nbformat.NotebookNode] = {}
    records: list[dict] = []

    def run_chapters(app: Sphinx) -> None:
        (Path(app.outdir) / "claims.json").unlink(missing_ok=True)
        executed.update(execute.run_book())
        records.extend(ledger.collect(executed))

    def substitute(app: Sphinx, page: str, source: list[str]) -> None:
        on_paper = app.builder.format == "latex"
        if page in executed:
            notebook = executed[page]
            if on_paper:
                notebook = printing.for_paper(page, notebook)
            source[0] = nbformat.writes(notebook)
        elif ledger.PLACE in source[0]:
            source[0] = source[0].replace(ledger.PLACE, ledger.markdown(records, on_paper))
        elif on_paper and page == execute.pages()[-1]:
            source[0] += printing.back_matter(executed)

    def write_claims(app: Sphinx, error: Exception | None) -> None:
        if error is None and app.builder.format == "html":
            text = json.dumps(records, indent=1, ensure_ascii=False)
            (Path(app.outdir) / "claims.json").write_text(text, encoding="utf-8")

    app.connect("config-inited", launch.point_at_repository)
    app.connect("builder-inited", run_chapters)
    # Read every page each time, or an old result or a newly broken link could go unseen.
    app.connect("env-get-outdated", lambda app, env, *changes: env.found_docs)
    app.connect("source-read", substitute)
    app.connect("source-read", statements.to_statements)
    app.connect("source-read", reference.describe)
    app.connect("doctree-read", reference.shorten_names)
    app.connect("html-page-context", launch.drop_thebe, priority=900)
    app.connect("build-finished", write_claims)
    drawings.setup(app)
    portable.setup(app)
    printing.setup(app)
    progress.setup(app)
    runtime.setup(app)
    return {"parallel_read_safe": True}
