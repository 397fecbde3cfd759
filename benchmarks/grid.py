"""Each policy and agent beside its own Numba loop, at many sizes: ``python -m benchmarks.grid``.

It fails if a baseline's regret disagrees with ours, or if a baseline is the faster at any size. To
time only some rows, give their names.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import banditlib as bl
from banditlib.topics import bayesian, changing, linear, radio
from benchmarks import other_baselines as other
from benchmarks.agent_baselines import AGENTS
from benchmarks.baselines import BANDITS
from benchmarks.timing import agree, fastest, header, row, side_by_side

ARMS, RUNS = (2, 10, 100, 1_000), (1, 3, 64, 1_024)
LONG_ENOUGH = 0.1  # seconds for the baseline, so that the fixed cost of our call is small beside it
TOO_LONG = 1.0  # seconds
RNG = np.random.default_rng(0)
MDPS = {
    "river, S=6, H=20": bl.river_swim(6, 20),
    "river, S=50, H=60": bl.river_swim(50, 60),
    "random, S=30, A=5, H=10": bl.MDP(RNG.dirichlet(np.ones(30), (30, 5)), RNG.random((30, 5)), 10),
}
Player = Callable[[int], np.ndarray]  # from the number of runs to each run's regret


class Contest(NamedTuple):
    """``game`` gives both players for any number of steps from ``least`` to ``most``."""

    game: Callable[[int], tuple[Player, Player]]
    least: int
    most: int = 10**8


def players(bandit: bl.Bandit, policy: bl.Policy, baseline: Callable, steps: int) -> Any:
    """Our call, with its defaults, and the baseline's."""
    ours = partial(bl.simulate, bandit, policy, steps)
    return lambda runs: ours(runs).regret, lambda runs: baseline(steps, runs, RNG)


def random_means(arms: int) -> np.ndarray:
    return np.random.default_rng(arms).random(arms)


def on_coins(policy: bl.Policy, baseline: Callable, arms: int) -> Contest:
    means = random_means(arms)
    game = partial(players, bl.BernoulliBandit(means), policy, partial(baseline, means))
    return Contest(game, max(20, 10 * arms))


def with_features(policy: bl.Policy, arms: int) -> Contest:
    """Twenty contexts, and five features."""
    rng = np.random.default_rng(arms)
    bandit = linear.LinearBandit(rng.random((20, arms, 5)) / 5**0.5, rng.random(5) / 5**0.5)
    loop = other.linucb(isinstance(policy, linear.DisjointLinUCB))
    baseline = partial(loop, bandit.features, bandit.means)
    return Contest(partial(players, bandit, policy, baseline), max(20, 10 * arms))


