"""The chapters on bandits, with other means: other values, order and number of arms."""

import pytest
from rerunning import assert_changes_safely

from banditlib.notebook.words import counted, listed

COINS = "coins = bl.BernoulliBandit([0.6, 0.4])"
THREE = "three = bl.BernoulliBandit([0.7, 0.5, 0.3])"


def means(statement, new):
    """The change that gives the bandit of ``statement`` the means ``new``."""
    return {statement: f"{statement.split(' = ')[0]} = bl.BernoulliBandit({new})"}


CHANGES = {
    "00": {
        **means("machines = bl.BernoulliBandit([0.75, 0.5, 0.25])", [0, 0.6, 1, 0.6, 0.3]),
        "T = 3_000": "T = 500",
    },
    "01": {
        **means(COINS, [0.3, 0.45, 0.8]),
        **means(THREE, [0.2, 0.9, 0.9, 0]),
        "arms = 10": "arms = 4",
        "entrants, 1_000, runs=2_000": "entrants, 205, runs=20",
        "compile=True": "compile=False",
        "policy, 20_000, runs=1_000": "policy, 1_500, runs=100",
        "horizon=10_000, runs=4_000": "horizon=3_000, runs=400",
        "], 5_000": "], 777",
    },
    "02": {
        **means(COINS, [0.3, 0.45, 0.8]),
        "short_game = 1_000": "short_game = 400",
        "K, T = 2, 10_000": "K, T = 2, 3_000",
        "10**3, 10**9, 19": "10**3, 10**7, 5",
        "2 * 10**7, 1)": "10**5, 1)",
        "* 9), 10**7, 1)": "* 9), 10**5, 1)",
    },
    "03": {
        "mu = 0.5": "mu = 0.85",
        **means(THREE, [0, 0.9, 0.4, 0.9]),
        **means("pair = bl.BernoulliBandit([0.6, 0.4])", [0.3, 0.45, 0.8]),
        "games, span = 60_000, 100": "games, span = 5_000, 20",
        "T, delta = 1_000, 0.05": "T, delta = 300, 0.1",
    },
    "04": {
        **means(COINS, [0.3, 0.45, 0.8]),
        **means(THREE, [0.2, 1, 0.5, 0.5]),
        "[0.7, 0.6, 0.4, 0.1]), 4_000": "[0.4, 0.5, 0.45]), 300",
        "short_game = 1_000": "short_game = 150",
        "long_game = 100_000": "long_game = 2_345",
        "T = 10_000": "T = 1_200",
        "200, 1_000_000, 80": "200, 50_000, 10",
        "runs=5_000": "runs=100",
    },
    "05": {
        **means(COINS, [0.3, 0.45, 0.8]),
        **means("unequal = bl.BernoulliBandit([0.9, 0.2])", [0.1, 0.7, 0.4]),
        "alpha = 3": "alpha = 2.5",
        "horizon, scale = 20_000, 100": "horizon, scale = 1_500, 10",
        "T, K = 10_000": "T, K = 1_200",
        "prize = 100\npennies": "prize = 7\npennies",
    },
}


@pytest.mark.parametrize("chapter", CHANGES)
def test_other_settings(chapter):
    assert_changes_safely(chapter, CHANGES[chapter])


def test_captions_put_numbers_into_words():
    assert listed([0.7, 0.1 + 0.2, 1500]) == "0.7, 0.3 and 1,500"
    assert [listed([1.0]), listed([0.6, 0.4])] == ["1", "0.6 and 0.4"]
    assert [counted(n, "pull") for n in (0, 1, 1843)] == ["0 pulls", "1 pull", "1,843 pulls"]
