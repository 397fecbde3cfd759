"""Run a chapter as a student does: with other settings, and with cells out of order."""

import contextlib
import io
import linecache
import re
from unittest import mock

import IPython.display
import pytest
from swapping import BOOK, remembered

import banditlib as bl
from banditlib.notebook import checks, figures, notes, widgets


def assert_changes_safely(chapter, changes):
    """With each text in ``changes`` replaced, no cell fails and no claim is refuted.

    Then every cell is run again, the last first, and must show what it showed before.
    """
    (page,) = (page for page in BOOK if page.startswith(f"chapters/{chapter}"))
    cells = {cell.id: cell.source for cell in BOOK[page].cells if cell.cell_type == "code"}
    for old, new in changes.items():
        assert sum(code.count(old) for code in cells.values()) == 1, f"{old} must be written once"
        cells = {name: code.replace(old, new) for name, code in cells.items()}
    scope = {"__name__": "__main__"}
    with mock.patch.multiple(
        bl, simulate=remembered(bl.simulate), simulate_episodes=remembered(bl.simulate_episodes)
    ):
        first = {name: shown_by(name, code, scope) for name, code in cells.items()}
        lines = [line for text in first.values() for line in text.splitlines()]
        assert [line for line in lines if "Refuted:" in line] == []
        for name, code in reversed(cells.items()):
            assert shown_by(name, code, scope) == first[name], f"cell {name} has changed"


def shown_by(name, code, scope):
    """What a cell shows in a reader's notebook, as text. A slider is moved to both ends."""
    printed, file = io.StringIO(), f"<cell {name}>"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)

    def display(thing, **how):
        print(thing["text/plain"] if how.get("raw") else thing.data)

    def slide(frame, label, names, first):
        print([frame(i)[1] for i in sorted({0, first, len(names) - 1})])

    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(printed):
        for module in checks, figures, notes, IPython.display:
            patch.setattr(module, "display", display)
        patch.setattr(notes, "gentle", lambda: True)
        patch.setattr(widgets, "_live", slide)
        patch.setattr(figures, "render", lambda fig: None)
        patch.setattr(figures, "image_tag", lambda *picture: "")
        patch.setattr(figures, "publish", lambda html, still, alt, *rest: print(alt))
        exec(compile(code, file, "exec"), scope)
    return re.sub(r"0x[0-9a-f]+", "", printed.getvalue())
