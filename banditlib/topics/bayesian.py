"""The Bayesian view: a prior on the means, Thompson sampling, and the exact optimum."""

from functools import lru_cache

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from banditlib.bandits.averages import Arm, AveragingPolicy, IndexPolicy
from banditlib.bandits.environments import BernoulliBandit
from banditlib.bandits.protocol import Round
from banditlib.choosing import draw_lots
from banditlib.support import validation
from banditlib.support.built_in import built_in
from banditlib.support.runs import Runs, play_all
from banditlib.support.validation import AT_LEAST_ONE, COUNT, NON_NEGATIVE, domain

LONGEST = 200  # the optimum's table has about T⁴/24 entries


def _beta_prior(name: str, prior: ArrayLike) -> tuple[float, float]:
    values = validation.array(name, prior, low=0.05, high=1e9).tolist()
    if len(values) != 2:
        raise ValueError(f"{name} must be the two numbers of a Beta law, as (1, 1), got {values}.")
    return values[0], values[1]


class PriorBandit(BernoulliBandit):
    """Bernoulli arms whose means are drawn afresh for each run, from a Beta ``prior``.

    A run's regret is against its own best arm, so the mean over runs is the Bayesian regret.
    ``means`` and ``gaps`` describe only the prior's average; see ``drawn_means``.
    """

    def __init__(self, arms: int, prior: ArrayLike = (1, 1)) -> None:
        self.prior = _beta_prior("prior", prior)
        average = self.prior[0] / sum(self.prior)
        super().__init__(np.full(validation.whole("arms", arms, most=10**6), average))

    def __repr__(self) -> str:
        return f"PriorBandit({self.arms}, prior={self.prior})"

    def start(self, horizon: int, rng: Generator) -> None:
        self.means = np.array([rng.beta(self.prior[0], self.prior[1]) for _ in range(self.arms)])
        self.gaps = self.means.max() - self.means

    def gap_range(self) -> tuple[float, float]:
        return 0.0, 1.0

    def drawn_means(self, runs: int, seed: int = 0) -> np.ndarray:
        """(runs, arms) the means that ``simulate`` uses with this seed."""
        runs = validation.whole("runs", runs)
        validation.fits_in_memory(8.0 * runs * self.arms, f"runs={runs:,}", "Use fewer runs.")
        return play_all(_Draws(self), runs, seed, None, None, usually=True)[0]


class _Draws(Runs):
    """Runs that end as soon as the bandit has been started."""

    def __init__(self, bandit: PriorBandit) -> None:
        self.tables = {"drawn": ((bandit.arms,), np.float64)}
        super().__init__({"bandit": bandit}, steps=1, streams=2)

    def begin(self) -> None:
        self.bandit.start(1, self.streams[1])
        self.keep(self.drawn[self.row], self.bandit.means)


@built_in(prior=_beta_prior)
class Thompson(IndexPolicy):
    """Draw a mean for each arm from its posterior, and pull the largest draw.

    The prior is Beta(1, 1) unless given. A reward between 0 and 1 counts as that fraction of a
    success; the theorem is for Bernoulli arms.
    """

    prior: tuple[float, float] = (1, 1)
    reward_range: tuple[float, float] = (0, 1)
    initial = 0  # no first pulls are forced

    def index(self, arm: Arm, now: Round) -> float:
        a, b = self.prior
        wins = arm.mean * arm.pulls
        return now.rng.beta(a + wins, b + (arm.pulls - wins))


def _two_arms(policy: "BayesOptimal", arms: int, horizon: int) -> None:
    if arms != 2:
        raise ValueError(f"BayesOptimal needs a bandit with 2 arms, got {arms}. Try Thompson.")


@built_in(before_start=_two_arms)
class BayesOptimal(AveragingPolicy):
    """The policy with the least Bayesian regret on two Bernoulli arms with uniform priors.

    It looks its choice up in a table made by ``solve``, so the horizon can be at most 200.
    """

    reward_range: tuple[float, float] = (0, 1)

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        _, self.leads, self.starts = solve(horizon)
        self.wins = np.zeros(2, dtype=np.int64)

    def choose(self, now: Round) -> int:
        n1, n2 = self.pulls[0], self.pulls[1]
        lead = self.leads[self.starts[n1, n2] + self.wins[0] * (n2 + 1) + self.wins[1]]
        return 0 if lead > 0 else 1 if lead < 0 else draw_lots(2, now.rng)

    def observe(self, arm: int, reward: float) -> None:
        self.wins[arm] = round(self.totals[arm] + self.rescale(reward))
        super().observe(arm, reward)


def solve(horizon: int) -> tuple[float, np.ndarray, np.ndarray]:
    """The largest expected total reward, and for each record, the sign of arm 1's advantage.

    The signs for counts (n1, n2) are a table [wins1, wins2], flattened, from ``starts[n1, n2]``.
    """
    return _solve(validation.whole("horizon", horizon, most=LONGEST))


@lru_cache(maxsize=4)
def _solve(T: int) -> tuple[float, np.ndarray, np.ndarray]:
    leads, starts, size = [], np.zeros((T, T), dtype=np.int64), 0
    later = [np.zeros((n1 + 1, T - n1 + 1)) for n1 in range(T + 1)]  # later[n1][wins1, wins2]
    for played in reversed(range(T)):
        values = []
        for n1, n2 in zip(range(played + 1), range(played, -1, -1), strict=True):
            p1 = (np.arange(n1 + 1)[:, None] + 1) / (n1 + 2)  # the posterior means
            p2 = (np.arange(n2 + 1) + 1) / (n2 + 2)
            first = p1 * (1 + later[n1 + 1][1:]) + (1 - p1) * later[n1 + 1][:-1]
            second = p2 * (1 + later[n1][:, 1:]) + (1 - p2) * later[n1][:, :-1]
            values.append(np.maximum(first, second))
            leads.append(np.sign(np.round(first - second, 11)).astype(np.int8).ravel())
            starts[n1, n2], size = size, size + first.size
        later = values
    signs = np.concatenate(leads)
    signs.flags.writeable = starts.flags.writeable = False  # every caller gets the same tables
    return float(later[0][0, 0]), signs, starts


@domain(arms=COUNT, horizon=AT_LEAST_ONE)
def thompson_regret(arms: int, horizon: int) -> float:
    """K + √(32 K T ln T) + 4/T: the bound on Thompson sampling's Bayesian regret."""
    return arms + np.sqrt(32 * arms * horizon * np.log(horizon)) + 4 / horizon


@domain(arms=COUNT, horizon=NON_NEGATIVE)
def thompson_information(arms: int, horizon: int) -> float:
    """√((K − 1) T ln K / 2): the sharper bound on that regret, from the information ratio."""
    return np.sqrt((arms - 1) * horizon * np.log(arms) / 2)
