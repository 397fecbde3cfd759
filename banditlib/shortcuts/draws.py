"""Shortcuts for policies that pull an arm at random."""

import math

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.lottery import Lottery, locate
from banditlib.shortcuts.structures.scoreboard import Scoreboard
from banditlib.shortcuts.structures.turns import Turns
from banditlib.support import validation


class Dithering(Shortcut):
    """For ``EpsilonGreedy``."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns, self.board = Turns(arms), Scoreboard(arms, self.policy.means[0])

    def choose(self, now: Round) -> int:
        if self.policy.untried:
            return self.turns.next(now.rng)
        if now.rng.random() < self.policy.epsilon:
            return int(now.rng.integers(self.policy.arms))
        return self.board.best(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        self.board.change(arm, self.policy.means[arm])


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
    """For ``EXP4``, whose law it keeps, but not its very choices. Its weights round differently,
    and beyond four arms it draws an expert first, and then an arm from that expert's advice."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.weights, self.mixture = np.ones(self.policy.experts), np.zeros(arms)
        self.total, self.least = float(self.policy.experts), 0.0

    def choose(self, now: Round) -> int:
        policy, advice, weights = self.policy, now.context, self.weights
        validation.advice(advice, policy.experts, policy.arms)
        point = now.rng.random() * self.total
        if policy.arms > 4:
            arm = locate(now.rng.random(), advice[locate(point, weights)])
        else:
            for a in range(policy.arms):
                weight = 0.0
                for i in range(policy.experts):
                    weight += weights[i] * advice[i, a]
                self.mixture[a] = weight
            arm = locate(point, self.mixture)
        weight = 0.0
        for i in range(policy.experts):
            policy.advised[i] = advice[i, arm]
            weight += weights[i] * advice[i, arm]
        policy.p = weight / self.total
        return arm

    def observe(self, arm: int, reward: float) -> None:
        if self.policy.rescale(reward) < 1:
            self.policy.observe(arm, reward)
            self.reweigh(everyone=False)
            if self.total < 1e-30:
                self.least = self.policy.losses.min()
                self.reweigh(everyone=True)

    def reweigh(self, everyone: bool) -> None:
        """Weigh the experts who were charged. Losses are measured from an old ``least`` of them."""
        policy, self.total = self.policy, 0.0
        for i in range(policy.experts):
            if everyone or policy.advised[i]:
                self.weights[i] = math.exp(policy.eta * (self.least - policy.losses[i]))
            self.total += self.weights[i]
