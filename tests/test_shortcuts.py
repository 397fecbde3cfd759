"""A shortcut makes the very choices that its policy's listing does, or where it draws differently,
choices of the same law."""

import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import banditlib as bl
from banditlib.bandits import simulation
from banditlib.shortcuts.draws import Advised
from banditlib.shortcuts.structures.turns import FEW, Shuffled
from banditlib.topics import changing, linear, radio

POLICIES = [bl.Greedy(), bl.Greedy(2), bl.Greedy(0), bl.UCB1(), bl.MOSS(), bl.KLUCB()]
POLICIES += [bl.AlphaUCB(0.7), bl.AlphaUCB(30), bl.PsiUCB(3, bl.Psi.bounded())]
POLICIES += [bl.PsiUCB(2, bl.Psi(lambda x: math.expm1(x) - x))]
POLICIES += [bl.EpsilonGreedy(0.3), bl.EpsilonGreedy(0.1, 0.5), bl.Softmax(0.1), bl.Softmax(1e-4)]
POLICIES += [bl.EXP3(), bl.EXP3(3), bl.SlidingWindowUCB(37), bl.SlidingWindowUCB(900)]
POLICIES += [bl.DiscountedUCB(x) for x in (1, 0.999, 0.8, 0.02)]
IN_PASSES = [bl.UniformExploration(4), bl.SequentialHalving(), bl.SuccessiveElimination(0.5, 0.2)]
#: Lists short and long, with arms that are alike, and arms that never or always pay.
means = st.tuples(st.integers(1, 70), st.integers(1, 30), st.integers(0, 99)).map(
    lambda x: np.random.default_rng(x[2]).integers(0, x[1] + 1, x[0]) / x[1]
)


def both_ways(bandit, policy, horizon, runs=3, **options):
    quick = bl.simulate(bandit, policy, horizon, runs, history=True)
    with mock.patch.object(simulation, "hastened", lambda policy, horizon: policy):
        return quick, bl.simulate(bandit, policy, horizon, runs, history=True, **options)


def assert_same_choices(*game, **options):
    quick, listed = both_ways(*game, **options)
    assert (quick.actions == listed.actions).all() and (quick.notes == listed.notes).all()


@pytest.mark.parametrize("policy", POLICIES, ids=str)
@given(means, st.integers(500, 3_000))
def test_on_coins(policy, means, horizon):
    assert_same_choices(bl.BernoulliBandit(means), policy, horizon)


