"""Cognitive radio: channels that change unseen, a radio that knows them, and one that learns."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from banditlib.bandits.protocol import Bandit, Policy, Round
from banditlib.choosing import argmax
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.matrices import add, largest, overwrite
from banditlib.support import settings, validation
from banditlib.support.built_in import built_in
from banditlib.topics.markovian import channel, free_share, whittle

Pairs = tuple[tuple[float, float], ...]

MEMORY = 20  # the rounds for which a radio's index takes account of a piece of news
MOST_PAIRS = 2_500


def grid() -> Pairs:
    """A hundred channels (p, q), with each chance one of 0.05, 0.15, ..., 0.95."""
    return tuple((p / 20, q / 20) for p in range(1, 20, 2) for q in range(1, 20, 2))


def _pairs(name: str, value: Any) -> Pairs:
    table = validation.array(name, value, ndim=(2,), low=0, high=1)
    if table.shape[1] != 2 or len(table) > MOST_PAIRS:
        raise ValueError(
            f"{name} must list at most {MOST_PAIRS:,} pairs (p, q), such as "
            f"[(0.9, 0.1), (0.6, 0.5)], got shape {table.shape}."
        )
    return tuple((p, q) for p, q in table.tolist())


def _open_minded(name: str, value: Any) -> Pairs:
    pairs = _pairs(name, value)
    if not all(1e-9 <= chance <= 1 - 1e-9 for pair in pairs for chance in pair):
        raise ValueError(f"{name} must call nothing impossible. Put 0.001 for 0, and 0.999 for 1.")
    return pairs


def _discount(name: str, value: Any) -> float:
    return validation.discount(value)


class Channels(Bandit):
    """Radio channels, one for each pair (p, q). A channel pays 1 if it is free, and 0 if busy.

    Tried or not, it is free with chance p after a free round, and q after a busy one. ``shares``
    holds each channel's long-run share of free rounds, which is also its chance in round 1.
    Regret counts the rounds in which the channel tried was busy, and another was free.
    """

    reward_range = (0.0, 1.0)

    def __init__(self, channels: ArrayLike) -> None:
        self.chances = validation.frozen(np.array(_pairs("channels", channels)))
        self.shares = validation.frozen(np.array([free_share(p, q) for p, q in self.chances]))
        self.arms = len(self.chances)
        self.free, self.best = np.zeros(self.arms), 0.0

    def __repr__(self) -> str:
        return f"Channels({self.chances.tolist()})"

    def context(self, t: int, rng: Generator) -> None:
        self.best = 0.0
        for a in range(self.arms):
            chance = self.shares[a] if t == 1 else self.chances[a, 0 if self.free[a] else 1]
            self.free[a] = 1.0 if rng.random() < chance else 0.0
            self.best = max(self.best, self.free[a])

    def mean(self, arm: int, t: int) -> float:
        return self.free[arm]

    def gap(self, arm: int, t: int) -> float:
        return self.best - self.free[arm]

    def pull(self, arm: int, t: int, rng: Generator) -> float:
        return self.free[arm]


@lru_cache(maxsize=8)
def whittle_table(channels: Pairs, discount: float) -> np.ndarray:
    """[news, channel]: Whittle indices, with the news numbered as ``markovian.channel`` does."""
    arms = [channel(p, MEMORY, clearing=q) for p, q in channels]
    return validation.frozen(np.stack([whittle(arm, discount) for arm in arms], axis=1))


class Radio(Policy):
    """Keeps the latest ``news`` of each channel. A subclass writes ``index``, from that news.

    A reward in the upper half of ``reward_range`` means that the channel was free.
    """

    def start(self, arms: int, horizon: int) -> None:
        self.news, self.scores = np.zeros(arms, dtype=np.int64), np.zeros(arms)

    def index(self, a: int) -> float:
        raise NotImplementedError(f"{type(self).__name__} has no index method. Write one.")

    def choose(self, now: Round) -> int:
        for a in range(len(self.news)):
            self.scores[a] = self.index(a)
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        free = self.rescale(reward) > 0.5
        for a in range(len(self.news)):
            self.news[a] = self.news[a] + 1 if self.news[a] % MEMORY else 0
        self.news[arm] = 1 if free else MEMORY + 1


def _one_pair_each(radio: "WhittleRadio", arms: int, horizon: int) -> None:
    if len(radio.channels) != arms:
        raise ValueError(
            f"channels has {len(radio.channels)} pairs, for {arms} arms. Give one for each arm."
        )


@built_in(before_start=_one_pair_each, channels=_pairs, discount=_discount)
class WhittleRadio(Radio):
    """Knows each channel's (p, q), and tries the channel with the largest Whittle index."""

    channels: tuple
    discount: float = 0.9
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.whittle = whittle_table(self.channels, self.discount)

    def index(self, a: int) -> float:
        return self.whittle[self.news[a], a]


