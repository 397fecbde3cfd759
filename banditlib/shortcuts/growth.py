"""Tell whether a reader's index is the mean plus a bonus of the textbook kind.

We call it with symbols in place of numbers. Any step that they do not know raises an error.
"""

import contextlib
import math
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from banditlib.bandits.averages import Arm
from banditlib.bandits.protocol import Round
from banditlib.support.players import read_by


class Symbol:
    """Something that cannot be compared, so no ``if`` can depend on it."""

    __bool__ = __eq__ = __hash__ = None  # type: ignore[assignment]


@dataclass(eq=False)
class Term(Symbol):
    """pulls ** ``fall`` × f(t) ** ``growth``, for some rising, concave f. It is ``first`` when both
    are 1, and that is never negative."""

    first: float
    fall: float = 0.0
    growth: float = 0.0

    def __mul__(self, other: Any) -> "Term":
        other = _term(other)  # a geometric mean of concave functions is concave
        return Term(self.first * other.first, self.fall + other.fall, self.growth + other.growth)

    def __pow__(self, power: float) -> "Term":
        _require(power > 0 or not self.growth)
        return Term(self.first**power, self.fall * power, self.growth * power)

    def __truediv__(self, other: Any) -> "Term":
        return self * _term(other) ** -1

    def __rtruediv__(self, other: Any) -> "Term":
        return self**-1 * other

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Mean):
            return other + self
        other = _term(other)
        _require(not (self.fall or other.fall) and max(self.growth, other.growth) <= 1)
        return Term(self.first + other.first, 0, 1)

    def sqrt(self) -> "Term":
        return self**0.5

    def log(self) -> "Term":
        _require(not self.fall and self.first >= 1)
        return Term(math.log(self.first), 0, 1)

    __rmul__, __radd__ = __mul__, __add__


class Mean(Symbol):
    """An arm's average. All that can be done with it is to add one ``Term``."""

    def __add__(self, bonus: Term) -> "Index":
        _require(isinstance(bonus, Term))
        return Index(bonus)

    __radd__ = __add__


@dataclass(eq=False)
class Index(Symbol):
    """The mean plus a ``bonus``. Nothing more can be done with it."""

    bonus: Term


def _term(x: Any) -> Term:
    _require(isinstance(x, Term) or x > 0)
    return x if isinstance(x, Term) else Term(float(x))


def _require(condition: Any) -> None:
    if not condition:
        raise TypeError


def _stand_in(value: Any, names: tuple[str, ...]) -> Any:
    """What can take a symbol in place of ``value``. NumPy's own call its method of that name."""
    if isinstance(value, ModuleType):
        used = vars(value).keys() & names
        return SimpleNamespace(**{name: _stand_in(vars(value)[name], ()) for name in used})
    if value is math.sqrt or value is math.log:
        return getattr(np, value.__name__)
    return getattr(value, "compiled_as", value)  # a formula, without the checks of its arguments


def _for_symbols(function: FunctionType) -> FunctionType:
    code, outer = function.__code__, read_by(function)
    space = {name: _stand_in(value, code.co_names) for name, value in outer.items()}
    cells = tuple(CellType(space[name]) for name in code.co_freevars)
    return FunctionType(code, space, None, function.__defaults__, cells)


def is_separable(policy: Any, horizon: int) -> bool:
    """Whether ``Separable`` suits a policy whose index is mere arithmetic."""
    arm = Arm._make([Mean(), Term(1.0, fall=1), Symbol()])
    now = Round._make([Term(1.0, growth=1), horizon, None, None])
    with contextlib.suppress(Exception), np.errstate(all="raise"):
        if "rule" in vars(policy):
            bonus = _for_symbols(policy.rule)(arm.mean, arm.pulls, now.t, horizon).bonus
        else:
            bonus = _for_symbols(type(policy).index)(policy, arm, now).bonus
        sizes = [policy.index(Arm(0.0, n, 0), now._replace(t=2 * horizon)) for n in (1, horizon)]
        modest = all(1e-100 < size < 1e100 for size in sizes)
        return modest and policy.initial is None and -1 <= bonus.fall <= 0 <= bonus.growth <= 1
    return False
