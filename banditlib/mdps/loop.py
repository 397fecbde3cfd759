"""The protocol of ``protocol.py``, with the checks and the bookkeeping of a simulation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from banditlib.compiling import compiled_as
from banditlib.mdps.model import MDP, value_iteration
from banditlib.mdps.protocol import Agent, Episode, Task
from banditlib.support.runs import Runs
from banditlib.support.validation import frozen


class EpisodeRuns(Runs):
    """Plays runs one after another. Stream 0 is the agent's, and stream 1 the MDP's."""

    unit = "episode"
    agent: Agent

    def __init__(
        self,
        mdp: MDP,
        agent: Agent,
        read_values: Callable[[Any], Any],
        checkpoints: np.ndarray,
        history: bool,
        values_too: bool,
    ) -> None:
        H, S, A, N = mdp.horizon, mdp.states, mdp.actions, int(checkpoints[-1])
        self.task, self.initial = Task(S, A, H, N, mdp.R), mdp.initial
        self.optimum = value_iteration(mdp).value
        # [s, a, j]: the states that (s, a) can lead to, likeliest first, and their chances.
        order = np.argsort(-mdp.P, axis=2, kind="stable")[..., : (mdp.P > 0).sum(axis=2).max()]
        self.successors = frozen(order.astype(np.uint32))
        self.chances = frozen(np.take_along_axis(mdp.P, order, axis=2))
        self.P, self.dense = mdp.P, order.shape[2] > 8 + S // 4
        self.first_edges, self.edges = _edges(mdp.initial), _edges(self.chances)
        self.read_values, self.checkpoints, self.history = read_values, checkpoints, history
        self.work = H * S * A
        self.tables = {
            "curve": (checkpoints.shape, np.float64),
            "visits": ((H, S, A), np.int64),
            "Q": ((N * history * values_too, H, S, A), np.float64),
            "policies": ((N * history, H, S), np.int32),
            "values": ((N * history,), np.float64),
            "states": ((N * history, H + 1), np.int32),
        }
        super().__init__({"agent": agent}, N, streams=2)

    def start(self) -> None:
        H, S = self.task.horizon, self.task.states
        self.table = np.full((H, S), -1)  # the plan that is being followed
        self.V, self.value = np.zeros((H + 1, S)), 0.0  # and its true values
        self.counts = np.zeros((H, S, self.task.actions), dtype=np.int64)
        self.path = np.zeros(H + 1, dtype=np.int64)
        self.regret, self.checkpoint = 0.0, 0
        self.agent.start(self.task)

    def play(self, first: int, last: int) -> None:
        for t in range(first, last + 1):
            self.t = t
            plan = self.agent.plan(Episode(t, self.streams[0]))
            value = self.true_value(_checked_table(self, plan, self.table.shape))
            self.regret += max(0.0, self.optimum - value)  # rounding could make it negative
            if self.Q.shape[1]:
                self.keep(self.Q[self.row, t - 1], self.read_values(self.agent))
            self.follow()
            if self.history:
                self.keep(self.policies[self.row, t - 1], self.table)
                self.keep(self.states[self.row, t - 1], self.path)
                self.values[self.row, t - 1] = value
            if t == self.checkpoints[self.checkpoint]:
                self.curve[self.row, self.checkpoint] = self.regret
                self.checkpoint += 1

    def true_value(self, plan: np.ndarray) -> float:
        """Adopt ``plan``, and find its value V^π. That measures regret; the agent is not told."""
        H, S = self.table.shape
        last = H - 1  # the last step at which the plan has changed; after it, the old values stand
        if self.t > 1 and not _differences(plan.ravel(), self.table.ravel()):
            return self.value
        while self.t > 1 and not _differences(plan[last], self.table[last]):
            last -= 1
        for h in range(last, -1, -1):
            for s in range(S):
                if not 0 <= plan[h, s] < self.task.actions:
                    _refuse_action(self, plan, h, s)
                self.table[h, s] = a = int(plan[h, s])
                self.V[h, s] = self.task.R[s, a] + self.expected(s, a, self.V[h + 1])
        self.value = self.initial @ self.V[0]
        return self.value

    def expected(self, s: int, a: int, values: np.ndarray) -> float:
        """The mean of ``values`` at the state that follows (s, a)."""
        if self.dense:
            return self.P[s, a] @ values
        total = 0.0
        for j in range(self.chances.shape[2]):
            total += self.chances[s, a, j] * values[self.successors[s, a, j]]
        return total

    def follow(self) -> None:
        """Play one episode."""
        rng = self.streams[1]
        self.path[0] = s = _sample(self.first_edges, rng)
        for h in range(self.task.horizon):
            a = int(self.table[h, s])
            self.path[h + 1] = after = int(self.successors[s, a, _sample(self.edges[s, a], rng)])
            self.counts[h, s, a] += 1
            self.agent.observe(h, s, a, float(self.task.R[s, a]), after)
            s = after

    def finish(self) -> None:
        self.keep(self.visits[self.row], self.counts)


def _count_changes(new: np.ndarray, old: np.ndarray) -> int:
    count = 0
    for i in range(len(old)):
        count += new[i] != old[i]
    return count


@compiled_as(_count_changes)
def _differences(new: np.ndarray, old: np.ndarray) -> int:
    return int(np.count_nonzero(new != old))


def _edges(chances: np.ndarray) -> np.ndarray:
    """Where each outcome's share of [0, 1) ends. The last that can happen takes all the rest."""
    later = np.flip(np.cumsum(np.flip(chances, -1), -1), -1)[..., 1:]
    return frozen(np.where(later > 0, np.cumsum(chances, -1)[..., :-1], np.inf))


def _sample(edges: np.ndarray, rng: np.random.Generator) -> int:
    point, passed = rng.random(), 0
    for j in range(len(edges)):
        passed += edges[j] <= point
    return passed


@compiled_as("table")
def _checked_table(runs: EpisodeRuns, plan: Any, shape: tuple[int, ...]) -> np.ndarray:
    table = np.asarray(plan)
    if table.shape != shape or table.dtype.kind not in "iub":
        found = f"{table.dtype} of shape {table.shape}" if table.ndim else repr(plan)
        raise ValueError(
            f"In episode {runs.t}, {type(runs.agent).__name__}.plan returned {found}. Make it "
            f"return whole numbers of shape {shape}: an action for each step and state."
        )
    return table


@compiled_as("stop")
def _refuse_action(runs: EpisodeRuns, plan: np.ndarray, h: int, s: int) -> None:
    raise ValueError(
        f"In episode {runs.t}, {type(runs.agent).__name__}.plan chose action {plan[h, s]} for step "
        f"{h} and state {s}. Make it choose from 0 to {runs.task.actions - 1}."
    )
