"""Shortcuts for policies that pull an arm at random."""

import math

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.choosing import BAND, leaves, weigh
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.turns import Turns
from banditlib.support import validation


class Lottery:
    """``softmax``, and a draw from it, in time ln K when the scores change one at a time.

    It keeps the very sums that ``softmax`` would find. EXP3 magnifies any difference in rounding.
    """

    def __init__(self, scores: np.ndarray, rate: float) -> None:
        self.size, self.rate = leaves(len(scores)), rate
        self.sums = np.zeros(2 * self.size)
        self.shift, self.total = weigh(scores, rate, self.sums), self.sums[1]
        self.least, self.most = self.size * math.exp(1 - BAND / 2), math.exp(BAND / 2 - 1)

    def update(self, scores: np.ndarray, place: int) -> None:
        """Learn that one score has changed."""
        node = self.size + place
        self.sums[node] = total = math.exp(min(self.rate * scores[place] - self.shift, BAND / 2))
        while node > 1:
            total, node = total + self.sums[node ^ 1], node >> 1
            self.sums[node] = total
        self.total = total
        if not self.least < total < self.most:  # the shift may have changed
            self.shift, self.total = weigh(scores, self.rate, self.sums), self.sums[1]

    def draw(self, rng: np.random.Generator) -> int:
        """What ``rng.choice`` would choose."""
        node, rest = 1, rng.random() * self.total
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
        lottery = self.lottery
        arm = lottery.draw(now.rng)
        self.policy.p[arm] = lottery.sums[lottery.size + arm] / lottery.total
        return arm

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        if reward < self.policy.reward_range[1]:
            self.lottery.update(self.policy.losses, arm)


class Advised(Shortcut):
    """For ``EXP4``. Beyond four arms it draws an expert first, and then an arm from that expert's
    advice. That has the same law as a draw from the mixture, but falls on other arms."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.weights, self.mixture = np.ones(self.policy.experts), np.zeros(arms)
        self.total, self.least = float(self.policy.experts), 0.0

    def choose(self, now: Round) -> int:
        policy, advice, weights = self.policy, now.context, self.weights
        validation.advice(advice, policy.experts, policy.arms)
        point = now.rng.random() * self.total
        if policy.arms > 4:
            arm = _locate(now.rng.random(), advice[_locate(point, weights)])
        else:
            for a in range(policy.arms):
                weight = 0.0
                for i in range(policy.experts):
                    weight += weights[i] * advice[i, a]
                self.mixture[a] = weight
            arm = _locate(point, self.mixture)
        weight = 0.0
        for i in range(policy.experts):
            policy.advised[i] = advice[i, arm]
            weight += weights[i] * advice[i, arm]
        policy.p = weight / self.total
        return arm

    def observe(self, arm: int, reward: float) -> None:
        policy, weights = self.policy, self.weights
        if policy.rescale(reward) < 1:
            policy.observe(arm, reward)
            self.total = 0.0
            for i in range(policy.experts):
                if policy.advised[i]:
                    weights[i] = math.exp(policy.eta * (self.least - policy.losses[i]))
                self.total += weights[i]
            if self.total < 1e-30:  # measure the losses from the least again
                self.least, self.total = policy.losses.min(), 0.0
                for i in range(policy.experts):
                    weights[i] = math.exp(policy.eta * (self.least - policy.losses[i]))
                    self.total += weights[i]


def _locate(point: float, shares: np.ndarray) -> int:
    """The share in which ``point`` falls, if they lie end to end. We pass eight at a stride."""
    place = 0
    while place + 16 < len(shares):
        stride = 0.0
        for i in range(8):
            stride += shares[place + i]
        if point < stride:
            break
        point, place = point - stride, place + 8
    while place + 1 < len(shares) and point >= shares[place]:
        point, place = point - shares[place], place + 1
    while shares[place] == 0:  # rounding has carried us past the last that can happen
        place -= 1
    return place
