"""Results do not depend on who computes them."""

import math
import os

import joblib
import numpy as np
import pytest
from distributed import Client
from scipy import stats

import banditlib as bl

COINS = bl.BernoulliBandit([0.6, 0.5, 0.3])
TAPES = bl.TapeBandit(np.random.default_rng(0).random((150, 3, 400)))  # big enough to be mapped


def everything(n_jobs):
    """The raw bytes of a range of results, readers' rules included."""
    weight, lookup = 0.7, {"bonus": math.sqrt}
    cases = [
        (COINS, bl.AlphaUCB(3)),
        (COINS, bl.KLUCB()),
        (COINS, bl.IndexPolicy(lambda mean, n, t, T: mean + weight / math.sqrt(n))),
        (COINS, bl.IndexPolicy(lambda mean, n, t, T: mean + weight / lookup["bonus"](n))),
        (bl.PriorBandit(3), bl.Thompson()),
        (TAPES, bl.UCB1()),
        (bl.DistributionBandit([stats.uniform(), stats.expon()]), bl.Greedy()),
    ]
    arrays = []
    for bandit, policy in cases:
        result = bl.simulate(bandit, policy, 100, 133, seed=4, history=True, n_jobs=n_jobs)
        arrays += [result.curve, result.pulls, result.actions, result.rewards]
    for agent, history in (bl.UCBVI(), False), (bl.PosteriorSampling(), True):
        result = bl.simulate_episodes(
            bl.river_swim(3, 4), agent, 50, 5, history=history, n_jobs=n_jobs
        )
        arrays += [result.curve, result.visits]
    return [array.tobytes() for array in [*arrays, result.history.Q]]


@pytest.fixture(scope="module")
def alone():
    return everything(1)


@pytest.fixture
def cluster():
    """Two worker processes on this computer."""
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, **options) as client:
        yield client


@pytest.mark.parametrize(
    ("backend", "n_jobs"), [("threading", 5), ("loky", None), ("multiprocessing", 2)]
)
def test_any_workers_give_the_same_bits(alone, backend, n_jobs):
    with joblib.parallel_config(backend=backend):
        assert everything(n_jobs) == alone


def test_a_rule_that_cannot_compile_starts_no_worker_that_would_fail(monkeypatch):
    monkeypatch.setattr("banditlib.compiling.playing.play_compiled", pytest.fail)
    lookup = {"bonus": math.sqrt}
    rule = bl.IndexPolicy(lambda mean, n, t, T: mean + 1 / lookup["bonus"](n))
    assert bl.simulate(COINS, rule, 2_000).pulls.sum() == 2_000


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
@pytest.mark.parametrize(("n_jobs", "here"), [(None, False), (1, True)])
def test_naming_a_backend_is_enough_to_use_it(n_jobs, here):
    class Where(bl.Bandit):
        arms = 1
        mean = pull = lambda self, *_: os.getpid()

    with joblib.parallel_config(backend="loky", n_jobs=n_jobs):
        paid = bl.simulate(Where(), bl.Greedy(), 1, runs=4).totals
    assert (paid == os.getpid()).all() == here


def test_a_dask_cluster_gives_the_same_bits(alone, cluster):
    with joblib.parallel_config(backend="dask"):
        assert everything(None) == alone


def test_a_worker_may_die_in_mid_run(cluster, tmp_path):
    here, grave = os.getpid(), tmp_path / "a worker died"

    def rule(mean, pulls, t, horizon):
        if t == 40 and os.getpid() != here and not grave.exists():
            grave.touch()
            os._exit(1)
        return mean + 1 / pulls

    expected = bl.simulate(COINS, bl.IndexPolicy(rule), 80, 300)
    with joblib.parallel_config(backend="dask"):
        survived = bl.simulate(COINS, bl.IndexPolicy(rule), 80, 300)
    assert grave.exists() and survived.curve.tobytes() == expected.curve.tobytes()


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ValueError, match="NaN"):
        bl.simulate(COINS, bl.IndexPolicy(lambda *_: math.nan), 10, 200, n_jobs=2)
