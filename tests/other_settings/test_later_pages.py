"""Chapters 6 to 10, the errata and the guide to your own algorithm, with other settings."""

import pytest
from rerunning import assert_changes_safely

CHANGES = {
    "06": {
        "states=6, horizon=20": "states=4, horizon=3",  # the feast is out of reach
        "states=3, horizon=5": "states=4, horizon=6",  # larger than the fork
        "states=4, horizon=8": "states=2, horizon=4",
        "10_000, 0.05, 3": "1_234, 0.2, 2",
        "np.geomspace(100, 1_000_000, 9)": "np.geomspace(100, 10_000, 3)",
        "runs=160": "runs=4",
        "season, 500": "season, 20",
        "crowd_runs, cells = 50, 500": "crowd_runs, cells = 50, 50",
        "patience = 250_000": "patience = 5_000",
    },
    "07": {
        "[0.3, 0.4, 0.5, 0.6, 0.7], 100_000": "[1, 0, 1, 0.45], 700",
        "states=3, horizon=5), 1_000_000": "states=5, horizon=4), 2_000",
    },
    "08": {
        "[17, 38], [52, 55]": "[0, 25, 12], [30, 25, 20]",
        '    "aspirin, low heparin": (2238, 2432),\n': "",
        "runs=2_000": "runs=20",
        "[44, 36, 37, 41, 25], [3103, 3154, 3077, 3021, 3048]": "[5, 5], [100, 100]",
        "[30, 70, 24, 10, 45], [3059, 3086, 3009, 3055, 3029]": "[9, 0, 9], [200, 150, 200]",
    },
    "10": {
        "learner = 4, 20": "learner = 2, 20",
        "means = [0.6, 0.4]": "means = [0.45, 0.3, 0.8, 0.8]",
        "long_game = 300_000": "long_game = 2_000",
        "[0.8, 0.2]": "[0.15, 0.6]",
        "100, 30_000, 8": "100, 900, 3",
        "100, 4_000, 16": "100, 300, 3",
        "short_game = 512": "short_game = 77",
        "(100, 1_000, 10_000)": "(100, 400)",
        "limits.lai_robbins(means), 10_000": "limits.lai_robbins(means), 500",
        "[30, 70, 24, 10, 45], [3059, 3086, 3009, 3055, 3029]": "[9, 0, 9], [200, 150, 200]",
    },
    "errata": {
        "[0.6, 0.4], 100, 10_000": "[0, 0.5, 0.9], 7, 100",
        "[0.525, 0.475]": "[0.1, 0.9, 0.9]",
        "states=3, horizon=5": "states=2, horizon=7",
    },
    "your-own": {
        "[0.6, 0.4]": "[0, 0.8, 0.8]",
        "[Stubborn(0.1), Stubborn(1), bl.UCB1()], 2_000, runs=100": "[Stubborn(2)], 300, runs=3",
        "20_000, runs=100, seed=SEED, compile=True": "300, runs=3, seed=SEED",
        '"50 late": Late(bl.UCB1(), 50),': "",
        "2_000, runs=50": "500, runs=3",
        "states=3, horizon=5": "states=4, horizon=3",
        "1_000, runs=20": "50, runs=2",
        "bl.EpsilonGreedy(0.1)]": "bl.EpsilonGreedy(0.1), bl.UCB1()]",
        "4_000, runs=20": "400, runs=2",
    },
}


@pytest.mark.parametrize("chapter", CHANGES)
def test_other_settings_break_nothing(chapter):
    assert_changes_safely(chapter, CHANGES[chapter])
