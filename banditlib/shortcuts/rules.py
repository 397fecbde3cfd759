"""Find a shortcut for a reader's index, from its bytecode. In any doubt, there is none."""

import builtins
import dis
import math
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from banditlib.bandits.averages import Arm, IndexPolicy
from banditlib.formulas import clean_radius, hoeffding_radius
from banditlib.shortcuts.growth import is_separable
from banditlib.shortcuts.indices import Separable, Steady
from banditlib.support.players import read_by

ARITHMETIC = ["sqrt", "log", "log2", "log10", "log1p", "exp", "minimum", "maximum", "inf", "pi"]
HARMLESS = [abs, min, max, float, clean_radius, hoeffding_radius]
HARMLESS += [getattr(module, name, abs) for module in (math, np) for name in ARITHMETIC]
#: The steps that read or change anything but the function's own variables.
OUTSIDE = ("NAME", "GLOBAL", "DEREF", "CLOSURE", "ATTR", "METHOD", "IMPORT", "FUNCTION", "CELL")


def shortcut_for(policy: Any, horizon: int) -> type[Steady] | None:
    """The shortcut that is sure to suit a reader's policy."""
    if not isinstance(policy, IndexPolicy) or not _is_arithmetic(policy, ["t", "horizon"]):
        return None
    if is_separable(policy, horizon):
        return Separable
    return Steady if _is_arithmetic(policy, ["horizon"]) else None


def _is_arithmetic(policy: IndexPolicy, times: list[str]) -> bool:
    """Whether the policy changes only ``index``, to mere arithmetic on the arm and these times."""
    owners = policy, *(kind for kind in type(policy).__mro__ if kind not in IndexPolicy.__mro__)
    written = [name for owner in owners for name, value in vars(owner).items() if _is_code(value)]
    written = [name for name in written if name not in ("__init__", "__repr__", "__eq__")]
    if written == ["rule"] and "rule" in vars(policy):
        return _only_reads(policy.rule, [None, None, None if "t" in times else (), None])
    if written == ["index"] and "index" not in vars(policy):
        names = set(dir(policy)) - {"pulls", "totals", "means", "scores", "untried"}
        settings = [name for name in names if _is_number(getattr(policy, name, None))]
        return _only_reads(type(policy).index, [settings, None, times])
    return False


def _only_reads(function: Any, allowed: list) -> bool:
    """``allowed`` has for each argument the attributes that may be read, or None for any use.
    So an empty one forbids every use."""
    if not isinstance(function, FunctionType) or function.__code__.co_argcount < len(allowed):
        return False
    code = function.__code__
    limits = {k: v for k, v in zip(code.co_varnames, allowed, strict=False) if v is not None}
    outer = vars(builtins) | read_by(function)
    steps = iter(dis.get_instructions(code))
    for step in steps:
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if "FAST" in step.opname and limits.keys() & names:
            if limits.keys() & names[:-1] or _attribute(next(steps)) not in limits[names[-1]]:
                return False
        elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            value = outer.get(step.argval)
            if isinstance(value, ModuleType):
                value = getattr(value, _attribute(next(steps)), None)
            if not (_is_number(value) or any(value is known for known in HARMLESS)):
                return False
        elif any(word in step.opname for word in OUTSIDE) and _attribute(step) not in Arm._fields:
            return False
    return not function.__kwdefaults__ and all(map(_is_number, function.__defaults__ or ()))


def _attribute(step: dis.Instruction) -> str:
    return step.argval if step.opname in ("LOAD_ATTR", "LOAD_METHOD") else ""


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, property | staticmethod | classmethod)


def _is_number(value: Any) -> bool:
    return type(value) in (bool, int, float, np.int64, np.float64)
