"""Adversarial bandits: rewards written down by an opponent; Hedge, EXP3 and EXP4."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from banditlib.bandits.environments import TapeBandit
from banditlib.bandits.policies import UCB1
from banditlib.bandits.protocol import Policy, Round
from banditlib.choosing import softmax
from banditlib.compiling import fetch
from banditlib.shortcuts import draws
from banditlib.support import settings, validation
from banditlib.support.built_in import built_in
from banditlib.support.validation import COUNT, COUNT_OR_ZERO, NON_NEGATIVE, domain

MOST_ADVICE = 10**7  # the numbers in a table from ``every_rule``


class SequenceBandit(TapeBandit):
    """Arm a pays ``rewards[a][t − 1]`` in round t, however often it has been pulled.

    Regret is the total of the best arm in hindsight minus the learner's, and can be negative.
    """

    def __init__(self, rewards: ArrayLike) -> None:
        super().__init__(validation.array("rewards", rewards, ndim=(2,)))
        self.benchmark = _gains_of_the_best(self.tapes[0])

    def mean(self, arm: int, t: int) -> float:
        return self.tapes[0, arm, t - 1]

    def pull(self, arm: int, t: int, rng: Generator) -> float:
        return self.mean(arm, t)

    def gap(self, arm: int, t: int) -> float:
        return self.benchmark[t - 1] - self.mean(arm, t)

    def gap_range(self) -> tuple[float, float]:
        span = float(np.ptp(self.tapes))
        return -span, span


def _gains_of_the_best(rewards: np.ndarray) -> np.ndarray:
    """By how much the largest of the rows' totals grows in each round."""
    return validation.frozen(np.diff(np.cumsum(rewards, axis=1).max(axis=0), prepend=0))


class AdviceBandit(SequenceBandit):
    """A ``SequenceBandit`` with experts. In round t the policy sees ``advice[t − 1]`` as
    ``now.context``: one row for each expert, which holds its chances of pulling the arms.

    Regret is against the best expert in hindsight. ``earnings[i][t − 1]`` is what expert i expects
    to be paid in round t.
    """

    def __init__(self, rewards: ArrayLike, advice: ArrayLike) -> None:
        super().__init__(rewards)
        self.advice = validation.array("advice", advice, ndim=(3,), low=0, high=1)
        self.experts, rounds = self.advice.shape[1], self.tapes.shape[2]
        if self.advice.shape != (rounds, self.experts, self.arms):
            raise ValueError(
                f"advice must have shape ({rounds}, experts, {self.arms}), since rewards has "
                f"{rounds:,} rounds of {self.arms:,} arms, got {self.advice.shape}."
            )
        validation.rows_of_chances("advice", self.advice)
        self.earnings = validation.frozen(np.einsum("tia,at->it", self.advice, self.tapes[0]))
        self.benchmark = _gains_of_the_best(self.earnings)

    def __repr__(self) -> str:
        return "AdviceBandit({} rounds, {} experts, {} arms)".format(*self.advice.shape)

    def context(self, t: int, rng: Generator) -> np.ndarray:
        fetch(self.advice[min(t + 1, len(self.advice) - 1)])
        return self.advice[t - 1]


def every_rule(kinds: ArrayLike, arms: int) -> np.ndarray:
    """The advice of all the rules that name one arm for each kind of round, for ``AdviceBandit``.

    ``kinds[t − 1]`` is round t's kind, a whole number. With C different kinds there are K^C rules.
    The table may hold at most 10⁷ numbers.
    """
    arms = validation.whole("arms", arms)
    seen, which = np.unique(COUNT_OR_ZERO.listed.check("kinds", kinds), return_inverse=True)
    if len(which) * arms ** min(len(seen) + 1, 64) > MOST_ADVICE:
        raise ValueError(
            f"kinds has {len(which):,} rounds of {len(seen):,} kinds, so with arms={arms:,} the "
            f"advice would hold more than {MOST_ADVICE:,} numbers. Use fewer kinds or rounds."
        )
    named = np.arange(arms ** len(seen)) // arms ** which[:, None] % arms  # digits, in base K
    return (named[..., None] == np.arange(arms)).astype(float)


