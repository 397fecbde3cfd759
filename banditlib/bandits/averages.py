"""Two bases that do the bookkeeping of most policies: counts, averages and first pulls."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from banditlib.bandits.protocol import Policy, Round
from banditlib.choosing import argmax
from banditlib.compiling import compiled_as
from banditlib.support.players import missing


class Arm(NamedTuple):
    """What an index is told about one arm."""

    #: The average of its rewards so far.
    mean: float
    #: How many rewards those were.
    pulls: int
    #: Which arm it is, counted from 0.
    number: int


class AveragingPolicy(Policy):
    """A policy that keeps each arm's ``pulls`` and ``means``. A subclass writes ``choose``.

    ``untried`` counts the arms that still need a first pull. If ``initial`` is a number, none
    does: that number is an arm's estimate until it is pulled.
    """

    initial: float | None = None

    def start(self, arms: int, horizon: int) -> None:
        self.arms = arms
        self.untried = arms if self.initial is None else 0
        self.pulls = np.zeros(arms, dtype=np.int64)
        self.totals = np.zeros(arms)
        self.means = np.full(arms, float(self.initial or 0))
        self.scores = np.zeros(arms)  # what the last choice was made by

    def observe(self, arm: int, reward: float) -> None:
        total, pulls = self.totals[arm] + self.rescale(reward), self.pulls[arm] + 1
        self.totals[arm], self.pulls[arm], self.means[arm] = total, pulls, total / pulls
        if self.untried and pulls == 1:
            self.untried -= 1

    def least_pulled(self, now: Round) -> int:
        """One of the arms with the fewest pulls, at random."""
        for a in range(self.arms):
            self.scores[a] = -self.pulls[a]
        return argmax(self.scores, now.rng)

    @cached_property
    def untried(self) -> int:  # reached only if start has not set it
        raise AttributeError(
            f"{type(self).__name__} has not been started. Call start(arms, horizon) first; "
            "if it has a start of its own, begin that with super().start(arms, horizon)."
        )


class IndexPolicy(AveragingPolicy):
    """Pull each arm once, and from then on an arm with the largest index.

    Write ``index(self, arm, now)`` in a subclass. Or give a function, as in
    ``bl.IndexPolicy(lambda mean, pulls, t, horizon: mean + 1 / pulls)``.
    """

    def __init__(self, rule: Callable[[float, int, int, int], float] | None = None) -> None:
        if rule is not None or type(self) is IndexPolicy:
            vars(self)["rule"] = _four_arguments(rule)

    def rule(self, mean: float, pulls: int, t: int, horizon: int) -> float:
        raise missing(self, "index")

    def index(self, arm: Arm, now: Round) -> float:
        """The score of one ``Arm``, before round ``now.t``. Its place is ``arm.number``."""
        return self.rule(arm.mean, arm.pulls, now.t, now.horizon)

    def choose(self, now: Round) -> int:
        if self.untried:
            return self.least_pulled(now)
        for a in range(self.arms):
            self.scores[a] = self.score(a, now)
        return argmax(self.scores, now.rng)

    def score(self, a: int, now: Round) -> float:
        """The index of arm number a, which must be a number."""
        arm = Arm(float(self.means[a]), int(self.pulls[a]), a)
        return checked_index(self, self.index(arm, now), arm, now)


@compiled_as("number")
def checked_index(policy: Policy, value: Any, arm: Arm, now: Round) -> float:
    """``value`` as a float, unless it is NaN or no number at all."""
    is_number = isinstance(value, float) or (
        np.ndim(value) == 0 and np.asarray(value).dtype.kind != "c" and hasattr(value, "__float__")
    )
    if is_number and value == value:
        return float(value)
    raise (ValueError if is_number else TypeError)(
        f"In round {now.t}, the index of {type(policy).__name__} returned "
        f"{'NaN' if is_number else repr(value)} for {arm}. Make it return a number there."
    )


def _four_arguments(rule: Any) -> Any:
    try:
        inspect.signature(rule).bind(0.5, 1, 2, 10)
    except (TypeError, ValueError):
        raise TypeError(
            "rule must be a function of four arguments, such as "
            f"lambda mean, pulls, t, horizon: mean + 1 / pulls, got {rule!r}."
        ) from None
    return rule