class _Remembering(Shortcut):
    """A channel's index for each piece of news stands until its plausible candidates change. And a
    channel that is tried twice running needs one of just four rows of logarithms."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.indices = np.full((arms, len(self.policy.whittle)), np.nan)
        self.plausible = np.ones(self.policy.fits.shape, dtype=bool)
        p, q = self.policy.p, self.policy.q
        self.logs = np.log([[1 - belief, belief] for belief in (q, p - q + q)])  # [was, is free]

    def choose(self, now: Round) -> int:
        for a, news in enumerate(self.policy.news):
            if np.isnan(self.indices[a, news]):
                self.indices[a, news] = largest(self.policy.whittle[news], self.plausible[a])
            self.policy.scores[a] = self.indices[a, news]
        return argmax(self.policy.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        policy, news = self.policy, self.policy.news[arm]
        if news % MEMORY == 1:
            Radio.observe(policy, arm, reward)
            free = int(policy.news[arm] == 1)
            add(policy.fits[arm], 1.0, self.logs[int(news == 1), free])
            policy.move_on(arm, free)
        else:
            policy.observe(arm, reward)
        if overwrite(self.plausible[arm], policy.plausible(arm)):
            self.indices[arm] = np.nan


@built_in(
    _Remembering,
    delta=settings.risk,
    candidates=settings.optional(_open_minded),
    discount=_discount,
)
class OptimisticRadio(Radio):
    """Gives each channel the largest Whittle index of any candidate (p, q) that is plausible.

    A candidate is plausible if its log-likelihood is within ln(M/δ) of the best of all M. By
    default the candidates are a grid of 100, with each chance one of 0.05, 0.15, ..., 0.95.
    """

    delta: float = 0.05
    candidates: tuple | None = None
    discount: float = 0.9
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        pairs = self.candidates or grid()
        self.whittle = whittle_table(pairs, self.discount)  # [news, candidate]
        self.p, self.q = np.array([p for p, _ in pairs]), np.array([q for _, q in pairs])
        self.allowance = np.log(len(pairs) / self.delta)
        # For each channel and candidate: the chance that it is free now, and the log-likelihood.
        self.beliefs = np.array([[free_share(p, q) for p, q in pairs]] * arms)
        self.fits = np.zeros(self.beliefs.shape)

    def plausible(self, a: int) -> np.ndarray:
        return self.fits[a] >= self.fits[a].max() - self.allowance

    def index(self, a: int) -> float:
        return self.whittle[self.news[a]][self.plausible(a)].max()

    def observe(self, arm: int, reward: float) -> None:
        super().observe(arm, reward)
        free = self.rescale(reward) > 0.5
        fits, beliefs = self.fits[arm], self.beliefs[arm]
        fits += np.log(beliefs if free else 1 - beliefs)
        self.move_on(arm, free)

    def move_on(self, arm: int, free: int) -> None:
        """Turn the beliefs about this round into beliefs about the next."""
        beliefs = self.beliefs
        beliefs[arm] = 1.0 if free else 0.0
        beliefs *= self.p - self.q  # each belief b becomes b p + (1 − b) q
        beliefs += self.q