@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_in_a_long_game_and_a_wide_one(policy):
    for arms, horizon in (3, 200_000), (20, 50_000), (600, 7_000):
        bandit = bl.BernoulliBandit(np.random.default_rng(arms).random(arms))
        assert_same_choices(bandit, policy, horizon, runs=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("policy", POLICIES + IN_PASSES, ids=str)
@pytest.mark.parametrize("means", [[0.5], [1, 1, 1], [0, 0], np.linspace(0.9, 0.2, 20)])
def test_in_plain_python(policy, means):
    bandit = bl.BernoulliBandit(means)
    plain, fast = (bl.simulate(bandit, policy, 200, 2, compile=flag) for flag in (False, True))
    assert (plain.pulls == fast.pulls).all()


@pytest.mark.parametrize("policy", IN_PASSES, ids=str)
@given(means, st.integers(500, 3_000))
def test_passes_over_few_arms(policy, means, horizon):
    assert_same_choices(bl.BernoulliBandit(means[:FEW]), policy, horizon)


@pytest.mark.parametrize("policy", IN_PASSES[::2], ids=str)
@given(means, st.integers(500, 3_000))
def test_passes_over_many_arms_differ_only_in_their_order(policy, means, horizon):
    quick, listed = both_ways(bl.BernoulliBandit(means), policy, horizon, runs=1)
    assert (quick.notes == listed.notes).all() and abs(quick.pulls - listed.pulls).max() <= 1
    passes = [x.counts[0, np.arange(horizon), x.actions[0]] for x in (quick, listed)]
    assert (passes[0] == passes[1]).all()  # how often each round's arm had been pulled before


@given(means, st.integers(500, 3_000))
def test_halving_many_arms_drops_the_worse_half_on_time(means, horizon):
    quick, listed = both_ways(bl.BernoulliBandit(means), bl.SequentialHalving(), horizon, runs=1)
    (dropped,) = quick.notes
    assert sorted(dropped) == sorted(listed.notes[0])
    for t in set(dropped.astype(int)) - {0}:
        averages = quick.averages[0, t]
        assert averages[dropped == t].max() <= averages[(dropped == 0) | (dropped > t)].min()


def test_halving_many_arms_splits_ties_fairly():
    """Fails by chance with probability 10⁻⁶."""
    result = bl.simulate(bl.BernoulliBandit([1] * 40), bl.SequentialHalving(), 240, 8_000)
    assert stats.chisquare((result.notes == 0).sum(axis=0)).pvalue > 1e-6


def test_in_a_shuffled_pass_each_arm_is_as_likely_in_each_place():
    """Each place is tested against a multinomial: a false alarm has probability 10⁻⁶ in all."""
    arms, rng = FEW + 5, np.random.default_rng(0)
    seen = np.zeros((arms, arms))
    for _ in range(4_000):
        turns = Shuffled(arms)
        seen[range(arms), [turns.next(rng) for _ in range(arms)]] += 1
    assert (seen.sum(axis=0) == 4_000).all()
    assert stats.chisquare(seen, axis=1).pvalue.min() > 1e-6 / arms


@pytest.mark.parametrize("policy", [bl.KLUCB(), bl.UCB1(), bl.AlphaUCB(2), POLICIES[-3]], ids=str)
@pytest.mark.parametrize("prizes", [[1, 1, 0.999, 0.97, 0.5], [1, 0.9, 0.6, 0.3, 0.1]])
def test_on_rewards_that_are_not_just_0_or_1(policy, prizes):
    assert_same_choices(bl.PrizeBandit(np.linspace(0.8, 1, 20), prizes * 4), policy, 3_000, 10)


def test_unlike_arms_that_nearly_tie_draw_no_lots():
    """In round 21,303 of run 1, two indices cross. That happens about once in 10⁸ rounds."""
    assert_same_choices(bl.BernoulliBandit([1, 0.99, 0.99, 0.99, 1]), bl.AlphaUCB(4), 58_101, 2)


@pytest.mark.parametrize("policy", POLICIES[-6:], ids=str)
def test_forgetting_in_a_world_that_changes(policy):
    rng = np.random.default_rng(0)
    assert_same_choices(changing.Eras(rng.integers(0, 5, (8, 25)) / 4, 600), policy, 4_800)


@pytest.mark.parametrize(
    "policy", [bl.Greedy(), bl.Softmax(0.5), bl.PsiUCB(3, bl.Psi.gaussian(2))], ids=str
)
@pytest.mark.parametrize("centre", [-128.0, 0, 1e4])
def test_on_rewards_of_any_sign_and_size(policy, centre):
    assert_same_choices(bl.GaussianBandit(centre + np.linspace(-1, 1, 25), 2), policy, 5_000)


@pytest.mark.parametrize("policy", [bl.Greedy(), bl.Greedy(2), bl.UCB1(), bl.MOSS()], ids=str)
@given(means, st.integers(0, 200))
def test_when_rewards_come_late(policy, means, delay):
    assert_same_choices(bl.BernoulliBandit(means), changing.Late(policy, delay), 1_500)


def test_a_radio_that_learns():
    channels = radio.Channels([(0.9, 0.1), (0.6, 0.5), (0.2, 0.7)])
    assert_same_choices(channels, radio.OptimisticRadio(), 4_000)


def advised(arms, rounds):
    rng = np.random.default_rng(arms)
    advice = rng.dirichlet(np.full(arms, 0.3), (rounds, 20))
    advice[:, :3] = np.eye(arms)[rng.integers(arms, size=(rounds, 3))]
    return bl.AdviceBandit(rng.random((arms, rounds)).round(1), advice)


@pytest.mark.parametrize("rate", [None, 3])
def test_exp4_on_few_arms(rate):
    """The weights round differently, and that grows, so only a short game is the same."""
    assert_same_choices(advised(4, 60), bl.EXP4(20, rate), 60, runs=30)


def test_exp4_on_many_arms_draws_from_the_listings_mixture():
    """After ten rounds at a high rate. A false alarm has probability 10⁻⁶."""
    table, rng, listed = advised(40, 40), np.random.default_rng(0), bl.EXP4(20, 0.3)
    quick = Advised(bl.EXP4(20, 0.3))
    for player in quick, listed:
        player.start(40, 40)
    for t in range(1, 11):
        arm = quick.choose(bl.Round(t, 40, rng, table.advice[t - 1]))
        listed.choose(
            bl.Round(t, 40, mock.Mock(**{"choice.return_value": arm}), table.advice[t - 1])
        )
        for player in quick, listed:
            player.observe(arm, table.mean(arm, t))
    assert quick.policy.losses == pytest.approx(listed.losses, rel=1e-12)
    chances = bl.softmax(listed.losses, -0.3) @ table.advice[10]
    pulls = [quick.choose(bl.Round(11, 40, rng, table.advice[10])) for _ in range(20_000)]
    assert stats.chisquare(np.bincount(pulls, minlength=40), 20_000 * chances).pvalue > 1e-6


def test_exp4s_weights_do_not_underflow():
    table = bl.AdviceBandit(np.zeros((2, 900)), np.tile([[1, 0], [0.5, 0.5], [0, 1]], (900, 1, 1)))
    assert bl.simulate(table, bl.EXP4(3, 5), 900, 5).pulls.min() > 0


@pytest.mark.parametrize("policy", [linear.LinUCB(1), linear.DisjointLinUCB(0.5)], ids=str)
@pytest.mark.parametrize("features", [np.random.default_rng(0).random((3, 5, 3)) / 2, [np.eye(3)]])
def test_linucb(policy, features):
    bandit = linear.LinearBandit(features, [0.5, 0.3, 0.5])
    assert_same_choices(bandit, policy, 3_000, runs=1, compile=False)