def hedge(losses: ArrayLike, rate: float) -> np.ndarray:
    """Hedge's weights in each round. Both tables have a row a round, and a column an expert."""
    validation.array("losses", losses, ndim=(2,))
    validation.positive("rate", rate)
    table = np.asarray(losses, dtype=float)
    weights, totals = np.zeros_like(table), np.zeros_like(table[0])
    for t, row in enumerate(table):
        weights[t] = softmax(totals, -rate)  # chosen before this round's losses are shown
        totals += row
    return weights


def _losses(policy: "EXP3") -> np.ndarray:
    return policy.losses


@built_in(draws.Weighted, notes=_losses, rate=settings.optional(settings.positive))
class EXP3(Policy):
    """Pull an arm with probability proportional to exp(−η × its estimated total loss).

    A loss is 1 minus the reward. ``rate`` is η; None gives √(2 ln K / (KT)).
    """

    rate: float | None = None
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.eta = self.rate or np.sqrt(2 * np.log(arms) / (arms * horizon))
        self.losses = np.zeros(arms)  # the estimated totals
        self.p = np.full(arms, 1 / arms)  # each arm's chance when it was last pulled

    def choose(self, now: Round) -> int:
        chances = softmax(self.losses, -self.eta)
        arm = now.rng.choice(len(chances), p=chances)
        self.p[arm] = chances[arm]
        return arm

    def observe(self, arm: int, reward: float) -> None:
        self.losses[arm] += (1 - self.rescale(reward)) / self.p[arm]


def _experts(name: str, value: Any) -> int:
    return validation.whole(name, value, most=MOST_ADVICE)


@built_in(draws.Advised, experts=_experts, rate=settings.optional(settings.positive))
class EXP4(Policy):
    """Follow an expert with probability proportional to exp(−η × its estimated total loss).

    ``now.context[i, a]`` must be the chance that expert i gives to arm a, as on an
    ``AdviceBandit``. ``experts`` is their number, M. ``rate`` is η; None gives √(2 ln M / (KT)).
    """

    experts: int
    rate: float | None = None
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.eta = self.rate or np.sqrt(2 * np.log(self.experts) / (arms * horizon))
        self.arms = arms
        self.losses = np.zeros(self.experts)  # the estimated totals
        self.p, self.advised = 1.0, np.zeros(self.experts)  # our chance of the pull, and theirs

    def choose(self, now: Round) -> int:
        validation.advice(now.context, self.experts, self.arms)
        weights, chances = softmax(self.losses, -self.eta), np.zeros(self.arms)
        for i in range(self.experts):
            for a in range(self.arms):
                chances[a] += weights[i] * now.context[i, a]
        arm = now.rng.choice(self.arms, p=chances)
        self.p = chances[arm]
        for i in range(self.experts):
            self.advised[i] = now.context[i, arm]
        return arm

    def observe(self, arm: int, reward: float) -> None:
        estimate = (1 - self.rescale(reward)) / self.p
        for i in range(self.experts):
            self.losses[i] += self.advised[i] * estimate


@domain(arms=COUNT, horizon=NON_NEGATIVE, experts=COUNT)
def exp4_regret(arms: int, horizon: int, experts: int) -> float:
    """√(2 K T ln M): the bound on EXP4's expected regret against the best of M experts."""
    return np.sqrt(2 * arms * horizon * np.log(experts))


@domain(arms=COUNT, horizon=NON_NEGATIVE)
def exp3_regret(arms: int, horizon: int) -> float:
    """√(2 K T ln K): the bound on EXP3's expected regret."""
    return exp4_regret(arms, horizon, arms)


def ambush(horizon: int) -> SequenceBandit:
    """Two arms' rewards, written by playing UCB1 in advance and paying the arm it will not pull."""
    horizon = validation.whole("horizon", horizon, least=2, most=10**6)
    rewards = np.ones((2, horizon))
    rewards[:, :2] = [[0.51], [0.49]]  # whichever it tries first, it then never meets a tie
    victim, rng = UCB1(), np.random.default_rng(0)
    victim.start(2, horizon)
    for t in range(1, horizon + 1):
        arm = victim.choose(Round(t, horizon, rng))
        if t > 2:
            rewards[arm, t - 1] = 0
        victim.observe(arm, rewards[arm, t - 1])
    return SequenceBandit(rewards)
