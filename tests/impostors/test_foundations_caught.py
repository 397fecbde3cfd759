"""The checks of Chapters 1, 2, 3, 8 and 16 refute their claims for an impostor."""

import pytest
from swapping import ON_BANDITS, assert_caught

TUNED = "algorithm = bl.UniformExploration()"
SHORT_TEST = "bl.UniformExploration(5)"


@pytest.mark.parametrize(
    ("name", "policy"),
    [
        ("greedy-linear", "exploiter = bl.Greedy()"),
        ("epsilon-greedy-linear", "explorer = bl.EpsilonGreedy(epsilon)"),
        ("softmax-linear", "sampler = bl.Softmax(temperature)"),
        ("etc-explore-cost", TUNED),
        ("etc-suboptimal", TUNED),
    ],
)
def test_ucb1_escapes_what_careless_exploring_costs(name, policy):
    assert_caught(name, policy, f"{policy.split()[0]} = bl.UCB1()")


@pytest.mark.parametrize("impostor", [*ON_BANDITS, SHORT_TEST])
@pytest.mark.parametrize("name", ["etc-regret", "etc-regret-clean", "etc-regret-tuned"])
def test_regret_of_uniform_exploration(name, impostor):
    assert_caught(name, TUNED, f"algorithm = {impostor}")


@pytest.mark.parametrize("name", ["etc-gap", "etc-chain"])
def test_committing_too_early(name):
    assert_caught(name, TUNED, "algorithm = bl.UniformExploration(50)")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hoeffding-tail", "copies = 1", "copies = 2"),
        ("hoeffding-lemma", "tilt**2 * width**2 / 8", "tilt**2 / 8"),
        ("chernoff-tail", "bl.Psi.gaussian(sigma)", "bl.Psi.gaussian(0.9 * sigma)"),
        ("chernoff-pac", "bl.Psi.gaussian(sigma)", "bl.Psi.gaussian(0.9 * sigma)"),
        ("random-count", "np.log(T / delta)", "np.log(1 / delta)"),
        ("tape-equivalence", "greedy_on(noise)", "greedy_on(noise[:, :1])"),
        ("clean-all-rounds", "full_width = 1", "full_width = 0.85"),
        ("clean-all-rounds", "2 * arm_counts / horizons**3", "2 / horizons**3"),
    ],
)
def test_concentration_without_one_ingredient(name, old, new):
    assert_caught(name, old, new)


def test_pulls_at_random_leave_no_bias():
    assert_caught("adaptive-bias", "adaptive = bl.Greedy()", "adaptive = bl.EpsilonGreedy(1)")


def test_the_myopic_policy_is_not_optimal():
    assert_caught("gittins", "markovian.gittins(arm, discount)", "arm.rewards")
