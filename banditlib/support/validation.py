"""Checks of user input. Each error names the argument, the value and the remedy."""

import functools
import inspect
import itertools
import math
import numbers
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from banditlib.compiling import compiled_as

LARGEST_COUNT = 10**12  # hours of simulation, and far inside the integers a float holds exactly
LARGEST_FLOAT = sys.float_info.max


def whole(name: str, value: Any, least: int = 1, most: float = LARGEST_COUNT) -> int:
    """``value`` as an int. A float such as 1e4 is welcome if it is a whole number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, got {value!r}.")
    given: Any = value
    if not least <= given <= most or given % 1 != 0:
        span = f"from {least:,} to {most:,}" if most < math.inf else f"of at least {least:,}"
        raise ValueError(f"{name} must be a whole number {span}, got {value}.")
    return int(given)


def number(name: str, value: Any, allowed: Callable[[float], bool], remedy: str) -> float:
    """``value`` as a finite float that passes ``allowed``; ``remedy`` says which ones do."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number {remedy}, got {value!r}.")
    too_large = isinstance(value, int) and abs(value) > LARGEST_FLOAT
    if too_large or not (math.isfinite(value) and allowed(float(value))):
        raise ValueError(f"{name} must be a finite number {remedy}, got {value}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    """``value`` as a float above 0."""
    return number(name, value, lambda x: x > 0, "above 0")


def non_negative(name: str, value: Any) -> float:
    """``value`` as a float of at least 0."""
    return number(name, value, lambda x: x >= 0, "of at least 0")


def risk(name: str, value: Any) -> float:
    """``value`` as a probability of failure."""
    return number(name, value, lambda x: 0 < x <= 1, "in (0, 1]")


def discount(value: Any) -> float:
    """``value`` as a discount."""
    return number("discount", value, lambda x: 0 < x <= 0.999, "in (0, 0.999]")


def floats(name: str, values: Any) -> np.ndarray:
    """A copy of ``values`` as floats. NumPy alone would drop a mask or an imaginary part."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("these are complex.")
        result = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(
            f"{name} must hold numbers only, in a list or array with rows of equal length: {error}"
        ) from None
    rows = values if result.ndim > 1 and isinstance(values, list | tuple) else [values]
    if any(map(np.ma.is_masked, rows)):
        raise ValueError(f"{name} has masked entries. Fill them in, or leave them out.")
    return result


def array(
    name: str, values: Any, ndim: tuple[int, ...] = (1,), low: float = -np.inf, high: float = np.inf
) -> np.ndarray:
    """A read-only copy of ``values`` as a non-empty array of finite floats in [low, high]."""
    result = floats(name, values)
    if result.ndim not in ndim:
        wanted = "a flat list" if ndim == (1,) else f"{' or '.join(map(str, ndim))}-dimensional"
        raise ValueError(f"{name} must be {wanted}, got shape {result.shape}.")
    if result.size == 0:
        raise ValueError(f"{name} is empty. Give at least one value.")
    bad = ~(np.isfinite(result) & (low <= result) & (result <= high))
    if bad.any():
        place = np.argwhere(bad)[0].tolist()
        span = "" if (low, high) == (-np.inf, np.inf) else f" and lie in [{low:g}, {high:g}]"
        raise ValueError(
            f"{name} must be finite{span}, but {name}{place or ''} is {result[tuple(place)]}."
        )
    result.flags.writeable = False
    return result


def per_arm(name: str, values: Any, arms: int, low: float = -np.inf) -> np.ndarray:
    """One number for each arm; a single number stands for all of them."""
    result = array(name, values, ndim=(0, 1), low=low)
    if result.ndim == 1 and len(result) != arms:
        raise ValueError(f"{name} has {len(result)} entries for {arms} arms. Give one per arm.")
    return array(name, np.broadcast_to(result, arms))


def same_labels(**lists: Any) -> None:
    """Labelled lists, such as pandas Series, are read by position. So their labels must agree."""
    labels = [list(values.keys()) for values in lists.values() if hasattr(values, "keys")]
    if any(other != labels[0] for other in labels):
        raise ValueError(f"{' and '.join(lists)} must list the same arms in the same order.")


@dataclass(frozen=True)
class Domain:
    """The finite numbers from ``low`` to ``high``, which ``words`` describe to the user."""

    words: str
    low: float = -LARGEST_FLOAT
    high: float = LARGEST_FLOAT
    whole: bool = False
    ndim: int | None = None  # None lets a number or an array of any shape through

    @property
    def single(self) -> Self:
        """The same domain, for an argument that must be one number."""
        return replace(self, ndim=0)

    @property
    def listed(self) -> Self:
        """The same domain, for an argument that must be a flat list, such as the gaps."""
        return replace(self, ndim=1)

    def check(self, name: str, value: Any) -> Any:
        """``value`` as a float or an array of floats, all in the domain."""
        if value is None or isinstance(value, str):
            raise TypeError(f"{name} must be {self.words}, got {value!r}.")
        x = array(name, value) if self.ndim == 1 else floats(name, value)
        if self.ndim == 0 and x.ndim:
            raise ValueError(f"{name} must be one number, got shape {x.shape}. Use a loop.")
        inside = (self.low <= x) & (x <= self.high)
        if self.whole:
            inside &= x == np.floor(x)
        if not inside.all():
            place = np.argwhere(~inside)[0].tolist()
            raise ValueError(
                f"{name} must be {self.words}, but {name}{place or ''} is {x[tuple(place)]}."
            )
        return x[()]


REAL = Domain("a finite number")
NON_NEGATIVE = Domain("a finite number of at least 0", 0.0)
POSITIVE = Domain("a finite number above 0", math.ulp(0))
AT_LEAST_ONE = Domain("a finite number of at least 1", 1.0)
ABOVE_ONE = Domain("a finite number above 1", math.nextafter(1, 2))
COUNT = Domain("a whole number of at least 1", 1.0, whole=True)
COUNT_OR_ZERO = Domain("a whole number of at least 0", 0.0, whole=True)
UNIT = Domain("a number in [0, 1]", 0.0, 1.0)
RISK = Domain("a number in (0, 1]", math.ulp(0), 1.0)


def domain(**domains: Domain) -> Callable[[Callable], Callable]:
    """Make a formula refuse arguments outside their domains, and take lists as well as numbers.

    The formula gets NumPy floats, or arrays of them. Arguments that are not named pass untouched.
    The result keeps the bare formula as ``compiled_as``, and the domains as ``domains``.
    """

    def decorate(formula: Callable) -> Callable:
        signature = inspect.signature(formula)
        if unknown := domains.keys() - signature.parameters.keys():
            raise TypeError(f"{formula.__name__} has no argument called {min(unknown)}.")
        in_order = (domains.get(name) for name in signature.parameters)
        leading = itertools.takewhile(lambda d: d and d.ndim != 1, in_order)
        limits = [(d.low, d.high, d.whole) for d in leading if d]

        @functools.wraps(formula)
        def checked(*args: Any, **kwargs: Any) -> Any:
            if not kwargs and len(args) <= len(limits):  # plain numbers skip the slow checks
                for i, x in enumerate(args):
                    low, high, whole = limits[i]
                    if type(x) not in _PLAIN or not low <= x <= high or (whole and x % 1):
                        break
                else:
                    return formula(*map(np.float64, args))
            given, shapes = signature.bind(*args, **kwargs).arguments, {}
            for name, value in given.items():
                if name in domains and not (value is signature.parameters[name].default is None):
                    given[name] = domains[name].check(name, value)
                    if given[name].ndim and domains[name].ndim is None:
                        shapes[name] = given[name].shape
            _shapes_agree(shapes)
            return formula(**given)

        vars(checked).update(compiled_as=formula, domains=domains)
        return checked

    return decorate


_PLAIN = frozenset({int, float, np.int64, np.float64})


def _shapes_agree(shapes: dict[str, tuple[int, ...]]) -> None:
    try:
        np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = " and ".join(f"{name} has shape {shape}" for name, shape in shapes.items())
        raise ValueError(f"{found}. Give lists of one length, or single numbers.") from None


def ordered(**values: Any) -> None:
    """Refuse values that fall from one to the next, as ``ordered(t=t, horizon=T)`` does t > T."""
    for first, second in itertools.pairwise(values):
        small, large = np.broadcast_arrays(values[first], values[second])
        if (wrong := small > large).any():
            raise ValueError(
                f"{first} must be at most {second}, "
                f"got {first}={small[wrong][0]:.15g} and {second}={large[wrong][0]:.15g}."
            )


@compiled_as("nothing")
def features(context: Any, arms: int, t: int) -> None:
    """Refuse a context that is not an array with a row of numbers for each arm."""
    if not isinstance(context, np.ndarray) or context.shape[:-1] != (arms,):
        raise ValueError(
            f"In round {t}, now.context must be an array of {arms} rows of features, one an arm, "
            f"got {context!r}. Use a LinearBandit, or a bandit whose context returns such an array."
        )


@compiled_as("nothing")
def advice(context: Any, experts: int, arms: int) -> None:
    """Refuse a context that is not an array with a row of chances for each expert."""
    if not isinstance(context, np.ndarray) or context.shape != (experts, arms):
        got = f"shape {context.shape}" if isinstance(context, np.ndarray) else repr(context)
        raise ValueError(
            f"With experts={experts}, now.context must be an array of shape {experts, arms}, got "
            f"{got}. Use an AdviceBandit with that many experts, or a bandit with such a context."
        )
    rows_of_chances("now.context", context)


def rows_of_chances(name: str, advice: np.ndarray) -> None:
    """Refuse advice with a row that is not a list of chances."""
    fits = (abs(advice.sum(axis=-1) - 1) <= 1e-9) & (advice >= 0).all(axis=-1)
    if not fits.all():
        place = np.argwhere(~fits)[0].tolist()
        raise ValueError(
            f"{name}{place} is {advice[tuple(place)]}. "
            "Give each expert's advice as chances of at least 0 that add up to 1."
        )


def instance(name: str, value: Any, kind: type | tuple[type, ...], example: str) -> None:
    """Refuse anything but an instance of ``kind``."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be something like {example}, got {value!r}.")


def fits_in_memory(size: float, request: str, remedy: str) -> None:
    """Refuse to allocate more than half of the memory. Binder states its own in MEM_LIMIT."""
    limit = int(os.environ.get("MEM_LIMIT") or _installed_memory()) / 2
    if size > limit:
        raise ValueError(
            f"{request} would need {size / 1e9:,.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:,.1f} GB, half of what there is. {remedy}"
        )


@functools.cache
def _installed_memory() -> int:
    """In bytes. Where psutil is not there to ask, as in a browser, we assume 2 GB."""
    try:
        import psutil
    except ImportError:
        return 2 * 10**9
    return psutil.virtual_memory().total


def frozen(values: np.ndarray) -> np.ndarray:
    """``values``, made read-only. The runs of a simulation share such arrays, and copy others."""
    values.flags.writeable = False
    return values
