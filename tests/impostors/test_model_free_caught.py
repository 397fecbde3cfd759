"""The regret proofs of Chapters 18 and 19 notice an agent that lacks one of their ingredients."""

import pytest
from swapping import assert_caught

OPTIMIST = "bl.OptimisticQLearning(risk)"
QUARTER = "bl.OptimisticQLearning(risk, bonus_scale=0.25)"
NO_BONUS = "bl.OptimisticQLearning(risk, bonus_scale=0)"
PLAIN_AVERAGE = "bl.OptimisticQLearning(risk, forget=False)"
DITHERING = "bl.EpsilonGreedyQLearning(0.1)"


@pytest.mark.parametrize(
    ("name", "impostor"),
    [
        ("q-learning-regret", QUARTER),
        ("q-weights", PLAIN_AVERAGE),
        ("q-concentration", QUARTER),
        ("q-concentration", DITHERING),
        ("q-optimism", QUARTER),
        ("q-optimism", NO_BONUS),
        ("q-optimism", DITHERING),
        ("q-recursion", PLAIN_AVERAGE),
    ],
)
def test_q_learning(name, impostor):
    assert_caught(name, OPTIMIST, impostor)


def test_gaps_measured_from_the_wrong_step():
    assert_caught("q-gaps", "best.V[:-1, :, None]", "best.V[1:, :, None]")


def test_an_excess_that_grows_twice_as_fast():
    assert_caught("q-sum", "(1 + 1 / H) ** np.arange(H)", "(1 + 2 / H) ** np.arange(H)")


@pytest.mark.parametrize(
    "impostor", ["bl.BernsteinUCBVI(risk, cushion=False)", "bl.CertaintyEquivalence()"]
)
def test_bernstein_regret(impostor):
    assert_caught("bernstein-regret", "bl.BernsteinUCBVI(risk)", impostor)


def test_a_plan_that_stays_at_the_clip():
    stuck = "bl.UCBVI(delta, bonus_scale=1_000)"
    assert_caught("bernstein-surplus", "bl.BernsteinUCBVI(delta)", stuck)


def test_widths_that_shrink_too_slowly():
    assert_caught("surplus-sum", "c / np.sqrt(visits.clip(1))", "c / visits.clip(1) ** 0.45")


@pytest.mark.parametrize("impostor", ["PosteriorMean()", "bl.PosteriorSampling(prior_visits=10)"])
def test_psrl_regret(impostor):
    """It is the proof's second step that catches these. The bound itself is too loose."""
    assert_caught("psrl-regret", "bl.PosteriorSampling()", impostor)
