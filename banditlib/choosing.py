"""Choosing among scores. Every tie in the package is split by the rule that is written here."""

import math
from typing import Any

import numpy as np

from banditlib.compiling import compiled_as, either

TIE = 1e-12  # three prizes of 0.1 average 0.10000000000000002, which should still tie with 0.1
BAND = 512.0  # exponents are shifted by a multiple of this, so that the shift seldom changes


def tying(top: Any) -> Any:
    """The lowest score that ties with ``top``."""
    return top * (1 - np.copysign(TIE, top))


def clearing(rival: float) -> float:
    """A score above this is sure not to tie with ``rival``."""
    return rival * (1 + np.copysign(2 * TIE, rival))


def argmax(scores: Any, rng: np.random.Generator) -> int:
    """The place of the largest score. Scores that agree to 12 digits tie, and each is as likely."""
    top, second, place = -np.inf, -np.inf, 0
    for i in range(len(scores)):
        score = scores[i]
        if not score <= second:
            if score != score:
                _refuse_nan(i)
            place, top, second = either(score > top, i, place), max(top, score), min(top, score)
    lowest, ties = tying(top), 0
    if second < lowest:
        return place
    for i in range(len(scores)):
        ties += scores[i] >= lowest
    ahead, place = draw_lots(ties, rng), 0  # how many of the tied places to pass over
    for i in range(len(scores)):
        ahead -= scores[i] >= lowest
        place += ahead >= 0
    return int(place)


def draw_lots(count: int, rng: np.random.Generator) -> int:
    """One of this many tied places, counted from 0."""
    return int(rng.random() * count) if count > 1 else 0


def even_chances(scores: np.ndarray, axis: int = 0) -> np.ndarray:
    """The chance that ``argmax`` picks each entry along ``axis``."""
    tied = scores >= tying(scores.max(axis=axis, keepdims=True))
    return tied / tied.sum(axis=axis, keepdims=True)


def softmax(scores: Any, rate: float) -> np.ndarray:
    """Chances in proportion to exp(``rate`` × score)."""
    size = leaves(len(scores))
    sums = np.zeros(2 * size)
    weigh(scores, rate, sums)
    return sums[size : size + len(scores)] / sums[1]


def leaves(places: int) -> int:
    """The leaves of the smallest full binary tree with room for this many places."""
    size = 1
    while size < places:
        size *= 2
    return size


def weigh(scores: Any, rate: float, sums: np.ndarray) -> float:
    """Put the weights exp(``rate`` × score − shift) in the second half of ``sums``, and add them in
    pairs up to their total, ``sums[1]``. Returns the shift, which keeps them from overflowing."""
    top, size = -np.inf, len(sums) // 2
    for i in range(len(scores)):
        top = max(top, rate * scores[i])
    shift = BAND * np.rint(top / BAND)
    for i in range(len(scores)):  # one by one, so that compiled code rounds just as Python does
        sums[size + i] = math.exp(rate * scores[i] - shift)
    for node in range(size - 1, 0, -1):
        sums[node] = sums[2 * node] + sums[2 * node + 1]
    return shift


@compiled_as("stop")
def _refuse_nan(place: int) -> None:
    raise ValueError(f"scores[{place}] is NaN, so there is no largest. Give numbers only.")
