import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import banditlib as bl
from banditlib.compiling import playing
from banditlib.support.workers import Monitor

COINS = bl.BernoulliBandit([0.6, 0.4])
BANDITS = [
    COINS,
    bl.GaussianBandit([0.3, 0.0], sigma=[1, 2]),
    bl.DistributionBandit([stats.uniform(0, 1), stats.expon(), stats.bernoulli(0.3)]),
]
means = st.lists(st.floats(0, 1), min_size=1, max_size=6)
policies = st.sampled_from([bl.Greedy(), bl.UCB1(), bl.AlphaUCB(0.7), bl.EpsilonGreedy(0.2)])


@given(means, policies, st.integers(6, 400), st.integers(1, 70), st.integers(0, 2**70))
def test_results_agree_with_their_history(means, policy, horizon, runs, seed):
    bandit = bl.BernoulliBandit(means)
    result = bl.simulate(bandit, policy, horizon, runs, seed, history=True)
    by_round = np.cumsum(max(means) - np.array(means)[result.actions], axis=1)
    np.testing.assert_allclose(result.curve, by_round[:, result.checkpoints - 1], atol=1e-9)
    assert (np.diff(result.curve) >= 0).all()
    assert (result.pulls == result.counts[:, -1]).all()
    assert (result.totals.sum(axis=1) == result.rewards.sum(axis=1)).all()
    assert (result.curve == bl.simulate(bandit, policy, horizon, runs, seed).curve).all()


@given(means, policies, st.integers(6, 3_000), st.integers(1, 3))
def test_a_run_does_not_depend_on_its_company(means, policy, horizon, few):
    bandit = bl.BernoulliBandit(means)
    alone, among = (bl.simulate(bandit, policy, horizon, n, history=True) for n in (few, 40))
    assert (alone.actions == among.actions[:few]).all()


@pytest.mark.parametrize("bandit", BANDITS, ids=str)
def test_pauses_change_nothing(bandit, monkeypatch):
    before = bl.simulate(bandit, bl.Greedy(), 90, 70, history=True)
    sevens = [(done, min(done + 7, 6_300)) for done in range(0, 6_300, 7)]
    monkeypatch.setattr(Monitor, "stretches", lambda *_, first: sevens)
    after = bl.simulate(bandit, bl.Greedy(), 90, 70, history=True)
    assert (before.rewards == after.rewards).all() and (before.curve == after.curve).all()


@pytest.mark.parametrize("bandit", BANDITS, ids=str)
def test_every_policy_reads_the_same_tapes(bandit):
    tapes = bl.reward_tapes(bandit, 300, runs=3, seed=5)
    result = bl.simulate(bandit, bl.Greedy(), 300, runs=3, seed=5, history=True)
    for run, a in np.ndindex(3, bandit.arms):
        read = result.rewards[run, result.actions[run] == a]
        assert (read == tapes[run, a, : len(read)]).all()


@pytest.mark.parametrize(
    ("bandit", "law"),
    [
        (bl.GaussianBandit([2.0], sigma=3), stats.norm(2, 3)),
        (bl.GaussianBandit([0, 2], sigma=[0.1, 3]), stats.norm(2, 3)),
        (bl.DistributionBandit([stats.beta(2, 5)]), stats.beta(2, 5)),
        (bl.DistributionBandit([stats.Uniform(a=0, b=1), stats.Normal(mu=1)]), stats.norm(1)),
        (bl.DistributionBandit([2 * stats.Uniform(a=0, b=1) + 1]), stats.uniform(1, 2)),
    ],
)
def test_rewards_have_the_stated_law(bandit, law):
    rewards = bl.reward_tapes(bandit, 500, runs=100)[:, -1].ravel()
    assert stats.kstest(rewards, law.cdf).pvalue > 1e-6


@pytest.mark.parametrize("axis", ["seed", "run", "arm", "cell"])
def test_neighbouring_rewards_are_independent(axis):
    """Two fair coins agree half of the time. The false-alarm rate is 1e-6."""
    fair = bl.BernoulliBandit([0.5, 0.5])
    tapes = np.array([bl.reward_tapes(fair, 200, runs=200, seed=seed) for seed in (0, 1)])
    tapes = np.moveaxis(tapes, ["seed", "run", "arm", "cell"].index(axis), 0)
    agree = tapes[::2] == tapes[1::2]
    assert stats.binomtest(agree.sum(), agree.size).pvalue > 1e-6


