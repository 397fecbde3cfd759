"""The policies of Part I. The book prints these classes, so each is its algorithm and no more."""

import numpy as np

from banditlib.bandits.averages import Arm, AveragingPolicy, IndexPolicy
from banditlib.bandits.protocol import Policy, Round
from banditlib.choosing import argmax, softmax
from banditlib.formulas import clean_radius, hoeffding_radius, tuned_pulls
from banditlib.psi import Psi
from banditlib.shortcuts import ceilings, draws, indices, passes
from banditlib.support import settings
from banditlib.support.built_in import built_in


@built_in(indices.Steady, initial=settings.optional(settings.finite))
class Greedy(IndexPolicy):
    """Pull the arm with the best average so far.

    With ``initial``, no first pulls are forced: that number stands for an untried arm's average.
    """

    initial: float | None = None

    def index(self, arm: Arm, now: Round) -> float:
        return arm.mean


@built_in(draws.Dithering, epsilon=settings.chance, initial=settings.optional(settings.finite))
class EpsilonGreedy(AveragingPolicy):
    """With probability ``epsilon`` pull any arm at random; otherwise be greedy.

    ``initial`` is as for ``Greedy``.
    """

    epsilon: float
    initial: float | None = None

    def choose(self, now: Round) -> int:
        if self.untried:  # first, each arm once
            return self.least_pulled(now)
        if now.rng.random() < self.epsilon:
            return int(now.rng.integers(self.arms))
        return argmax(self.means, now.rng)


@built_in(draws.Warm, temperature=settings.positive)
class Softmax(AveragingPolicy):
    """Pull an arm with probability proportional to exp(mean / ``temperature``)."""

    temperature: float

    def choose(self, now: Round) -> int:
        if self.untried:  # first, each arm once
            return self.least_pulled(now)
        chances = softmax(self.means, 1 / self.temperature)
        return now.rng.choice(self.arms, p=chances)


def _room_to_explore(policy: "UniformExploration", arms: int, horizon: int) -> None:
    N = policy.pulls_per_arm or tuned_pulls(arms, horizon)
    if arms * N > horizon:
        raise ValueError(
            f"pulls_per_arm={N:,}{'' if policy.pulls_per_arm else ' (the tuned value)'} on "
            f"{arms:,} arms takes {arms * N:,} rounds, more than horizon={horizon:,}. "
            f"Use a longer horizon, or pulls_per_arm of at most {horizon // arms:,}."
        )


@built_in(
    passes.Exploring, before_start=_room_to_explore, pulls_per_arm=settings.optional(settings.whole)
)
class UniformExploration(AveragingPolicy):
    """Pull each arm N = ``pulls_per_arm`` times, then commit to the best average.

    None gives the tuned N = ⌈(T/K)^(2/3) (2 ln T)^(1/3)⌉.
    """

    pulls_per_arm: int | None = None

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.N = self.pulls_per_arm or tuned_pulls(arms, horizon)
        self.favourite = -1  # none yet

    def choose(self, now: Round) -> int:
        if now.t <= self.arms * self.N:  # explore
            return self.least_pulled(now)
        if self.favourite < 0:  # decide, once and for all
            self.favourite = argmax(self.means, now.rng)
        return self.favourite


@built_in(indices.Separable)
class UCB1(IndexPolicy):
    """Pull the arm with the largest mean + √(2 ln T / n).

    T is the horizon. For rewards in another known interval, give ``reward_range=(low, high)``.
    """

    reward_range: tuple[float, float] = (0, 1)

    def index(self, arm: Arm, now: Round) -> float:
        return arm.mean + clean_radius(arm.pulls, now.horizon)


@built_in(indices.Separable, alpha=settings.positive)
class AlphaUCB(IndexPolicy):
    """Pull the arm with the largest mean + √(α ln t / (2n)).

    t is the current round. The regret bound needs ``alpha`` > 2. ``reward_range`` is as for
    ``UCB1``.
    """

    alpha: float
    reward_range: tuple[float, float] = (0, 1)

    def index(self, arm: Arm, now: Round) -> float:
        return arm.mean + hoeffding_radius(arm.pulls, self.alpha * np.log(now.t))


def _psi_shortcut(policy: "PsiUCB") -> Policy:
    return (indices.Separable if policy.psi.sigma else ceilings.Concave)(policy)


@built_in(
    _psi_shortcut,
    alpha=settings.positive,
    psi=settings.instance(Psi, "bl.Psi.gaussian(1) or bl.Psi(function)"),
)
class PsiUCB(IndexPolicy):
    """(α, ψ)-UCB: pull the arm with the largest mean + ψ*⁻¹(α ln t / n)."""

    alpha: float
    psi: Psi

    def index(self, arm: Arm, now: Round) -> float:
        return arm.mean + self.psi.inverse(self.alpha * np.log(now.t) / arm.pulls)
