"""A world that changes: eras, two ways to forget, and rewards that come late."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from banditlib import bounds
from banditlib.bandits.environments import ChangingBandit
from banditlib.bandits.policies import UCB1, Greedy
from banditlib.bandits.protocol import Policy, Round
from banditlib.choosing import argmax
from banditlib.formulas import Number, clean_radius
from banditlib.shortcuts.changing import Fading, Patient, Sliding
from banditlib.support import settings, validation
from banditlib.support.built_in import built_in
from banditlib.support.validation import COUNT, COUNT_OR_ZERO, UNIT, domain
from banditlib.topics.limits import MOSS


class Eras(ChangingBandit):
    """For ``lengths[e]`` rounds the arms are coins with ``means[e]``, and then era e + 1 begins.

    One length serves for all the eras. With ``noise=False``, an arm pays exactly its mean.
    ``changes`` lists the rounds in which a new era begins.
    """

    def __init__(self, means: ArrayLike, lengths: ArrayLike, noise: bool = True) -> None:
        table = validation.array("means", means, ndim=(2,), low=0, high=1)
        given = COUNT.check("lengths", lengths)
        if given.shape not in ((), (len(table),)):
            raise ValueError(
                f"lengths has shape {given.shape}, but means has {len(table)} rows. "
                "Give a row of means and a length for each era."
            )
        rounds = np.broadcast_to(given, len(table))
        request = f"lengths that add up to {rounds.sum():,.0f}"
        validation.fits_in_memory(40 * table.shape[1] * rounds.sum(), request, "Use shorter eras.")
        super().__init__(np.repeat(table.T, rounds.astype(int), axis=1))
        self.changes = validation.frozen(1 + np.cumsum(rounds.astype(int))[:-1])
        self.noise = settings.flag("noise", noise)

    def __repr__(self) -> str:
        return f"Eras({self.arms} arms, {len(self.changes) + 1} eras, {self.means.shape[1]} rounds)"

    def pull(self, arm: int, t: int, rng: Generator) -> float:
        return super().pull(arm, t, rng) if self.noise else self.mean(arm, t)


def _window_fits(policy: "SlidingWindowUCB", arms: int, horizon: int) -> None:
    size = 40.0 * min(policy.window, horizon)
    validation.fits_in_memory(size, f"window={policy.window:,}", "Use a shorter window.")


@built_in(Sliding, before_start=_window_fits, window=settings.whole)
class SlidingWindowUCB(Policy):
    """UCB1, on the rewards of the last ``window`` rounds alone.

    An arm with no pull in those rounds has an infinite index. ``reward_range`` is as for ``UCB1``.
    """

    window: int
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.pulls, self.totals, self.scores = np.zeros(arms), np.zeros(arms), np.zeros(arms)
        self.W, self.rounds = min(self.window, horizon), 0
        self.past_arms, self.past_rewards = np.zeros(self.W, dtype=np.int64), np.zeros(self.W)

    def choose(self, now: Round) -> int:
        for a in range(len(self.pulls)):
            n = self.pulls[a]
            self.scores[a] = self.totals[a] / n + clean_radius(n, now.horizon) if n else np.inf
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        reward, slot = self.rescale(reward), self.rounds % self.W
        if self.rounds >= self.W:  # this slot holds the round that now leaves the window
            self.pulls[self.past_arms[slot]] -= 1
            self.totals[self.past_arms[slot]] -= self.past_rewards[slot]
        self.past_arms[slot], self.past_rewards[slot] = arm, reward
        self.pulls[arm] += 1
        self.totals[arm] += reward
        self.rounds += 1


@built_in(Fading, discount=settings.risk)
class DiscountedUCB(Policy):
    """UCB1, with every count and total multiplied by ``discount`` in each round.

    With ``discount=1`` nothing is forgotten. ``reward_range`` is as for ``UCB1``.
    """

    discount: float
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.pulls, self.totals, self.scores = np.zeros(arms), np.zeros(arms), np.zeros(arms)

    def choose(self, now: Round) -> int:
        for a in range(len(self.pulls)):
            n = max(self.pulls[a], 1e-100)  # so an untried arm has a huge bonus
            self.scores[a] = self.totals[a] / n + clean_radius(n, now.horizon)
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        reward = self.rescale(reward)
        for a in range(len(self.pulls)):
            self.pulls[a] *= self.discount
            self.totals[a] *= self.discount
        self.pulls[arm] += 1
        self.totals[arm] += reward


def _post_fits(late: "Late", arms: int, horizon: int) -> None:
    size = 16.0 * min(late.delay, horizon)
    validation.fits_in_memory(size, f"delay={late.delay:,}", "Use a shorter delay.")


def _late_shortcut(late: "Late") -> Policy:
    steady = isinstance(late.policy, Greedy | UCB1 | MOSS)
    return Late(Patient(late.policy), late.delay) if steady else late


@built_in(
    _late_shortcut,
    before_start=_post_fits,
    policy=settings.instance(Policy, "bl.UCB1(), with its brackets"),
    delay=lambda name, value: validation.whole(name, value, least=0),
)
class Late(Policy):
    """Plays ``policy``, but tells it the reward of round t only after round t + ``delay``.

    The policy must be able to choose again before it has seen its last reward, as an index can.
    """

    policy: Policy
    delay: int

    def start(self, arms: int, horizon: int) -> None:
        self.policy.start(arms, horizon)
        self.slots, self.slot, self.sent = min(self.delay, horizon) + 1, 0, 0
        self.past_arms = np.zeros(self.slots, dtype=np.int64)
        self.past_rewards = np.zeros(self.slots)

    def choose(self, now: Round) -> int:
        return self.policy.choose(now)

    def observe(self, arm: int, reward: float) -> None:
        self.past_arms[self.slot], self.past_rewards[self.slot] = arm, reward
        self.slot = due = self.slot + 1 if self.slot + 1 < self.slots else 0
        self.sent += 1
        if self.sent > self.delay:
            self.policy.observe(int(self.past_arms[due]), float(self.past_rewards[due]))


@domain(arms=COUNT, horizon=COUNT, window=COUNT)
def block_regret(arms: Number, horizon: Number, window: Number) -> Number:
    """K − 1 + √(8 (K − 1) W ln T): what the settled rounds of one block cost, on clean tapes."""
    validation.ordered(window=window, horizon=horizon)
    return arms - 1 + np.sqrt(8 * (arms - 1) * window * np.log(horizon))


@domain(arms=COUNT, horizon=COUNT, window=COUNT, changes=COUNT_OR_ZERO)
def window_regret(arms: Number, horizon: Number, window: Number, changes: Number) -> Number:
    """CW + ⌈T/W⌉ (K − 1 + √(8 (K − 1) W ln T)) + 2: the sliding window's expected regret."""
    validation.ordered(arms=arms, horizon=horizon)
    return changes * window + np.ceil(horizon / window) * block_regret(arms, horizon, window) + 2


@domain(arms=COUNT.single, horizon=COUNT.single, changes=COUNT_OR_ZERO.single)
def tuned_window(arms: int, horizon: int, changes: int) -> int:
    """W = ⌈(T/C)^(2/3) (2 (K − 1) ln T)^(1/3)⌉, kept from 1 to T. With no changes it is T."""
    if changes == 0:
        return int(horizon)
    best = (horizon / changes) ** (2 / 3) * (2 * (arms - 1) * np.log(horizon)) ** (1 / 3)
    return int(np.clip(np.ceil(best), 1, horizon))


@domain(gaps=UNIT.listed, horizon=COUNT, delay=COUNT_OR_ZERO)
def late_regret(gaps: ArrayLike, horizon: Number, delay: Number) -> Number:
    """Σ ((1 + d) Δ + 8 ln T / Δ) + 2/T, over the gaps above 0: UCB1's, with rewards d late."""
    return bounds.ucb_gap_regret(gaps, horizon) + delay * np.sum(gaps)
