"""Shortcuts for policies that pull an arm at random."""

import math

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.choosing import BAND, leaves, weigh
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.shortlist import Shortlist
from banditlib.shortcuts.turns import Turns


class Lottery:
    """``softmax``, and a draw from it, in time ln K when the scores change one at a time.

    It keeps the very sums that ``softmax`` would find. EXP3 magnifies any difference in rounding.
    """

    def __init__(self, scores: np.ndarray, rate: float) -> None:
        self.size, self.rate = leaves(len(scores)), rate
        self.sums = np.zeros(2 * self.size)
        self.shift = weigh(scores, rate, self.sums)
        self.least, self.most = self.size * math.exp(1 - BAND / 2), math.exp(BAND / 2 - 1)

    def update(self, scores: np.ndarray, place: int) -> None:
        """Learn that one score has changed."""
        node = self.size + place
        self.sums[node] = total = math.exp(min(self.rate * scores[place] - self.shift, BAND / 2))
        while node > 1:
            total, node = total + self.sums[node ^ 1], node >> 1
            self.sums[node] = total
        if not self.least < total < self.most:  # the shift may have changed
            self.shift = weigh(scores, self.rate, self.sums)

    def draw(self, rng: np.random.Generator) -> int:
        """What ``rng.choice`` would choose."""
        node, rest = 1, rng.random() * self.sums[1]
        while node < self.size:
            left = self.sums[2 * node]
            node *= 2
            if rest >= left and self.sums[node + 1] > 0:
                node, rest = node + 1, rest - left
        return node - self.size


class Warm(Shortcut):
    """For ``Softmax``."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns = Turns(arms)
        self.lottery = Lottery(self.policy.means, 1 / self.policy.temperature)

    def choose(self, now: Round) -> int:
        return self.turns.next(now.rng) if self.policy.untried else self.lottery.draw(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        self.lottery.update(self.policy.means, arm)


class Weighted(Shortcut):
    """For ``EXP3``."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.lottery = Lottery(self.policy.losses, -self.policy.eta)

    def choose(self, now: Round) -> int:
        arm, sums = self.lottery.draw(now.rng), self.lottery.sums
        self.policy.p[arm] = sums[self.lottery.size + arm] / sums[1]
        return arm

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        if reward < self.policy.reward_range[1]:
            self.lottery.update(self.policy.losses, arm)


class Dithering(Shortcut):
    """For ``EpsilonGreedy``."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns, self.shortlist = Turns(arms), Shortlist(arms)
        self.shortlist.bases[:arms] = self.policy.means

    def choose(self, now: Round) -> int:
        policy, shortlist = self.policy, self.shortlist
        if policy.untried:
            return self.turns.next(now.rng)
        if now.rng.random() < policy.epsilon:
            return int(now.rng.integers(policy.arms))
        return shortlist.best(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        self.shortlist.change(arm, self.policy.means[arm])