def test_regret_is_pseudo_regret():
    result = bl.simulate(bl.TapeBandit(np.ones((2, 3)), [0.9, 0.6]), bl.Greedy(), 3, runs=50)
    np.testing.assert_allclose(result.regret, 0.3 * result.pulls[:, 1])
    assert set(result.pulls[:, 1]) == {1, 2}


def test_numpy_global_state_is_untouched():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    bl.simulate(BANDITS[2], bl.Greedy(), 50)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@pytest.mark.parametrize("kind", [list, tuple, np.array, lambda x: pd.Series(x, index=[7, 3])])
def test_any_sequence_will_do(kind):
    result = bl.simulate(bl.BernoulliBandit(kind([0.6, 0.4])), bl.UCB1(), 1e2, np.int32(3))
    assert (result.pulls == bl.simulate(COINS, bl.UCB1(), 100, 3).pulls).all()


def test_counts_become_rates():
    assert bl.BernoulliBandit.from_counts((1, 0, 3), [4, 9, 3]).means.tolist() == [0.25, 0, 1]


def test_checkpoints_are_sorted_and_end_at_the_horizon():
    result = bl.simulate(COINS, bl.UCB1(), 50, checkpoints=[20, 5, 20])
    assert result.checkpoints.tolist() == [5, 20, 50]


def test_new_parameters_compile_nothing():
    bl.simulate(COINS, bl.AlphaUCB(1), 10)
    before = set(playing._loaded)
    for alpha, means, runs in (3, [1, 0], 1), (np.float32(2.5), [0.1, 0.2, 0.3], 65):
        policy = bl.AlphaUCB(alpha, reward_range=(0, runs))
        bl.simulate(bl.BernoulliBandit(means), policy, 10 * runs, runs, history=runs > 1)
    assert set(playing._loaded) == before


def test_memory_does_not_grow_with_the_horizon():
    bl.simulate(COINS, bl.UCB1(), 10)
    tracemalloc.start()
    bl.simulate(COINS, bl.UCB1(), 5_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000  # a single byte a round would be ten times this


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    "call",
    [
        "bl.simulate(bl.BernoulliBandit([0.6, 0.4]), bl.UCB1(), 10**11, 64)",
        "bl.simulate(bl.BernoulliBandit([0.6, 0.4]), bl.UCB1(), 10**11, 64, n_jobs=2)",
        "bl.simulate(bl.BernoulliBandit([0.6, 0.4]), bl.UCB1(), 10**11, 64, compile=False)",
        "import joblib, time; joblib.parallel_config(backend='threading'); bl.simulate("
        "bl.BernoulliBandit([1]), bl.IndexPolicy(lambda *_: time.sleep(0.05) or 0), 9**9, 2)",
        "bl.simulate_episodes(bl.river_swim(), bl.UCBVI(), 10**10)",
    ],
)
def test_a_long_run_shows_progress_and_hears_ctrl_c(call, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{listen}; import banditlib as bl; {call}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child:
        try:
            assert b"%" in child.stderr.read(6)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]  # not hours later
        finally:
            child.kill()


def test_import_is_light():
    heavy = "{'matplotlib', 'ipywidgets', 'IPython', 'scipy', 'numba', 'joblib'}"
    code = f"import sys, banditlib; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_plain_path_needs_numpy_alone():
    code = """
import sys
sys.modules.update(dict.fromkeys("numba scipy joblib tqdm psutil matplotlib IPython".split()))
import banditlib as bl
print(bl.compare(bl.BernoulliBandit([0.6, 0.4]), [bl.UCB1(), bl.Thompson()], 50, runs=3))
print(bl.compare(bl.river_swim(2, 3), [bl.UCBVI()], 50, runs=3))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, encoding="utf-8")
    assert str(bl.compare(COINS, [bl.UCB1(), bl.Thompson()], 50, runs=3)) in printed
    assert str(bl.compare(bl.river_swim(2, 3), [bl.UCBVI()], 50, runs=3)) in printed


def test_regret_is_summed_without_drift():
    result = bl.simulate(bl.TapeBandit(np.eye(2, 10**6), [0.2, 0.3]), bl.Greedy(), 10**6)
    assert result.regret[0] == result.pulls[0, 0] * result.bandit.gaps[0]


def test_each_run_reads_its_own_tapes():
    tapes = np.arange(24).reshape(3, 2, 4)
    paid = bl.simulate(bl.TapeBandit(tapes), bl.UniformExploration(2), 4, 3).totals
    assert (paid == tapes[..., :2].sum(axis=2)).all()
