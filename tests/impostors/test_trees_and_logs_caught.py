"""The checks on tree search, noisy black boxes and logs fail for their impostors."""

import pytest
from swapping import ON_BANDITS, assert_caught


def test_a_search_with_one_rollout():
    assert_caught("mcts-match", "tree_search.TreeSearch(rollouts)", "tree_search.TreeSearch(1)")


def test_rollouts_with_no_tree():
    assert_caught("flat-trap", "tree_search.TreeSearch(6 * m)", "tree_search.FlatMonteCarlo(6 * m)")


@pytest.mark.parametrize("impostor", ON_BANDITS)
@pytest.mark.parametrize("name", ["lipschitz-regret", "lipschitz-steps"])
def test_another_policy_on_the_grid(name, impostor):
    assert_caught(name, "tuner = bl.UCB1()", f"tuner = {impostor}")


def test_a_grid_that_is_too_coarse():
    assert_caught("lipschitz-regret", "grid = int(trees.tuned_cells(1, span))", "grid = 1")


@pytest.mark.parametrize("bonus", [0, 1, -0.5, -1.1])
def test_pessimism_with_another_bonus(bonus):
    radii = "offline.radius(counts, len(counts), delta, adaptive)"
    assert_caught(
        "pessimism",
        "offline.pessimist(averages, counts, delta, adaptive, rng)",
        f"bl.argmax(averages + {bonus} * {radii}, rng)",
    )


def test_the_fixed_radius_on_adaptive_counts():
    radius = "offline.radius(lengths, coins, risk, adaptive={})"
    assert_caught("log-intervals", radius.format(True), radius.format(False))


@pytest.mark.parametrize("propensities", ["0.5", "np.maximum(propensities, 0.2)"])
def test_weights_with_the_wrong_propensities(propensities):
    average = "offline.weighted_average(wanted, {}, rewards)"
    assert_caught(
        "importance-weights", average.format("propensities"), average.format(propensities)
    )


def test_the_steps_for_a_lambda_that_is_too_large():
    assert_caught("weights-steps", "np.linspace(-1, 1, 20)", "np.linspace(-2, 2, 20)")


def test_replay_on_a_log_that_is_not_uniform():
    assert_caught("replay", "np.full((2, 2), 0.5)", "np.array([[0.55, 0.45], [0.45, 0.55]])")
