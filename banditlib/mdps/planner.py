"""A base for agents that estimate the transitions, and plan by value iteration."""

import numpy as np

from banditlib.choosing import argmax
from banditlib.compiling import compiled_as
from banditlib.mdps.protocol import Agent, Episode, Task
from banditlib.support.players import missing


class EstimatedModel:
    """The moves that have been seen. ``visits[h, s, a]`` is the count m.

    Most moves never happen, so each (h, s, a) has a shelf for just those that did, in the long
    arrays ``targets`` and ``counts``. When a shelf is full, it moves to one twice as long.
    """

    def __init__(self, task: Task) -> None:
        H, S, A = task.horizon, task.states, task.actions
        self.visits = np.zeros((H, S, A), dtype=np.int64)
        self.starts, self.ends = np.zeros((2, H, S, A), dtype=np.uint32)
        self.targets = np.zeros(self.room(task), dtype=np.uint32)
        self.counts, self.used = np.zeros(self.room(task)), 0

    @staticmethod
    def room(task: Task) -> int:
        """The most that all the shelves, old and new, can take up."""
        return 4 * task.horizon * min(task.states**2 * task.actions, task.episodes)

    def add(self, h: int, s: int, a: int, next_state: int) -> None:
        """Count one move."""
        self.visits[h, s, a] += 1
        start, end = int(self.starts[h, s, a]), int(self.ends[h, s, a])
        for i in range(start, end):
            if self.targets[i] == next_state:
                self.counts[i] += 1
                return
        size = end - start
        if size & (size - 1) == 0:  # 0, or a power of 2
            for i in range(size):
                self.targets[self.used + i] = self.targets[start + i]
                self.counts[self.used + i] = self.counts[start + i]
            start, self.used = self.used, self.used + max(1, 2 * size)
        self.targets[start + size], self.counts[start + size] = next_state, 1
        self.starts[h, s, a], self.ends[h, s, a] = start, start + size + 1

    def mean(self, h: int, s: int, a: int, values: np.ndarray) -> float:
        """P̂f(s, a): the average of ``values[s']`` over the moves seen, or 0 if there are none."""
        total, m = 0.0, self.visits[h, s, a]
        if m == 0:
            return total
        for i in range(self.starts[h, s, a], self.ends[h, s, a]):
            total += self.counts[i] * values[self.targets[i]]
        return total / m

    def variance(self, h: int, s: int, a: int, values: np.ndarray) -> float:
        """The variance of ``values[s']`` over the moves seen."""
        total, mean = 0.0, self.mean(h, s, a, values)
        for i in range(self.starts[h, s, a], self.ends[h, s, a]):
            total += self.counts[i] * (values[self.targets[i]] - mean) ** 2
        return total / max(self.visits[h, s, a], 1)


class Planner(Agent):
    """An agent that plans by value iteration. A subclass writes ``q_value(self, h, s, a)``.

    It may use ``self.R``, the rewards rescaled to [0, 1] if they are not there already;
    ``self.model``, an ``EstimatedModel``; ``self.V[h + 1]``, the planned values of the next step;
    and ``self.H``, the horizon.
    """

    def start(self, task: Task) -> None:
        self.H, self.S, self.A = H, S, A = task.horizon, task.states, task.actions
        low, span = reward_scale(task.R)
        self.R, self.model = (task.R - low) / span, EstimatedModel(task)
        self.Q, self.V = np.zeros((H, S, A)), np.zeros((H + 1, S))
        self.table = np.zeros((H, S), dtype=np.int64)

    def q_value(self, h: int, s: int, a: int) -> float:
        """Q̂: the value of action a in state s at step h."""
        raise missing(self, "q_value")

    def plan(self, now: Episode) -> np.ndarray:
        return self.backward_pass(now)

    def backward_pass(self, now: Episode) -> np.ndarray:
        """Value iteration, from the last step to the first, with ties split at random."""
        for h in range(self.H - 1, -1, -1):
            for s in range(self.S):
                for a in range(self.A):
                    self.Q[h, s, a] = self.q_value(h, s, a)
                    if self.Q[h, s, a] != self.Q[h, s, a]:
                        _refuse_nan(self, h, s, a, now)
                self.table[h, s] = best = argmax(self.Q[h, s], now.rng)
                self.V[h, s] = self.Q[h, s, best]
        return self.table

    def observe(self, h: int, state: int, action: int, reward: float, next_state: int) -> None:
        self.model.add(h, state, action, next_state)


def reward_scale(R: np.ndarray) -> tuple[float, float]:
    """The (low, span) by which a planner moves the rewards into [0, 1]."""
    low, high = float(R.min()), float(R.max())
    return (0.0, 1.0) if 0 <= low <= high <= 1 else (low, high - low or 1.0)


@compiled_as("stop")
def _refuse_nan(agent: Planner, h: int, s: int, a: int, now: Episode) -> None:
    raise ValueError(
        f"In episode {now.t}, {type(agent).__name__}.q_value returned NaN or None for h={h}, "
        f"s={s} and a={a}. Make it return a number there."
    )
