"""The checks of Chapters 6 and 18 notice an agent that lacks what its theorem is about."""

import pytest
from swapping import assert_caught


@pytest.mark.parametrize("scale", [0.25, 0.1])
@pytest.mark.parametrize(
    "name",
    [
        "ucbvi-concentration",
        "ucbvi-optimism",
        "ucbvi-episode-gap",
        "ucbvi-explores",
        "ucbvi-regret",
    ],
)
def test_a_smaller_bonus_is_caught(name, scale):
    assert_caught(name, "bl.UCBVI(risk)", f"bl.UCBVI(risk, bonus_scale={scale})")


def test_ucbvi_without_its_clip_is_caught():
    assert_caught("ucbvi-clip", "bl.UCBVI(risk)", "bl.UCBVI(risk, clip=False)")


@pytest.mark.parametrize(
    "impostor", ["bl.BernsteinUCBVI(delta, cushion=False)", "bl.UCBVI(delta, bonus_scale=0)"]
)
def test_a_plan_without_the_bernstein_bonus_is_caught(impostor):
    assert_caught("bernstein-optimism", "bl.BernsteinUCBVI(delta)", impostor)


@pytest.mark.parametrize("impostor", ["PosteriorMean()", "bl.PosteriorSampling(prior_visits=10)"])
def test_a_plan_not_drawn_from_the_posterior_is_caught(impostor):
    assert_caught("sampled-optimism", "bl.PosteriorSampling()", impostor)
