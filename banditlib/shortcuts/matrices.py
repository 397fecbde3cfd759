"""Products of small matrices, and shortcuts for the policies that fit linear models."""

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.choosing import argmax
from banditlib.compiling import compiled_as
from banditlib.shortcuts import Shortcut
from banditlib.support import validation


def _add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    for i in range(len(x)):
        target[i] += scale * x[i]


@compiled_as(_add)
def add(target: np.ndarray, scale: float, x: np.ndarray) -> None:
    """Add a multiple of x to ``target``. Compiled, it makes no new array."""
    target += scale * x


def _square(matrix: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    total = 0.0
    for i in range(len(x)):
        entry = 0.0
        for j in range(len(x)):
            entry += matrix[i, j] * x[j]
        out[i], total = entry, total + entry * x[i]
    return total


@compiled_as(_square)
def square(matrix: np.ndarray, x: np.ndarray, out: np.ndarray) -> float:
    """xᵀ × ``matrix`` × x. It leaves ``matrix`` × x in ``out``."""
    return float(np.matmul(matrix, x, out=out) @ x)


def absorb(inverse: np.ndarray, gain: np.ndarray, squared: float) -> None:
    """Make V⁻¹ into (V + x xᵀ)⁻¹, by Sherman and Morrison's formula, from V⁻¹ x and xᵀ V⁻¹ x."""
    scale = -1 / (1 + squared)
    for i in range(len(gain)):
        add(inverse[i], scale * gain[i], gain)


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
            model, gain, mean = 0 if self.shared else a, self.gains[a], 0.0
            self.squares[a] = square(self.inverses[model], now.context[a], gain)
            for i in range(len(gain)):
                mean += gain[i] * self.totals[model, i]
            scores[a] = mean + radius * np.sqrt(self.squares[a])
        arm = argmax(scores, now.rng)
        for i in range(len(self.x)):
            self.x[i] = now.context[arm, i]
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
