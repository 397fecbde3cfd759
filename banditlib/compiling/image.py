"""An object and all that it holds, laid out in one block of 64-bit words.

A number has a word of its own. An array has words for its address and shape, and its entries come
later in the block, unless it is shared between runs. So to copy the block is to copy the object.
"""

import copy
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from banditlib.compiling import objects as kinds
from banditlib.compiling.survey import Survey, is_code, is_object, members, method
from banditlib.support.runs import Runs

ABSENT: Any = type("Absent", (), {"__slots__": ()})()
NUMBER = bool, int, float, np.bool_, np.integer, np.floating
PLAIN = {bool: "bool", int: "int64", float: "float64"}
Path = tuple[str | int, ...]


class Image:
    """``live`` is the block, and ``layout`` says what is where.

    The values are those of ``early``, a run that has just been started. ``late`` has played a few
    steps, and shows which attributes appear later, and which whole numbers become fractions.
    ``formula`` is the address of the machine code that the survey left apart.
    """

    def __init__(self, early: Runs, late: Runs, survey: Survey, formula: int) -> None:
        self.late, self.survey, self.shared, self.formula = late, survey, late.shared(), formula
        self.words = [0] * kinds.RESERVED
        self.changing: list[tuple[Path, int, np.ndarray]] = []  # with its word, and its first value
        self.seen: dict[int, Any] = {}
        self.kept: list[Any] = []  # whatever the block holds the address of
        self.layout = self.place(early, late, ())

        sizes = [-(-start.nbytes // 8) * (start.ndim > 0) for *_, start in self.changing]
        self.live = np.zeros(len(self.words) + sum(sizes), dtype=np.int64)
        self.live[: len(self.words)] = self.words
        self.views, end, address = {}, len(self.words), self.live.ctypes.data
        for (path, word, start), size in zip(self.changing, sizes, strict=True):
            cells = self.live[word : word + 1]
            if start.ndim:
                cells, self.live[word] = self.live[end : end + size], address + 8 * end
            self.views[path] = view = cells.view(start.dtype)[: start.size].reshape(start.shape)
            view[...], end = start, end + size
        self.streams = np.zeros((late.stream_count, kinds.STREAM_WORDS), dtype=np.uint64)
        self.fresh = np.empty_like(self.live)  # what each run starts from
        addresses = (x.ctypes.data for x in (self.live, self.fresh, self.streams))
        self.live[: kinds.ROW] = *addresses, self.live.nbytes, 8 * len(self.words)
        self.fresh[:] = self.live

    def place(self, early: Any, late: Any, path: Path) -> Any:
        """Find room for one value, and say what and where it is."""
        if type(early) is type(late) and type(late) in PLAIN and abs(late) + abs(early) < 2**63:
            self.changing.append((path, len(self.words), np.array(early, PLAIN[type(late)])))
            self.words.append(0)
            return kinds.Numbers(len(self.words) - 1, PLAIN[type(late)], 0, True)
        if isinstance(late, np.random.Generator) and id(late) in self.shared:
            return kinds.Stream(next(n for n, rng in self.late.streams.items() if rng is late))
        if late is self.late.streams:
            return kinds.Streams()
        if isinstance(late, NUMBER) or (isinstance(late, np.ndarray) and late.dtype.kind in "biuf"):
            return self.place_numbers(early, late, path)
        if early is not ABSENT and type(early) is not type(late):
            return self.foreign(late, path, f"starts as {_kind(early)} and becomes {_kind(late)}")
        if late is None or (isinstance(late, str) and early == late):
            return kinds.Constant(late)
        if late is self.survey.apart:
            self.words.append(self.formula)
            return kinds.Formula(len(self.words) - 1)
        if is_code(late):
            return kinds.Function(self.survey.number(late))
        if is_object(late):
            if id(late) not in self.seen:
                self.seen[id(late)] = self.foreign(late, path, "leads back to its owner")
                self.seen[id(late)] = self.place_object(early, late, path)
            return self.seen[id(late)]
        if type(late) is tuple and (early is ABSENT or len(early) == len(late)):
            pairs = zip([ABSENT] * len(late) if early is ABSENT else early, late, strict=True)
            return kinds.Group(tuple(self.place(*x, (*path, i)) for i, x in enumerate(pairs)))
        return self.foreign(late, path, f"is {_kind(late)}")

    def place_object(self, early: Any, late: Any, path: Path) -> kinds.Object:
        """Place those of an object's attributes that the code mentions."""
        fields, found = [], members(late)
        for name in sorted(self.survey.names & found.keys()):
            if function := method(late, name, found[name]):
                number = self.survey.number(function)
                fields.append((name, kinds.Method(number, isinstance(found[name], property))))
            elif hasattr(late, name):
                values = getattr(early, name, ABSENT), getattr(late, name)
                fields.append((name, self.place(*values, (*path, name))))
        return kinds.Object(kinds.Named(type(late)), tuple(fields))

    def place_numbers(self, early: Any, late: Any, path: Path) -> Any:
        """Place an array, or a number that is NumPy's or that changes its kind."""
        start = np.zeros_like(late) if early is ABSENT else early
        if not isinstance(start, (NUMBER, np.ndarray)) or np.shape(start) != np.shape(late):
            return self.foreign(late, path, f"starts as {_kind(early)} and becomes {_kind(late)}")
        word, kind = len(self.words), np.result_type(np.asarray(start), np.asarray(late))
        if kind.kind not in "biuf":
            return self.foreign(late, path, "is too large for 64 bits")
        if np.ndim(late) == 0:
            kind = np.dtype({"b": bool, "f": float}.get(kind.kind, np.int64))
        self.words += [0, *np.shape(late)]
        shared = early is late and id(late) in self.shared
        writable = not shared or late.flags.writeable
        if not shared:
            self.changing.append((path, word, np.asarray(start, kind)))
        else:
            self.kept.append(np.ascontiguousarray(late))
            self.words[word] = self.kept[-1].ctypes.data
        return kinds.Numbers(word, kind.str, np.ndim(late), writable)

    def foreign(self, value: Any, path: Path, fault: str) -> kinds.Foreign:
        """Place a value that compiled code can pass on, and nothing more."""
        self.kept.append(value)
        self.words.append(id(value))
        return kinds.Foreign(len(self.words) - 1, f"{_spelt(path)} {fault}")

    def thaw(self) -> Runs:
        """The Python objects that the block now stands for."""
        twin = copy.deepcopy(self.late, dict(self.shared))
        for path, view in self.views.items():
            owner, old = _follow(twin, path[:-1]), _follow(twin, path)
            if isinstance(owner, tuple):
                if view.ndim:
                    old[...] = view
            else:
                value = view.copy()[()] if hasattr(old, "dtype") else view.item()
                object.__setattr__(owner, str(path[-1]), value)
        twin.streams.restore(self.streams.copy())
        return twin

    def differences(self, twin: Runs) -> Iterator[str]:
        """Where Python's objects and the block disagree by more than rounding."""
        for path, view in self.views.items():
            value = _follow(twin, path)
            if value is not ABSENT and not _close(value, view):
                yield f"{_spelt(path)} is {_shown(value)} in Python, and {_shown(view)} compiled."
        if (twin.streams.states() != self.streams).any():
            yield "The two do not draw the same random numbers."

    def compiled_row(self) -> int:
        """The run that compiled code is playing."""
        return int(self.live[kinds.ROW])


def _follow(thing: Any, path: Path) -> Any:
    def step(owner: Any, key: Any) -> Any:
        return owner[key] if type(owner) is tuple else getattr(owner, str(key), ABSENT)

    return functools.reduce(step, path, thing)


def _close(value: Any, view: np.ndarray) -> bool:
    if not isinstance(value, (NUMBER, np.ndarray)) or np.shape(value) != view.shape:
        return False
    if np.all(value == view):
        return True
    size = np.abs(view[np.isfinite(view)]).max(initial=1e-3)
    return view.dtype.kind == "f" and np.allclose(value, view, 1e-6, 1e-9 * size, equal_nan=True)


def _spelt(path: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def _shown(value: Any) -> str:
    return np.array2string(np.asarray(value).ravel(), threshold=6, max_line_width=999, precision=6)


def _kind(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape} and type {value.dtype}"
    return "None" if value is None else f"a Python {type(value).__name__}"
