"""Find all the code that an object's method can reach, and take its fingerprint.

The fingerprint is of what is loaded, not of any file: bytecode, constants, and the present value
of every global that Numba would freeze. So it changes exactly when the machine code would.
"""

import functools
import hashlib
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from banditlib.compiling import stand_ins
from banditlib.support.randomness import Streams

LIBRARIES = sys.stdlib_module_names - {"__main__"} | {"numba", "numpy", "pandas", "scipy"}
SIMPLE = int, float, complex, str, bytes, np.generic, type(None)


def is_library(thing: Any) -> bool:
    """Whether a module, class or function is one that Numba either knows or never will."""
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return _in_library(name)


@functools.cache
def _in_library(module: Any) -> bool:
    return str(module).partition(".")[0] in LIBRARIES


def is_code(value: Any) -> bool:
    """Whether ``value`` is a function for us to compile."""
    return type(value) is FunctionType and not _in_library(value.__module__)


def is_object(value: Any) -> bool:
    """Whether ``value`` is an object whose attributes compiled code can use."""
    if _in_library(type(value).__module__) or callable(value) or isinstance(value, Streams):
        return False
    return hasattr(value, "__dict__") or hasattr(value, "_fields")


def stand_in(function: Any) -> FunctionType:
    """What is compiled for ``function``: itself, unless it names another."""
    other = getattr(function, "compiled_as", function)
    return getattr(stand_ins, other) if isinstance(other, str) else other


def members(thing: Any) -> dict[str, Any]:
    """Everything that an object or its classes define, unbound."""
    found: dict[str, Any] = {}
    for kind in reversed(type(thing).__mro__[:-1]):
        found.update(vars(kind))
    return found | getattr(thing, "__dict__", {})


def method(thing: Any, name: str, member: Any) -> FunctionType | None:
    """The function behind ``member``, if that is a method or a property of ``thing``."""
    function: Any = member.fget if isinstance(member, property) else member
    return function if is_code(function) and name not in getattr(thing, "__dict__", ()) else None


class Survey:
    """The attribute ``names`` that the reachable code mentions, and the ``facts`` of that code.

    We cannot tell whose attribute a name is, so we follow it on every object that has it. A
    function that is compiled ``apart`` is not followed.
    """

    def __init__(self, root: Any, name: str, apart: Any = None) -> None:
        self.names, self.facts, self.apart = {name}, list[Any](), apart
        self.numbers: dict[FunctionType, int] = {}
        self.waiting = {id(root): (root, members(root))}
        known = None
        while known != (known := (len(self.names), len(self.waiting))):
            for thing, unseen in list(self.waiting.values()):
                for name in sorted(self.names & unseen.keys()):
                    self.follow(thing, name, unseen.pop(name))

    def follow(self, thing: Any, name: str, member: Any) -> None:
        """Look at one attribute of an object."""
        if function := method(thing, name, member):
            self.number(function)
            if "super" in _outline(function.__code__)[1]:
                inherited = [vars(kind) for kind in type(thing).__mro__]
                self.facts.append([self.mentioned(own, function) for own in inherited])
        else:
            self.enter(getattr(thing, name, None))

    def enter(self, value: Any) -> None:
        """Look inside an attribute's value."""
        if value is self.apart:
            return
        if is_code(value):
            self.number(value)
        elif is_object(value):
            self.waiting.setdefault(id(value), (value, members(value)))
        elif isinstance(value, tuple):
            for item in value:
                self.enter(item)

    def number(self, function: FunctionType) -> int:
        """Look at a function, and give its place among those that were found."""
        function = stand_in(function)
        if function not in self.numbers:
            self.numbers[function] = len(self.numbers)
            digest, names = _outline(function.__code__)
            self.names.update(names)
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            held = *cells, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
            given = held and self.describe(held, function)
            read = self.mentioned(function.__globals__, function)
            self.facts.append((self.numbers[function], function.__module__, digest, given, read))
        return self.numbers[function]

    def mentioned(self, space: Any, user: FunctionType, depth: int = 0) -> list:
        """Describe those of the values in ``space`` whose names the function ``user`` mentions."""
        names = _outline(user.__code__)[1]
        return [(name, self.describe(space[name], user, depth)) for name in names if name in space]

    def describe(self, value: Any, user: FunctionType, depth: int = 0) -> Any:
        """All that compiled code would freeze of a global ``value``."""
        if is_code(value):
            return "function", self.number(value)
        if type(value) is ModuleType and _in_library(value.__name__):
            return value.__name__
        if isinstance(value, SIMPLE):
            return repr(value)
        if isinstance(value, tuple):
            return getattr(value, "_fields", ""), [self.describe(x, user, depth) for x in value]
        if isinstance(value, np.ndarray):
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, staticmethod):
            return self.describe(value.__func__, user, depth)
        if isinstance(value, (ModuleType, type)) and not is_library(value) and depth < 4:
            spaces = map(vars, getattr(value, "__mro__", [value]))
            inside = [self.mentioned(space, user, depth + 1) for space in spaces]
            return getattr(value, "_fields", ""), inside
        if hasattr(value, "py_func") and not is_library(value.py_func):  # a reader's own njit
            return id(value) if value.py_func.__module__ != stand_ins.__name__ else ""
        return getattr(value, "__module__", ""), getattr(value, "__name__", type(value).__name__)


@functools.lru_cache(maxsize=4096)
def _outline(code: CodeType) -> tuple[str, tuple[str, ...]]:
    """A digest of what a piece of code does, and the global and attribute names in it."""
    inner = [_outline(c) for c in code.co_consts if isinstance(c, CodeType)]
    constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
    parts = code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, constants, inner
    names = {*code.co_names, *(name for _, names in inner for name in names)}
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24], tuple(sorted(names))
