"""What compiled code does in place of the functions that are marked ``compiled_as``.

None of them explains an error. They just stop, and Python replays the run to meet it properly.
"""

import ctypes
from typing import Any

import numba
import numpy as np

from banditlib.compiling.dice import words_of
from banditlib.compiling.hints import prefetch, select
from banditlib.compiling.objects import address_of, reset
from banditlib.support.randomness import branch


def stop(*details: Any) -> None:
    raise ValueError("a check failed")


def nothing(*details: Any) -> None:
    pass


def either(condition: bool, yes: Any, no: Any) -> Any:
    return select(condition, yes, no)


def fetch(array: np.ndarray) -> None:
    for offset in range(0, array.nbytes if array.nbytes <= 2048 else 0, 64):
        prefetch(np.int64(array.ctypes.data) + offset)


def number(policy: Any, value: Any, arm: Any, now: Any) -> float:
    if value != value:
        raise ValueError("an index was NaN")
    return float(value)


def as_float(bandit: Any, method: str, value: Any) -> float:
    return 1.0 * value


def place(runs: Any, arm: int, arms: int) -> int:
    if not 0 <= arm < arms or arm != int(arm):
        raise ValueError("an arm was out of range")
    return int(arm)


def table(runs: Any, plan: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    if plan.shape != shape:
        raise ValueError("a plan had the wrong shape")
    plan[0, 0] & 1  # this compiles only for whole numbers
    return plan


def restart(runs: Any, row: int) -> None:
    reset(runs, row)
    runs.row = row
    key = branch(runs.root[0], runs.first + row)
    for i in range(runs.stream_count):
        words = words_of(runs.streams[i])
        for j in range(3):
            words[j], words[3 + j] = branch(key, 3 * i + j), 0


def copy_into(runs: Any, cells: np.ndarray, values: Any) -> None:
    if values is not None:
        target = cells.ravel()
        for i, value in enumerate(values.ravel()):
            target[i] = value


def in_python(function: Any, arm: int, cells: np.ndarray) -> None:
    _leave(address_of(function), arm, cells)


@numba.njit
def _leave(address: int, arm: int, cells: np.ndarray) -> None:
    with numba.objmode():
        _call(address, arm, cells)


def _call(address: int, *arguments: Any) -> None:
    ctypes.cast(address, ctypes.py_object).value(*arguments)
