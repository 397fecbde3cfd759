"""banditlib beside its peers, on one thread: ``python -m benchmarks.peers PEERS_PYTHON``.

It fails if a peer's regret disagrees with ours, or if we miss a required speed-up.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import banditlib as bl
from benchmarks import baselines, vectorised
from benchmarks.timing import agree, header, rounded, row, side_by_side

RIVER = bl.river_swim(6, 20)
POLICIES = {
    "ucb": bl.AlphaUCB(4),
    "ucb1": bl.UCB1(),
    "thompson": bl.Thompson(),
    "klucb": bl.KLUCB(),
}
BASELINES: dict[str, dict[str, Any]] = {
    "ucb": {"Numba loop": baselines.ucb, "NumPy": vectorised.numpy_ucb},
    "ucb1": {"Numba loop": baselines.BANDITS[bl.UCB1()]},
    "thompson": {"Numba loop": baselines.thompson, "NumPy": vectorised.numpy_thompson},
    "klucb": {"Numba loop": baselines.klucb, "NumPy": vectorised.numpy_klucb},
    "ucbvi": {"NumPy": vectorised.numpy_ucbvi},
}


class Workload(NamedTuple):
    """``size`` is K, or for UCBVI the bonus's scale. The slow libraries get (steps, runs) less."""

    title: str
    policy: str
    size: Any
    steps: int
    runs: int
    required: float
    libraries: dict[str, tuple[int, int]]


SLOW = {"SMPyBandits": (10**4, 10), "MABWiser": (2_000, 10)}
WORKLOADS = [
    Workload("UCB, K=10, T=10⁴, 1,024 runs", "ucb", 10, 10**4, 1_024, 2, SLOW),
    Workload("UCB, K=100, T=10⁴, 64 runs", "ucb", 100, 10**4, 64, 2, SLOW),
    Workload("UCB, K=10, T=10⁶, one run", "ucb", 10, 10**6, 1, 1, {"SMPyBandits": (10**5, 4)}),
    Workload("UCB1, K=1,000, T=10⁵, two runs", "ucb1", 1_000, 10**5, 2, 4, {}),
    Workload("Thompson, K=10, T=10⁴, 256 runs", "thompson", 10, 10**4, 256, 1, SLOW),
    Workload("KL-UCB, the same", "klucb", 10, 10**4, 256, 2, {"SMPyBandits": (3_000, 10)}),
    Workload("UCBVI, 2,000 episodes, 64 runs", "ucbvi", 1, 2_000, 64, 2, {"rlberry": (1_000, 8)}),
    Workload("The same, a tenth of the bonus", "ucbvi", 0.1, 2_000, 64, 2, {}),
]


def ours(work: Workload, steps: int, runs: int) -> np.ndarray:
    """banditlib's regrets, through its public interface and with its defaults."""
    if work.policy == "ucbvi":
        return bl.simulate_episodes(RIVER, bl.UCBVI(0.05, work.size), steps, runs).regret
    bandit = bl.BernoulliBandit(problem(work, steps))
    return bl.simulate(bandit, POLICIES[work.policy], steps, runs).regret


def problem(work: Workload, steps: int) -> Any:
    """What a peer is told: the means, or the river with its first bonus and V*."""
    if work.policy != "ucbvi":
        return np.linspace(0.1, 0.9, work.size)
    first_bonus = work.size * bl.ucbvi_bonus(1, 20, bl.ucbvi_log(6, 2, 20, steps, 0.05))
    return RIVER.P, RIVER.R, RIVER.horizon, first_bonus, bl.value_iteration(RIVER).value


def published(python: str, name: str, work: Workload) -> tuple[float, np.ndarray]:
    """A library's seconds and regrets."""
    steps, runs = work.libraries[name]
    request = json.dumps([name, work.policy, problem(work, steps), steps, runs], default=list)
    command = [python, str(Path(__file__).with_name("published.py")), request]
    seconds, regrets = json.loads(subprocess.check_output(command).splitlines()[-1])
    return seconds, np.array(regrets)


def agrees(work: Workload, steps: int, theirs: np.ndarray) -> bool:
    """Whether the peer's mean regret is ours."""
    return agree(ours(work, steps, 64 if steps > 10**4 else 512), theirs)


def main(python: str) -> bool:
    """Print the table, in nanoseconds a pull or an episode, and say whether all is well."""
    header("Workload", "banditlib", "Peers", "Speed-up", "Required", "Regrets")
    passed, rng = True, np.random.default_rng(0)
    for work in WORKLOADS:
        own, size = BASELINES[work.policy], work.steps * work.runs
        job = problem(work, work.steps), work.steps, work.runs, rng
        (seconds, _), *timed = side_by_side(  # the first round compiles, and so is not the fastest
            partial(ours, work, work.steps, work.runs),
            *(partial(play, *job) for play in own.values()),
            seconds=6,
        )
        mine, costs, same = seconds / size, {}, []
        for name, (seconds, regrets) in zip(own, timed, strict=True):
            costs[name] = seconds / size
            same.append(agrees(work, work.steps, regrets))
        for name, (steps, runs) in work.libraries.items():
            seconds, regrets = published(python, name, work)
            costs[name] = seconds / (steps * runs)
            same.append(agrees(work, steps, regrets))
        speed_up = min(costs.values()) / mine
        peers = "; ".join(f"{name} {rounded(1e9 * cost)}" for name, cost in costs.items())
        verdict = "agree" if all(same) else "DISAGREE"
        row(
            work.title, rounded(1e9 * mine), peers, f"{speed_up:.1f}×", f"{work.required}×", verdict
        )
        passed &= all(same) and speed_up >= work.required
    return passed


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else "A regret disagrees, or a speed-up falls short.")
