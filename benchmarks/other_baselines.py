"""Numba loops for the policies that need a world of their own, in the manner of ``baselines``.

Each takes the arrays that describe its world, and then (horizon, runs, rng).
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from banditlib.topics.radio import MEMORY
from benchmarks.baselines import Array, Rng, fair_best, first_best, inline, jit


@inline
def _times(matrix: Array, x: Array, out: Array) -> float:
    """Write matrix × x into ``out``, and return xᵀ × that."""
    square = 0.0
    for i in range(len(x)):
        total = 0.0
        for j in range(len(x)):
            total += matrix[i, j] * x[j]
        out[i], square = total, square + total * x[i]
    return square


@cache
def linucb(disjoint: bool) -> Callable:
    """LinUCB with a norm of 1, or one model for each arm with α = 1. Sherman–Morrison updates."""

    @jit
    def play(features: Array, means: Array, horizon: int, runs: int, rng: Rng) -> Array:
        (C, K, d), regret = features.shape, np.zeros(runs)
        tops, scores, u = np.array([row.max() for row in means]), np.zeros(K), np.zeros(d)
        for run in range(runs):
            inverse = np.zeros((K if disjoint else 1, d, d)) + np.eye(d)
            total, log_det = np.zeros((len(inverse), d)), 0.0
            for _ in range(horizon):
                c = int(rng.random() * C)
                beta = 1.0 if disjoint else 1 + np.sqrt(log_det - 2 * np.log(0.05)) / 2
                for a in range(K):
                    scores[a] = beta * np.sqrt(_times(inverse[a * disjoint], features[c, a], u))
                    for i in range(d):
                        scores[a] += u[i] * total[a * disjoint, i]
                a = first_best(scores)
                won, m = rng.random() < means[c, a], a * disjoint
                square = _times(inverse[m], features[c, a], u)
                for i in range(d):
                    total[m, i] += won * features[c, a, i]
                    for j in range(d):
                        inverse[m, i, j] -= u[i] / (1 + square) * u[j]
                log_det += 0 if disjoint else np.log1p(square)
                regret[run] += tops[c] - means[c, a]
        return regret

    return play


@jit
def exp4(rewards: Array, advice: Array, best: float, horizon: int, runs: int, rng: Rng) -> Array:
    """Draw an expert, and then an arm from its advice. ``best`` is the best expert's total."""
    (_, M, K), regret = advice.shape, np.full(runs, best)
    eta = np.sqrt(2 * np.log(M) / (K * horizon))
    for run in range(runs):
        weights = np.full(M, 1 / M)
        for t in range(horizon):
            i, a, rest, chance = 0, 0, rng.random(), 0.0
            while i < M - 1 and rest >= weights[i]:
                i, rest = i + 1, rest - weights[i]
            rest /= weights[i]
            while a < K - 1 and rest >= advice[t, i, a]:
                a, rest = a + 1, rest - advice[t, i, a]
            for i in range(M):
                chance += weights[i] * advice[t, i, a]
            if rewards[a, t] < 1:
                for i in range(M):
                    weights[i] *= np.exp(-eta * advice[t, i, a] * (1 - rewards[a, t]) / chance)
                weights /= weights.sum()
            regret[run] -= rewards[a, t]
    return regret


@jit
def late_ucb1(means: Array, delay: int, horizon: int, runs: int, rng: Rng) -> Array:
    """UCB1, told each reward ``delay`` rounds late."""
    K, regret, scale, top = len(means), np.zeros(runs), 2 * np.log(horizon), means.max()
    past_arms, past_wins = np.zeros(delay + 1, np.int64), np.zeros(delay + 1)
    for run in range(runs):
        pulls, wins, indices, slot = np.zeros(K), np.zeros(K), np.full(K, np.inf), 0
        for t in range(horizon):
            past_arms[slot] = a = fair_best(indices, rng)
            past_wins[slot], slot = rng.random() < means[a], slot + 1 if slot < delay else 0
            regret[run] += top - means[a]
            if t >= delay:
                a = past_arms[slot]
                pulls[a], wins[a] = pulls[a] + 1, wins[a] + past_wins[slot]
                indices[a] = wins[a] / pulls[a] + np.sqrt(scale / pulls[a])
    return regret


@jit
def bayes_optimal(
    means: Array, leads: Array, starts: Array, horizon: int, runs: int, rng: Rng
) -> Array:
    """Look each choice up in the table that ``bayesian.solve`` has made."""
    regret = np.zeros(runs)
    for run in range(runs):
        pulls, wins = np.zeros(2, np.int64), np.zeros(2, np.int64)
        for _ in range(horizon):
            lead = leads[starts[pulls[0], pulls[1]] + wins[0] * (pulls[1] + 1) + wins[1]]
            a = int(lead < 0 if lead else rng.random() < 0.5)
            pulls[a] += 1
            wins[a] += rng.random() < means[a]
        regret[run] = ((means.max() - means) * pulls).sum()
    return regret


@inline
def _listen(chances: Array, free: Array, news: Array, a: int, t: int, rng: Rng) -> int:
    """Move the channels on, and try channel a. Returns the regret."""
    some = 0
    for b in range(len(free)):
        p, q = chances[b, 0], chances[b, 1]
        free[b] = rng.random() < ((p if free[b] else q) if t else q / (1 - p + q))
        news[b], some = news[b] + 1 if news[b] % MEMORY else 0, some | free[b]
    news[a] = 1 if free[a] else MEMORY + 1
    return some - free[a]


@jit
def whittle_radio(chances: Array, table: Array, horizon: int, runs: int, rng: Rng) -> Array:
    """``table[news, channel]`` is the Whittle index."""
    K, regret, scores = len(chances), np.zeros(runs), np.zeros(len(chances))
    for run in range(runs):
        free, news = np.zeros(K, np.int64), np.zeros(K, np.int64)
        for t in range(horizon):
            for a in range(K):
                scores[a] = table[news[a], a]
            regret[run] += _listen(chances, free, news, first_best(scores), t, rng)
    return regret


@jit
def optimistic_radio(
    chances: Array, table: Array, p: Array, q: Array, horizon: int, runs: int, rng: Rng
) -> Array:
    """``table[news, candidate]`` is the Whittle index of the candidate (p, q)."""
    K, M, regret, scores = len(chances), len(p), np.zeros(runs), np.zeros(len(chances))
    for run in range(runs):
        free, news, floors = np.zeros(K, np.int64), np.zeros(K, np.int64), np.full(K, -1.0)
        fits, beliefs = np.zeros((K, M)), np.zeros((K, M)) + q / (1 - p + q)
        for t in range(horizon):
            for a in range(K):
                scores[a] = -np.inf
                for m in range(M):
                    if fits[a, m] >= floors[a] and table[news[a], m] > scores[a]:
                        scores[a] = table[news[a], m]
            a = fair_best(scores, rng)
            regret[run] += _listen(chances, free, news, a, t, rng)
            for m in range(M):
                fits[a, m] += np.log(beliefs[a, m] if free[a] else 1 - beliefs[a, m])
            floors[a], beliefs[a] = fits[a].max() - np.log(M / 0.05), free[a]
            for b in range(K):
                for m in range(M):
                    beliefs[b, m] = beliefs[b, m] * (p[m] - q[m]) + q[m]
    return regret