def with_advice(arms: int) -> Contest:
    """Eight experts. Their advice is a table for the whole game, of 6 MB where K allows."""

    def game(steps: int) -> Any:
        rng = np.random.default_rng(arms)
        rewards = 1.0 * (rng.random((arms, steps)) < random_means(arms)[:, None])
        bandit = bl.AdviceBandit(rewards, rng.dirichlet(np.ones(arms), (steps, 8)))
        baseline = partial(other.exp4, rewards, bandit.advice, bandit.earnings.sum(axis=1).max())
        return players(bandit, bl.EXP4(8), baseline, steps)

    return Contest(game, max(20, arms), most=max(arms, 10**5 // arms))


def with_delay(arms: int) -> Contest:
    def baseline(means: np.ndarray, *job: Any) -> np.ndarray:
        return other.late_ucb1(means, 50, *job)

    return on_coins(changing.Late(bl.UCB1(), 50), baseline, arms)


def with_table(arms: int) -> Contest | None:
    """Two arms, for a hundred rounds. Both players are given the solved table."""
    means, tables = random_means(2), bayesian.solve(100)[1:]
    baseline = partial(other.bayes_optimal, means, *tables)
    game = partial(players, bl.BernoulliBandit(means), bl.BayesOptimal(), baseline)
    return Contest(game, 100, 100) if arms == 2 else None


def on_channels(learning: bool, arms: int) -> Contest:
    """Both players are given the table of Whittle indices."""
    bandit = radio.Channels(np.random.default_rng(arms).uniform(0.05, 0.95, (arms, 2)))
    pairs = radio.grid() if learning else tuple(map(tuple, bandit.chances.tolist()))
    world = [bandit.chances, radio.whittle_table(pairs, 0.9).round(10)]  # rounded, so that it ties
    if learning:
        baseline = partial(other.optimistic_radio, *world, *np.array(pairs).T.copy())
    else:
        baseline = partial(other.whittle_radio, *world)
    policy = radio.OptimisticRadio() if learning else radio.WhittleRadio(pairs)
    return Contest(partial(players, bandit, policy, baseline), max(20, 10 * arms))


def on_mdp(agent: bl.Agent, baseline: Callable, mdp: bl.MDP) -> Contest:
    def game(steps: int) -> tuple[Player, Player]:
        ours = partial(bl.simulate_episodes, mdp, agent, steps)
        theirs = partial(baseline, mdp.P, mdp.R, mdp.horizon, bl.value_iteration(mdp).value, steps)
        return lambda runs: ours(runs).regret, lambda runs: theirs(runs, RNG)

    return Contest(game, 50)


POLICY_ROWS: dict[str, Callable[[Any], Contest | None]] = {
    **{type(policy).__name__: partial(on_coins, policy, loop) for policy, loop in BANDITS.items()},
    "Late": with_delay,
    "BayesOptimal": with_table,
    "EXP4": with_advice,
    "LinUCB": partial(with_features, linear.LinUCB(1)),
    "DisjointLinUCB": partial(with_features, linear.DisjointLinUCB(1)),
    "WhittleRadio": partial(on_channels, False),
    "OptimisticRadio": partial(on_channels, True),
}
AGENT_ROWS = {type(agent).__name__: partial(on_mdp, agent, loop) for agent, loop in AGENTS.items()}


def cost(player: Player) -> float:
    """About how many seconds one run takes, among enough runs to hide the cost of a call."""
    runs = 1
    while (seconds := fastest(partial(player, runs), 1)[0]) < LONG_ENOUGH / 5:
        runs *= 4
    return seconds / runs


def speed_up(contest: Contest, runs: int) -> tuple[float, bool]:
    """Our speed over theirs, and whether the regrets agree.

    The game is made long enough to time; if it cannot be, it gets more runs. Every run costs about
    the same, so a player who would take too long plays fewer.
    """
    steps = contest.least
    while (seconds := cost(contest.game(steps)[1])) * runs < LONG_ENOUGH and steps < contest.most:
        steps = min(contest.most, int(1.2 * steps * LONG_ENOUGH / (seconds * runs)))
    runs, (ours, theirs) = max(runs, int(LONG_ENOUGH / seconds)), contest.game(steps)
    mine, rival = (min(runs, 1 + int(TOO_LONG / x)) for x in (cost(ours), seconds))
    for patience in 0.8, 5:  # a close race is run again for longer, and that result stands
        jobs = partial(ours, mine), partial(theirs, rival)
        (us, regrets), (them, rivals) = side_by_side(*jobs, seconds=patience)
        if (ratio := them / rival / (us / mine)) > 1.05:
            break
    return ratio, min(mine, rival) < 30 or agree(regrets, rivals)


def table(rows: dict, columns: dict, names: list[str]) -> list[tuple[float, bool]]:
    """Print each row's least and greatest speed-up in each column, and return them all."""
    header("Our speed over theirs", *columns)
    everything = []
    for name in filter(lambda name: name in names or not names, rows):
        texts = []
        for contest in map(rows[name], columns.values()):
            if not contest:
                texts.append("")
                continue
            for player in contest.game(contest.least):
                player(1)  # compiling is not timed
            found = [speed_up(contest, runs) for runs in RUNS]
            ratios, same = zip(*found, strict=True)
            texts.append(f"{min(ratios):.3g} to {max(ratios):.3g}" + " DISAGREE" * (not all(same)))
            everything += found
        row(name, *texts)
    return everything


def main(names: list[str]) -> bool:
    """Print both tables, and say whether all is well."""
    found = table(POLICY_ROWS, {f"K={arms:,}": arms for arms in ARMS}, names)
    found += table(AGENT_ROWS, MDPS, names)
    ratios, same = map(np.array, zip(*found, strict=True))
    print(f"\nOf {len(ratios)} sizes, {sum(ratios >= 2)} reach 2×, and {sum(ratios < 1)} miss 1×.")
    return bool(same.all() and ratios.min() >= 1)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else "A regret disagrees, or a baseline is the faster.")
