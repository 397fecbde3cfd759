"""For each agent, the loop that a good Numba programmer would write for it alone.

Each takes (P, R, H, V*, episodes, runs, rng) for an MDP that starts in state 0, and returns each
run's regret, with every plan's value computed exactly as ours is.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import banditlib as bl
from benchmarks.baselines import Array, Rng, fair_best, inline, jit


@inline
def evaluate(P: Array, R: Array, table: Array, true: Array) -> float:
    """The true value of a plan."""
    H, S = table.shape
    for h in range(H - 1, -1, -1):
        for s in range(S):
            a, value = table[h, s], R[s, table[h, s]]
            for j in range(S):
                value += P[s, a, j] * true[h + 1, j]
            true[h, s] = value
    return true[0, 0]


@inline
def follow(P: Array, table: Array, path: Array, rng: Rng) -> None:
    """Play one episode into ``path``."""
    H, S = table.shape
    for h in range(H):
        s, j, rest = path[h], 0, rng.random()
        while j < S - 1 and rest >= P[s, table[h, s], j]:
            j, rest = j + 1, rest - P[s, table[h, s], j]
        path[h + 1] = j


def planner(q_value: Callable, draws: bool = False) -> Callable:
    """Value iteration on a table of counts. With ``draws``, on a draw from the posterior."""
    q_value = inline(q_value)

    @jit
    def play(P: Array, R: Array, H: int, best: float, N: int, runs: int, rng: Rng) -> Array:
        (S, A), regret, path = R.shape, np.zeros(runs), np.zeros(H + 1, np.int64)
        V, true, Q = np.zeros((H + 1, S)), np.zeros((H + 1, S)), np.zeros(A)
        table, L, drawn = np.zeros((H, S), np.int64), np.log(S * A * H * N / 0.05), P.copy()
        for run in range(runs):
            moves, visits = np.zeros((H, S, A, S)), np.zeros((H, S, A))
            for _ in range(N):
                for s, a in np.ndindex((S * draws, A)):
                    for j in range(S):
                        drawn[s, a, j] = rng.standard_gamma(moves[0, s, a, j] + 1 / S)
                    drawn[s, a] /= drawn[s, a].sum()
                for h in range(H - 1, -1, -1):
                    for s in range(S):
                        for a in range(A):
                            row = drawn[s, a] if draws else moves[h, s, a]
                            Q[a] = q_value(R[s, a], row, visits[h, s, a], V[h + 1], H, H - h, L)
                        table[h, s] = fair_best(Q, rng)
                        V[h, s] = Q[table[h, s]]
                regret[run] += best - evaluate(P, R, table, true)
                follow(P, table, path, rng)
                for h in range(H):
                    moves[0 if draws else h, path[h], table[h, path[h]], path[h + 1]] += 1
                    visits[h, path[h], table[h, path[h]]] += 1
        return regret

    return play


@inline
def _dot(row: Array, V: Array, power: int) -> float:
    total = 0.0
    for j in range(len(V)):
        total += row[j] * (V[j] if power == 1 else V[j] * V[j])
    return total


def _ucbvi(r: float, row: Array, m: float, V: Array, H: int, left: int, L: float) -> float:
    return min(left, r + H * np.sqrt(L / (2 * m)) + _dot(row, V, 1) / m) if m else left


def _certain(r: float, row: Array, m: float, V: Array, H: int, left: int, L: float) -> float:
    return r + _dot(row, V, 1) / m if m else r


def _bernstein(r: float, row: Array, m: float, V: Array, H: int, left: int, L: float) -> float:
    if m < 2:
        return left
    mean, x = _dot(row, V, 1) / m, (L + np.log(2)) / (m - 1)
    variance = max(0.0, _dot(row, V, 2) / m - mean * mean)
    return min(left, r + mean + max(2.5 * np.sqrt(variance * x), 6.25 * (left - 1) * x))


def _sampled(r: float, row: Array, m: float, V: Array, H: int, left: int, L: float) -> float:
    return r + _dot(row, V, 1)


def q_learner(epsilon: float, optimistic: bool) -> Callable:
    """Q-learning. The whole plan is drawn before each episode, since its value is measured."""

    @jit
    def play(P: Array, R: Array, H: int, best: float, N: int, runs: int, rng: Rng) -> Array:
        (S, A), regret, path = R.shape, np.zeros(runs), np.zeros(H + 1, np.int64)
        table, true = np.zeros((H, S), np.int64), np.zeros((H + 1, S))
        L = np.log(S * A * H * N / 0.05)
        for run in range(runs):
            Q, average, visits = np.zeros((H + 1, S, A)), np.zeros((H, S, A)), np.zeros((H, S, A))
            for h in range(H * optimistic):
                Q[h] = H - h
            for _ in range(N):
                for h, s in np.ndindex((H, S)):
                    wander = epsilon and rng.random() < epsilon
                    table[h, s] = int(rng.random() * A) if wander else fair_best(Q[h, s], rng)
                regret[run] += best - evaluate(P, R, table, true)
                follow(P, table, path, rng)
                for h in range(H):
                    s, a = path[h], table[h, path[h]]
                    visits[h, s, a] += 1
                    step, target = (H + 1) / (H + visits[h, s, a]), Q[h + 1, path[h + 1]].max()
                    average[h, s, a] += step * (R[s, a] + target - average[h, s, a])
                    bonus = H * np.sqrt(step * L / 2) if optimistic else 0.0
                    Q[h, s, a] = min(average[h, s, a] + bonus, H - h)
        return regret

    return play


@jit
def fixed(P: Array, R: Array, H: int, best: float, N: int, runs: int, rng: Rng) -> Array:
    """Always take action 1. Its value is found once, and the episodes only count visits."""
    table, path = np.ones((H, len(R)), np.int64), np.zeros(H + 1, np.int64)
    visits = np.zeros((runs, H, *R.shape), np.int64)
    for run in range(runs):
        for _ in range(N):
            follow(P, table, path, rng)
            for h in range(H):
                visits[run, h, path[h], 1] += 1
    return np.full(runs, N * (best - evaluate(P, R, table, np.zeros((H + 1, len(R))))))


AGENTS: dict[Any, Callable] = {
    bl.UCBVI(): planner(_ucbvi),
    bl.CertaintyEquivalence(): planner(_certain),
    bl.BernsteinUCBVI(): planner(_bernstein),
    bl.PosteriorSampling(): planner(_sampled, draws=True),
    bl.QLearning(): q_learner(0.0, False),
    bl.EpsilonGreedyQLearning(): q_learner(0.1, False),
    bl.OptimisticQLearning(): q_learner(0.0, True),
    bl.FixedPolicy(1): fixed,
}
