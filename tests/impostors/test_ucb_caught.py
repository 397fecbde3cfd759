"""The checks of Chapters 4, 5 and 10 refuse what their theorems do not cover."""

import pytest
from swapping import ON_BANDITS, assert_caught

each_impostor = pytest.mark.parametrize("impostor", ON_BANDITS)


@each_impostor
@pytest.mark.parametrize(
    "name", ["ucb-regret", "ucb-gap-regret", "ucb-selection", "ucb-gap", "ucb-pulls"]
)
def test_ucb1(name, impostor):
    assert_caught(name, "bl.UCB1()", impostor)


@pytest.mark.parametrize(
    "name", ["ucb-regret-clean", "ucb-arm-regret", "ucb-last-pull", "ucb-near-optimal"]
)
def test_ucb1_without_its_bonus(name):
    assert_caught(name, "bl.UCB1()", "bl.Greedy()")


@each_impostor
@pytest.mark.parametrize("name", ["alpha-ucb-pulls", "alpha-ucb-regret"])
def test_alpha_ucb(name, impostor):
    assert_caught(name, "bl.AlphaUCB(alpha)", impostor)


@pytest.mark.parametrize(
    "name", ["alpha-ucb-three-events", "alpha-ucb-chain", "alpha-ucb-counting"]
)
def test_alpha_ucb_without_its_bonus(name):
    assert_caught(name, "bl.AlphaUCB(alpha)", "bl.Greedy()")


def test_coverage_with_too_short_a_radius():
    assert_caught("alpha-ucb-coverage", "alpha * np.log(late)", "(alpha - 1) * np.log(late)")


@each_impostor
def test_psi_ucb(impostor):
    assert_caught("psi-ucb-regret", "bl.PsiUCB(alpha, psi)", impostor)


@pytest.mark.parametrize("noise", ["Gaussian", "exponential"])
def test_psi_ucb_with_the_psi_of_bounded_rewards(noise):
    """Only one noise gets the wrong ψ, so the other cannot be what gives it away."""
    wrong = f"bl.PsiUCB(alpha, bl.Psi.bounded() if psi is noises['{noise}'][1] else psi)"
    assert_caught("psi-ucb-regret", "bl.PsiUCB(alpha, psi)", wrong)


def test_two_armed_lower_bound_for_a_policy_told_the_best_arm():
    assert_caught("minimax-lower-bound", "b.gaps[0]", "b.gaps.min()")


def test_minimax_bound_for_a_policy_told_the_best_arm_early():
    assert_caught("minimax-k-arms", "game.regret", "game.curve[:, 0]")


@pytest.mark.parametrize(
    "divisor", ["(limits.kl(low, high) / 10)", "(limits.kl(low, high) / 2)", "limits.kl(high, low)"]
)
def test_lai_robbins_with_a_wrong_divergence(divisor):
    assert_caught("lai-robbins", "limits.kl(low, high)", divisor)
