"""Look over a reader's policy, agent or bandit before it plays."""

import contextlib
import copy
import dis
import inspect
import random
from collections import deque
from types import FunctionType
from typing import Any

import numpy as np

from banditlib.support import validation
from banditlib.support.built_in import is_ours

DICE = (np.random.Generator, np.random.RandomState, random.Random)


def missing(owner: object, method: str) -> Exception:
    """The error for a method of the protocol that has not been written."""
    return NotImplementedError(f"{type(owner).__name__} has no {method} method. Write one.")


def own_copy(player: Any) -> Any:
    """A copy of a reader's object that also owns the lists and arrays written in its class, which
    all its deep copies would otherwise share. One that draws from outside dice is refused."""
    for name in dir(player):
        if isinstance(member := inspect.getattr_static(player, name, None), FunctionType):
            refuse_own_dice(player, {} if is_ours(member) else read_by(member), [])
    twin, kinds = copy.copy(player), (list, dict, set, deque, np.ndarray)
    for name in dir(type(player)):
        if name[:2] != "__" and isinstance(getattr(type(player), name, None), kinds):
            vars(twin).setdefault(name, getattr(player, name))
    return twin


def require(name: str, player: Any, methods: dict[str, str], base: type, example: str) -> None:
    """Refuse a ``player`` that lacks one of ``methods``, which says when each would be called."""
    if isinstance(player, type) or not any(hasattr(player, method) for method in methods):
        validation.instance(name, player, (), example)
    for method, when in methods.items():
        if getattr(type(player), method, vars(base)[method]) is vars(base)[method]:
            raise TypeError(
                f"{name} {type(player).__name__} has no {method} method, which would be called "
                f"{when}. Write one, or use something like {example}."
            )


def read_by(function: FunctionType) -> dict[str, Any]:
    """The variables outside a function that its own lines mention."""
    steps = dis.get_instructions(function)
    names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    found = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # it may have no value yet
            found[name] = cell.cell_contents
    return found


def refuse_own_dice(player: Any, variables: dict[str, Any], streams: list) -> None:
    """Refuse a generator among ``variables``, unless it is one of the run's ``streams``."""
    for name, value in variables.items():
        if isinstance(value, DICE) and not any(value is stream for stream in streams):
            raise ValueError(
                f"{type(player).__name__} has a generator of its own in {name}, which would "
                "ignore seed, and could repeat itself in every run. Draw from the rng that its "
                "methods are given, such as now.rng."
            )
