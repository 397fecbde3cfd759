"""Contextual linear bandits: each arm comes with features, and its mean is linear in them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from banditlib.bandits.protocol import Bandit, Policy, Round
from banditlib.bandits.simulation import hastened, simulate
from banditlib.choosing import argmax
from banditlib.formulas import Number
from banditlib.shortcuts.linear import Fitting
from banditlib.shortcuts.structures.matrices import absorb, add, square
from banditlib.support import settings, validation
from banditlib.support.built_in import Promises, built_in
from banditlib.support.validation import COUNT, NON_NEGATIVE, RISK, domain


class LinearBandit(Bandit):
    """In context c, arm a pays 1 with probability ``features[c, a] @ theta``, and otherwise 0.

    Each round's context is uniformly random, and the policy sees ``features[c]`` as
    ``now.context``. No feature vector may be longer than 1.
    """

    reward_range = (0.0, 1.0)

    def __init__(self, features: ArrayLike, theta: ArrayLike) -> None:
        self.features = validation.array("features", features, ndim=(3,))
        self.theta = validation.array("theta", theta)
        if len(self.theta) != (d := self.features.shape[2]):
            raise ValueError(f"theta must have {d} entries, one a feature, got {len(self.theta)}.")
        if (longest := np.linalg.norm(self.features, axis=2).max()) > 1 + 1e-12:
            raise ValueError(
                f"features must be no longer than 1, but one has length {longest:.6g}. "
                "Divide them by that, and multiply theta by it."
            )
        means = np.round(self.features @ self.theta, 14)
        self.means = validation.array("features @ theta", means, ndim=(2,), low=0, high=1)
        self.gaps = validation.frozen(self.means.max(axis=1, keepdims=True) - self.means)
        self.arms, self.c = self.means.shape[1], 0

    def context(self, t: int, rng: Generator) -> np.ndarray:
        self.c = int(rng.integers(len(self.features)))
        return self.features[self.c]

    def mean(self, arm: int, t: int) -> float:
        return self.means[self.c, arm]

    def pull(self, arm: int, t: int, rng: Generator) -> float:
        return 1.0 if rng.random() < self.mean(arm, t) else 0.0

    def gap(self, arm: int, t: int) -> float:
        return self.gaps[self.c, arm]

    def gap_range(self) -> tuple[float, float]:
        return 0.0, float(self.gaps.max())


@domain(log_det=NON_NEGATIVE, delta=RISK, norm=NON_NEGATIVE)
def ellipsoid_radius(log_det: Number, delta: float, norm: float) -> Number:
    """β = B + ½ √(2 ln(1/δ) + ln det V), where B bounds the length of θ."""
    return norm + np.sqrt(log_det - 2 * np.log(delta)) / 2


class _Shared(Fitting):
    """For ``LinUCB``."""

    shared = True

    def radius(self) -> float:
        policy = self.policy
        return policy.bonus_scale * ellipsoid_radius(self.log_det, policy.delta, policy.norm)


@built_in(_Shared, norm=settings.positive, delta=settings.risk, bonus_scale=settings.non_negative)
class LinUCB(Policy):
    """Pull the arm whose features x have the largest x·θ̂ + β √(xᵀ V⁻¹ x).

    ``now.context`` must be an array with one row of features for each arm. ``norm`` is B, a bound
    on the length of θ. A ``bonus_scale`` below 1 is outside the theorem.
    """

    norm: float
    delta: float = 0.05
    bonus_scale: float = 1.0
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.scores = np.zeros(arms)

    def choose(self, now: Round) -> int:
        validation.features(now.context, len(self.scores), now.t)
        self.features = now.context  # one row for each arm
        if now.t == 1:
            d = self.features.shape[1]
            self.V, self.total = np.eye(d), np.zeros(d)
        inverse, log_det = np.linalg.inv(self.V), np.linalg.slogdet(self.V)[1]
        estimate = inverse @ self.total
        beta = self.bonus_scale * ellipsoid_radius(log_det, self.delta, self.norm)
        for a, x in enumerate(self.features):
            self.scores[a] = x @ estimate + beta * np.sqrt(x @ inverse @ x)
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        x = self.features[arm]
        self.total += self.rescale(reward) * x
        self.V += np.outer(x, x)


@built_in(Fitting, alpha=settings.non_negative)
class DisjointLinUCB(Policy):
    """Fit a separate θ̂ to each arm, and pull the largest x·θ̂ + α √(xᵀ V⁻¹ x).

    ``now.context`` must be an array with one row of features for each arm. With α = 0 this is
    greedy. No theorem covers a constant α.
    """

    alpha: float = 1.0
    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        self.scores = np.zeros(arms)

    def choose(self, now: Round) -> int:
        validation.features(now.context, len(self.scores), now.t)
        self.features = now.context  # one row for each arm
        if now.t == 1:
            arms, d = self.features.shape
            self.inverse = np.zeros((arms, d, d)) + np.eye(d)  # each arm's V⁻¹
            self.total = np.zeros((arms, d))
        for a, x in enumerate(self.features):
            u = self.inverse[a] @ x
            self.scores[a] = u @ self.total[a] + self.alpha * np.sqrt(u @ x)
        return argmax(self.scores, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        x, total, inverse = self.features[arm], self.total[arm], self.inverse[arm]
        u = inverse @ x
        total += self.rescale(reward) * x
        inverse -= np.outer(u, u / (1 + u @ x))  # V gains x xᵀ


@dataclass(frozen=True, eq=False)
class LinearResult:
    """Every round of every run. Each array has shape (runs, horizon)."""

    policy: LinUCB
    #: Pseudo-regret so far, against the best arm of each context.
    curve: np.ndarray = field(repr=False)
    #: √(xᵀ V⁻¹ x) for the pulled arm, before the pull.
    widths: np.ndarray = field(repr=False)
    #: ln det V, after the pull.
    log_dets: np.ndarray = field(repr=False)
    #: The distance from θ̂ to θ in the norm of V, after the pull.
    errors: np.ndarray = field(repr=False)

    @property
    def checkpoints(self) -> np.ndarray:
        """(horizon,) every round."""
        return np.arange(1, self.curve.shape[1] + 1)

    @property
    def regret(self) -> np.ndarray:
        """(runs,) regret at the horizon."""
        return self.curve[:, -1]


class _Watched(Policy):
    """Plays as ``policy`` does, and works out in each round what the proofs are about."""

    def __init__(self, policy: Policy, theta: np.ndarray, horizon: int) -> None:
        self.policy, self.theta, self._notes_shape = policy, theta, (3, horizon)

    def start(self, arms: int, horizon: int) -> None:
        self.policy.start(arms, horizon)
        d = len(self.theta)
        self.log, self.log_det = np.zeros(self._notes_shape), 0.0
        self.inverse, self.x, self.spare = np.eye(d), np.zeros(d), np.zeros(d)
        self.miss = -self.theta  # V (θ̂ − θ)

    def choose(self, now: Round) -> int:
        arm = self.policy.choose(now)
        self.t, self.x = now.t, now.context[arm]
        return arm

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        squared = square(self.inverse, self.x, self.spare)
        absorb(self.inverse, self.spare, squared)
        self.log_det += np.log1p(squared)
        add(self.miss, reward - self.x @ self.theta, self.x)
        error = np.sqrt(square(self.inverse, self.miss, self.spare))
        for row, value in enumerate((np.sqrt(squared), self.log_det, error)):
            self.log[row, self.t - 1] = value

    def read_log(self) -> np.ndarray:
        return self.log

    _promises = Promises(notes=read_log)


def simulate_linear(
    bandit: LinearBandit, policy: LinUCB, horizon: int, runs: int = 1, seed: int = 0
) -> LinearResult:
    """``simulate``, keeping for every round the quantities in the proofs about LinUCB."""
    validation.instance("bandit", bandit, LinearBandit, "LinearBandit(features, theta)")
    validation.instance("policy", policy, Policy, "LinUCB(norm=1)")
    horizon, runs = validation.whole("horizon", horizon), validation.whole("runs", runs)
    request = f"runs={runs:,} of horizon={horizon:,}"
    validation.fits_in_memory(32.0 * (runs + 3) * horizon, request, "Use fewer runs or rounds.")
    if (length := np.linalg.norm(bandit.theta)) > getattr(policy, "norm", np.inf) * (1 + 1e-12):
        raise ValueError(f"norm={policy.norm} must be at least the length of theta, {length:.6g}.")
    watched = _Watched(hastened(policy, horizon), bandit.theta, horizon)
    result = simulate(bandit, watched, horizon, runs, seed, checkpoints=horizon)
    return LinearResult(policy, result.curve, *result.notes.swapaxes(0, 1))


@domain(dimension=COUNT, horizon=NON_NEGATIVE, delta=RISK, norm=NON_NEGATIVE)
def linucb_regret(dimension: int, horizon: Number, delta: float, norm: float) -> Number:
    """2β √(2TD), where D = d ln(1 + T/d) bounds ln det V, and β is the radius at D."""
    most = dimension * np.log1p(horizon / dimension)
    return 2 * ellipsoid_radius(most, delta, norm) * np.sqrt(2 * horizon * most)
