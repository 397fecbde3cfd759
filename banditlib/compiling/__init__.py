"""Play plain classes at the speed of machine code. No algorithm is here.

Python is the meaning, and nothing outside this folder depends on it but for speed:

1. ``survey`` finds all the code that a run can reach, and takes its fingerprint.
2. ``image`` lays the run's objects out in one block of memory.
3. ``translate``, ``objects`` and ``dice`` teach Numba our functions, that block, and ``rng``.
   ``hints`` tells it what makes our own code quicker.
4. ``cache`` keeps the machine code under its fingerprint.
5. ``playing`` runs it, and replays some of a reader's rounds in Python as a guard.

Only this file is loaded with banditlib; the others need Numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable)


class NotCompiled(TypeError):
    """``compile=True`` could not be honoured."""

    def __str__(self) -> str:
        what, why = self.args
        return f"{what}\n{why}\nChange that, or leave out compile=True to play in plain Python."


def compiled_as(other: Callable | str) -> Callable[[Function], Function]:
    """Mark a function that compiled code replaces by ``other``, or by that one of ``stand_ins``."""

    def mark(function: Function) -> Function:
        vars(function)["compiled_as"] = other
        return function

    return mark


@compiled_as("either")
def either(condition: Any, yes: Any, no: Any) -> Any:
    """``yes if condition else no``, where a processor that guessed would often guess wrong."""
    return yes if condition else no


@compiled_as("fetch")
def fetch(array: Any) -> None:
    """Say that a small array will soon be read, so that the processor can send for it now."""
