"""The bandit protocol: what a policy and a bandit must do. One run of a simulation is::

    bandit.start(horizon, rng)
    policy.start(bandit.arms, horizon)
    for t in range(1, horizon + 1):
        now = Round(t, horizon, rng, bandit.context(t, rng))
        arm = policy.choose(now)
        reward = bandit.pull(arm, t, rng)
        policy.observe(arm, reward)

The built-in policies and bandits follow it just as a reader's own do.
"""

from typing import Any, NamedTuple

import numpy as np

from banditlib.compiling import compiled_as
from banditlib.support.players import missing


class Round(NamedTuple):
    """What a policy is told when it must choose. To step one by hand, call its ``start``, and then
    ``policy.choose(bl.Round(t, horizon, np.random.default_rng(0)))``."""

    #: The current round, counted from 1.
    t: int
    #: The number of rounds in the game.
    horizon: int
    #: The policy's own dice: a NumPy ``Generator`` that depends only on the seed and the run.
    rng: np.random.Generator
    #: What the bandit shows before the choice; usually None.
    context: Any = None


class Policy:
    """The base of all policies. Write the three methods, and keep any state on ``self``.

    Each run of a simulation starts from its own deep copy of the policy.
    """

    #: The interval (low, high) that rewards must lie in, or None if any will do. ``observe`` is
    #: given the reward as it was paid; ``self.rescale(reward)`` moves it to [0, 1].
    reward_range: tuple[float, float] | None = None

    def start(self, arms: int, horizon: int) -> None:
        """Get ready for a game of ``horizon`` rounds on this many ``arms``."""
        raise missing(self, "start")

    def choose(self, now: Round) -> int:
        """The arm to pull, counted from 0."""
        raise missing(self, "choose")

    def observe(self, arm: int, reward: float) -> None:
        """Learn that ``arm`` has paid ``reward``."""
        raise missing(self, "observe")

    def rescale(self, reward: float) -> float:
        """``reward`` moved from ``reward_range`` to [0, 1]; as it is, if there is no range."""
        return _rescale(self, reward, self.reward_range)


class Bandit:
    """The base of all bandits. Set ``arms``, and write ``mean`` and ``pull``.

    A subclass of a built-in bandit that changes either of those must write both.
    Each run starts from its own deep copy. Take all randomness from the ``rng`` that is passed.
    """

    #: The number of arms, K.
    arms: int
    #: The interval (low, high) that holds every reward, or None if it is not known.
    reward_range: tuple[float, float] | None = None
    #: The number of the run that this copy is playing, from 0.
    run = 0

    def start(self, horizon: int, rng: np.random.Generator) -> None:
        """Optional: get ready for a game of ``horizon`` rounds."""

    def context(self, t: int, rng: np.random.Generator) -> Any:
        """Optional: begin round t. A copy of what this returns is the policy's ``now.context``."""

    def mean(self, arm: int, t: int) -> float:
        """The expected reward of ``arm`` in round t. It measures regret; no policy sees it."""
        raise missing(self, "mean")

    def pull(self, arm: int, t: int, rng: np.random.Generator) -> float:
        """Draw the reward of ``arm`` in round t. Each arm has an ``rng`` of its own, its tape."""
        raise missing(self, "pull")

    def gap(self, arm: int, t: int) -> float:
        """What pulling ``arm`` adds to the regret: the round's best mean, minus its own."""
        best = mine = as_float(self, "mean", self.mean(arm, t))
        for rival in range(self.arms):
            mean = as_float(self, "mean", self.mean(rival, t))
            if not mean <= best and best == best:  # a NaN is kept, so that it is reported
                best = mean
        return best - mine

    def gap_range(self) -> tuple[float, float]:
        """The least and the most that one round can add to the regret."""
        low, high = self.reward_range or (-np.inf, np.inf)
        return 0.0, high - low

    def check(self, horizon: int, runs: int) -> None:
        """Refuse a simulation that this bandit cannot supply."""


@compiled_as("as_float")
def as_float(bandit: Bandit, method: str, value: Any) -> float:
    """What a bandit's ``method`` returned, which must be one number."""
    try:
        return float(value)
    except (TypeError, ValueError):
        raise TypeError(
            f"{type(bandit).__name__}.{method} returned {value!r}. Make it return one number."
        ) from None


def _rescale(policy: Policy, reward: float, ends: tuple[float, float] | None) -> float:
    if ends is None:
        if not -np.inf < reward < np.inf:
            _refuse_reward(policy, reward)
        return reward
    if ends == (0, 1) and 0 <= reward <= 1:
        return float(reward)
    low, high = ends
    if not low <= reward <= high:
        _refuse_reward(policy, reward)
    return (reward - low) / (high - low)


@compiled_as("stop")
def _refuse_reward(policy: Policy, reward: float) -> None:
    name = type(policy).__name__
    if policy.reward_range is None:
        raise ValueError(f"{name} was given the reward {reward}. Give it finite numbers only.")
    low, high = policy.reward_range
    raise ValueError(
        f"{name} assumes rewards in [{low:g}, {high:g}], but was given {reward}. "
        "Give it a reward_range=(low, high) that holds them all."
    )
