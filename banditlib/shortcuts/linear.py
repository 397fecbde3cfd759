"""A shortcut for the policies that fit linear models."""

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.choosing import argmax
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.matrices import absorb, add, overwrite, products
from banditlib.support import validation


class Fitting(Shortcut):
    """For ``DisjointLinUCB``. It keeps what each score needed, which the update needs again."""

    shared = False  # whether one model serves all the arms

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.squares, self.log_det = np.zeros(arms), 0.0

    def choose(self, now: Round) -> int:
        scores = self.policy.scores
        validation.features(now.context, len(scores), now.t)
        if now.t == 1:
            self.prepare(len(scores), now.context.shape[1])
        radius = self.radius()
        for a in range(len(scores)):
            model, x = 0 if self.shared else a, now.context[a]
            square, mean = products(self.inverses[model], x, self.totals[model], self.gains[a])
            self.squares[a], scores[a] = square, mean + radius * np.sqrt(square)
        arm = argmax(scores, now.rng)
        overwrite(self.x, now.context[arm])
        return arm

    def prepare(self, arms: int, d: int) -> None:
        models = 1 if self.shared else arms
        self.inverses, self.totals = np.zeros((models, d, d)), np.zeros((models, d))
        self.gains, self.x = np.zeros((arms, d)), np.zeros(d)
        for model, i in np.ndindex(models, d):
            self.inverses[model, i, i] = 1

    def radius(self) -> float:
        return self.policy.alpha

    def observe(self, arm: int, reward: float) -> None:
        model = 0 if self.shared else arm
        add(self.totals[model], self.policy.rescale(reward), self.x)
        absorb(self.inverses[model], self.gains[arm], self.squares[arm])
        if self.shared:
            self.log_det += np.log1p(self.squares[arm])
