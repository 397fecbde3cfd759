"""Finding the best arm. Both policies pull the surviving arms in turn, and drop arms for good."""

import numpy as np
from numpy.typing import ArrayLike

from banditlib.bandits.averages import AveragingPolicy
from banditlib.bandits.protocol import Round
from banditlib.bandits.simulation import Result
from banditlib.choosing import argmax, tying
from banditlib.formulas import Number, hoeffding_radius
from banditlib.shortcuts import passes
from banditlib.support import settings
from banditlib.support.built_in import built_in
from banditlib.support.validation import AT_LEAST_ONE, COUNT, NON_NEGATIVE, RISK, UNIT, domain


@domain(n=AT_LEAST_ONE, arms=COUNT, delta=RISK)
def anytime_radius(n: Number, arms: int, delta: float) -> Number:
    """ρ(n) = √(ln(2K n (n + 1) / δ) / (2n)), which holds for all arms and all n at once."""
    return hoeffding_radius(n, np.log(2.0 * arms * n * (n + 1)) - np.log(delta))


class Knockout(AveragingPolicy):
    """Pull the active arms in turn. After each pass, ``review`` may drop some."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.dropped = np.zeros(arms)  # the round in which an arm went; 0 if active
        self.active = self.waiting = arms  # how many are left, and still due a pull

    def choose(self, now: Round) -> int:
        self.t, self.rng = now.t, now.rng
        for a in range(self.arms):
            self.scores[a] = -np.inf if self.dropped[a] else -self.pulls[a]
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        super().observe(arm, reward)
        self.waiting -= 1
        if self.waiting == 0 and self.active > 1:
            self.review(self.pulls[arm])
            self.waiting = self.active

    def review(self, n: int) -> None:
        """Each active arm has had n pulls."""

    def drop(self, arm: int) -> None:
        self.dropped[arm] = self.t
        self.active -= 1


def _dropped(policy: Knockout) -> np.ndarray:
    return policy.dropped


class _Eliminating(passes.Surviving):
    """An arm goes when its total is 2nρ(n) behind the leader's. That allowance never shrinks, and
    in one pass an arm falls behind by at most 1."""

    def wait(self, n: int) -> int:
        policy, most, least = self.policy, 0.0, np.inf
        for a in self.turns.queue[: self.active]:
            most, least = max(most, policy.totals[a]), min(least, policy.totals[a])
        allowance = 2 * n * policy.radius_scale * anytime_radius(n, policy.arms, policy.delta)
        return int(max(0.0, min(np.ceil(tying(allowance) - (most - least)), 1e18)))


@built_in(_Eliminating, notes=_dropped, delta=settings.risk, radius_scale=settings.positive)
class SuccessiveElimination(Knockout):
    """After each pass, drop the arms more than 2ρ(n) behind the leader.

    The last arm left is the best with probability at least 1 − ``delta``. A ``radius_scale``
    below 1 is outside the theorem.
    """

    delta: float = 0.05
    radius_scale: float = 1.0
    reward_range: tuple[float, float] = (0, 1)

    def review(self, n: int) -> None:
        radius = self.radius_scale * anytime_radius(n, self.arms, self.delta)
        leader = self.means[self.dropped == 0].max()
        for a in range(self.arms):
            if not self.dropped[a] and self.means[a] < leader - 2 * radius:
                self.drop(a)


def _room_to_halve(policy: "SequentialHalving", arms: int, horizon: int) -> None:
    if horizon < (least := arms * (arms - 1).bit_length()):
        raise ValueError(
            f"horizon={horizon:,} is too short to halve {arms:,} arms. Use {least:,} or more."
        )


@built_in(passes.Halving, notes=_dropped, before_start=_room_to_halve)
class SequentialHalving(Knockout):
    """Share the horizon among ⌈log₂ K⌉ phases, and drop the worse half after each."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        phases = max(1, int(np.ceil(np.log2(arms))))
        self.budget = horizon // phases  # for one phase
        self.target = self.budget // arms  # each arm's pulls when this phase ends

    def review(self, n: int) -> None:
        if n == self.target:
            for _ in range(self.active // 2):
                badness = np.where(self.dropped == 0, -self.means, -np.inf)
                self.drop(argmax(badness, self.rng))
            self.target += self.budget // self.active


def answers(result: Result) -> tuple[np.ndarray, np.ndarray]:
    """For each run, the arm that is left and the round in which its last rival was dropped.

    A run that had not finished by the horizon has arm −1 and round ∞.
    """
    if not isinstance(getattr(result, "policy", None), Knockout):
        raise TypeError("result must come from SuccessiveElimination or SequentialHalving.")
    finished = (result.notes == 0).sum(axis=1) == 1
    arm, when = result.notes.argmin(axis=1), result.notes.max(axis=1)
    return np.where(finished, arm, -1), np.where(finished, when, np.inf)


@domain(gaps=UNIT.listed, horizon=NON_NEGATIVE)
def halving_error(gaps: ArrayLike, horizon: Number) -> Number:
    """K L exp(−T / (8 L H₂)), with L = ⌈log₂ K⌉ and H₂ the largest i / Δ₍ᵢ₎² over ranks i ≥ 2.

    ``gaps`` lists all K arms, the best one too, for rewards in [0, 1].
    """
    ranked = np.sort(gaps)
    if ranked[0] > 0:
        raise ValueError(
            f"gaps must list every arm, but the least is {ranked[0]}. Add the best arm's gap of 0."
        )
    K, phases = len(ranked), (len(ranked) - 1).bit_length()
    if K == 1:
        return 0 * horizon
    ease = np.min(ranked[1:] ** 2 / np.arange(2, K + 1))  # 1 / H₂, which is 0 if two arms are best
    return K * phases * np.exp(-horizon * ease / (8 * phases))
