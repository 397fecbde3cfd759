"""Shortcuts for policies that pull their arms in passes."""

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.choosing import tying
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.turns import FEW, Shuffled


class Passes(Shortcut):
    """Goes round the ``active`` arms until one is left. It draws the order of whole passes at once,
    and brings the policy's counts and averages up to date only for a review.

    With more than ``FEW`` arms the order is not the listing's, but it is just as random.
    """

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns, self.order = Shuffled(arms), np.zeros(max(arms, 128), dtype=np.int32)
        self.active, self.place, self.dealt, self.passes = arms, 0, 0, 0
        self.next_review = 1

    def choose(self, now: Round) -> int:
        self.policy.t, self.policy.rng = now.t, now.rng
        if self.active == 1:
            return int(self.turns.queue[0])
        if self.place == self.dealt:
            passes = min(self.next_review - self.passes, len(self.order) // self.active)
            self.deal(passes, now.rng)
            self.place, self.dealt, self.passes = 0, passes * self.active, self.passes + passes
        return int(self.order[self.place])

    def deal(self, passes: int, rng: np.random.Generator) -> None:
        """Write the active arms in ``order`` so many times, each time at random."""
        for i in range(passes):
            self.turns.begin(self.active)
            for j in range(self.active):
                self.order[i * self.active + j] = self.turns.next(rng)

    def observe(self, arm: int, reward: float) -> None:
        policy, reward = self.policy, self.policy.rescale(reward)
        if self.active > 1:
            policy.totals[arm] += reward
            self.place += 1
            if self.place == self.dealt and self.passes == self.next_review:
                n, wait = self.passes, self.wait(self.passes)
                if not wait:
                    for a in self.turns.queue[: self.active]:
                        policy.pulls[a], policy.means[a] = n, policy.totals[a] / n
                    self.review(n)
                self.next_review = n + max(1, wait)

    def wait(self, n: int) -> int:
        """After n passes, how many more must come before an arm could be dropped."""
        raise NotImplementedError

    def review(self, n: int) -> None:
        """Leave the arms that go on at the front of the queue, and count them."""
        raise NotImplementedError


class Exploring(Passes):
    """For ``UniformExploration``."""

    def wait(self, n: int) -> int:
        return self.policy.N - n

    def review(self, n: int) -> None:
        following = Round(self.policy.t + 1, 0, self.policy.rng, None)
        self.turns.queue[0], self.active = self.policy.choose(following), 1


class Surviving(Passes):
    """For a ``Knockout``."""

    def review(self, n: int) -> None:
        self.knock_out(n)
        queue, kept = self.turns.queue, 0
        for i in range(self.active):
            queue[kept] = arm = queue[i]
            kept += self.policy.dropped[arm] == 0
        self.active = int(kept)

    def knock_out(self, n: int) -> None:
        self.policy.review(n)


class Halving(Surviving):
    """For ``SequentialHalving``. Among many arms it finds the median, and draws lots only there."""

    def wait(self, n: int) -> int:
        return self.policy.target - n

    def knock_out(self, n: int) -> None:
        policy, staying = self.policy, (self.active + 1) // 2
        if policy.arms <= FEW:
            policy.review(n)
            return
        self.deal(1, policy.rng)
        arms, badness = self.order[: self.active], np.empty(self.active)
        for i, a in enumerate(arms):
            badness[i] = -policy.means[a]
        edge = _nth(badness, staying)  # the best that must go
        for i, a in enumerate(arms):
            if tying(badness[i]) > edge:
                policy.drop(a)
        for i, a in enumerate(arms):
            if policy.active > staying and tying(edge) <= badness[i] and not policy.dropped[a]:
                policy.drop(a)
        policy.target += policy.budget // staying


def _nth(values: np.ndarray, n: int) -> float:
    """``sorted(values)[n]``, for values in random order. NumPy's ways are slow to compile."""
    low, high = -np.inf, np.inf
    for guess in values:
        if low < guess < high:
            below = 0
            for i in range(len(values)):
                below += values[i] < guess
            low, high = (guess, high) if below <= n else (low, guess)
    return low
