"""How good can it get? Divergences, and two policies that meet the lower bounds."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditlib.bandits.averages import Arm, IndexPolicy
from banditlib.bandits.protocol import Round
from banditlib.formulas import Number
from banditlib.shortcuts import ceilings, indices
from banditlib.support.built_in import built_in
from banditlib.support.validation import NON_NEGATIVE, UNIT, domain


@domain(p=UNIT, q=UNIT)
def kl(p: Number, q: Number) -> Number:
    """p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)): the divergence between two coins, to 14 digits."""
    return _kl_term(p, q, p - q) + _kl_term(1 - p, 1 - q, q - p)


def _kl_term(a: Number, b: Number, difference: Number) -> Number:
    """a ln(a/b) − (a − b). It is never negative, so the two terms of ``kl`` cannot cancel.

    For a near b its own two parts would, so there it is summed from the series
    ln(a/b) = 2 (v + v³/3 + v⁵/5 + ...), where v = (a − b)/(a + b).
    """
    with np.errstate(all="ignore"):
        v = difference / (a + b)
        near = difference * v + 2 * a * v**3 * np.polyval(1 / np.arange(33, 1, -2), v * v)
        log_ratio = np.where(np.isinf(a / b), np.log(a) - np.log(b), np.log(a / b))
        far = np.where(a > 0, a * log_ratio, 0) - difference
    return np.where(abs(v) < 1 / 3, near, far)


@domain(means=UNIT.listed)
def lai_robbins(means: ArrayLike) -> float:
    """Σ Δ / kl(μ, μ*) over the worse arms: the least possible growth of regret per unit of ln T."""
    mu = np.asarray(means)
    worse = mu[mu < mu.max()]
    return float(np.sum((mu.max() - worse) / kl(worse, mu.max())))


@domain(p=UNIT.single, u=NON_NEGATIVE.single)
def kl_upper(p: float, u: float) -> float:
    """The largest q in [p, 1] with kl(p, q) ≤ u, to 14 digits, by Halley's method."""
    if p >= 1 or u <= 0:
        return min(p, 1.0)
    if p <= 1e-20 * u:  # as good as 0, and kl(0, q) = −ln(1 − q)
        return -math.expm1(-u)
    # Each of these is above the answer, and the least of them is close to it.
    variance = p * (1 - p) if p > 0.5 else 0.25  # the largest of any coin between p and 1
    q = p + min(math.sqrt(2 * variance * u), u + math.sqrt(u) * math.sqrt(u + 2 * p))
    if 1 - q < q - p:
        q = min(q, 1 - (1 - p) * math.exp((p * math.log(p) - u) / (1 - p)))
    for _ in range(20):
        if not p < q < 1:  # the answer is within rounding of an end
            break
        d = q - p  # written in terms of d, kl(p, q) keeps its digits when q is near p
        excess = (1 - p) * math.log1p(d / (1 - q)) - p * math.log1p(d / p) - u
        newton = excess / d * (1 - q)  # Newton's step, as a fraction of q
        step = q * newton / (1 - newton * (p / d + q / (1 - q)) / 2)
        q -= step
        if abs(step) <= max(1e-5 * min(d, 1 - q), 2e-16 * q):  # the next would be lost in rounding
            break
    return min(max(q, p), 1.0)


@built_in(indices.Steady)
class MOSS(IndexPolicy):
    """Pull the arm with the largest mean + √(max(0, ln(T / (Kn))) / n)."""

    reward_range: tuple[float, float] = (0, 1)

    def index(self, arm: Arm, now: Round) -> float:
        fair_share = now.horizon / self.arms
        if arm.pulls >= fair_share:
            return arm.mean
        return arm.mean + np.sqrt(np.log(fair_share / arm.pulls) / arm.pulls)


@built_in(ceilings.Capped)
class KLUCB(IndexPolicy):
    """Pull the arm with the largest q such that n kl(mean, q) ≤ ln t."""

    reward_range: tuple[float, float] = (0, 1)

    def index(self, arm: Arm, now: Round) -> float:
        return kl_upper(arm.mean, np.log(now.t) / arm.pulls)
