"""Everything else that a user waits for: ``python -m benchmarks.waits``."""

import linecache
import math
import os
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from fractions import Fraction
from functools import partial
from io import StringIO
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import stats

import banditlib as bl
from banditlib.exercises import registry
from benchmarks.timing import fastest, header, rounded, row
from booktools import execute

FIRST = "import banditlib as bl; bl.simulate(bl.BernoulliBandit([0.6, 0.4]), bl.UCB1(), 10**{})"


def coins(K: int) -> bl.BernoulliBandit:
    return bl.BernoulliBandit(np.linspace(0.1, 0.9, K))


def in_python(pulls: int) -> float:
    """It uses a class that Numba does not know, so a rule that calls it runs in plain Python."""
    return math.sqrt(Fraction(1, pulls))


class Wanderer(bl.Policy):
    """A reader's policy: stay after a win, and otherwise move at random."""

    def start(self, arms: int, horizon: int) -> None:
        self.arms, self.arm, self.won = arms, 0, False

    def choose(self, now: bl.Round) -> int:
        return self.arm if self.won else int(now.rng.random() * self.arms)

    def observe(self, arm: int, reward: float) -> None:
        self.arm, self.won = arm, reward > 0


def interfaces() -> None:
    """A reader's own code, and other kinds of arm, beside the built-in ones."""
    bandit, T, runs = coins(10), 10**4, 256
    steady = bl.IndexPolicy(lambda mean, n, t, T: mean + math.sqrt(2 * math.log(T) / n))
    rising = bl.IndexPolicy(lambda mean, n, t, T: mean + math.sqrt(2 * math.log(t) / n))
    tuned = bl.IndexPolicy(lambda mean, n, t, T: mean + min(0.5, math.sqrt(math.log(t) / n)))
    slow = bl.IndexPolicy(lambda mean, n, t, T: mean + in_python(n))
    play = partial(bl.simulate, bandit, horizon=T, runs=runs)
    greedy = partial(bl.simulate, policy=bl.Greedy(), horizon=T, runs=runs)
    jobs: dict[str, Any] = {
        "UCB1, built in": partial(play, bl.UCB1()),
        "The same as a reader's rule": partial(play, steady),
        "α-UCB, built in": partial(play, bl.AlphaUCB(4)),
        "The same as a reader's rule, with ln t": partial(play, rising),
        "A rule that has no shortcut": partial(play, tuned),
        "A reader's class, with `compile=True`": partial(play, Wanderer(), compile=True),
        "The same in plain Python": partial(play, Wanderer(), runs=8),
        "A rule that cannot be compiled": partial(play, slow, runs=2),
        "UCB1, with history": partial(play, bl.UCB1(), history=True),
        "Greedy, on Gaussian arms": partial(greedy, bl.GaussianBandit(bandit.means)),
        "Greedy, on SciPy's arms": partial(greedy, bl.DistributionBandit([stats.expon()] * 10)),
    }
    header("K=10, T=10⁴", "ns a pull")
    for name, job in jobs.items():
        job()
        row(name, rounded(1e9 * fastest(job)[0] / (T * job.keywords["runs"])))
    header("One small call", "ms")
    for name, policy in ("UCB1", bl.UCB1()), ("A reader's rule, used before", rising):
        seconds = fastest(partial(bl.simulate, bandit, policy, 1_000), 10)[0]
        row(f"{name}, for 1,000 rounds", rounded(1e3 * seconds))
    race = partial(bl.compare, bandit, [bl.UCB1(), bl.Greedy(), bl.AlphaUCB(4)], 1_000, 100)
    row("`compare` of three, 100 runs of 1,000 rounds", rounded(1e3 * fastest(race)[0]))


def new_process(code: str, **environment: str) -> tuple[float, int]:
    """The seconds and megabytes that ``code`` takes in a new interpreter."""
    report = "; import psutil; print(psutil.Process().memory_info().rss // 10**6)"
    command = [sys.executable, "-c", code + report]
    seconds, printed = fastest(
        lambda: subprocess.check_output(command, env=os.environ | environment), 1
    )
    return seconds, int(printed)


def latency() -> None:
    """Starting up, growing, and using two cores."""
    header("Wait", "Measured")
    row("`import banditlib`, in a new process", f"{new_process('import banditlib')[0]:.2f} s")
    new_process(FIRST.format(4))  # so that it has been compiled
    seconds, megabytes = new_process(FIRST.format(4))
    row("First result, compiled earlier", f"{seconds:.2f} s")
    with tempfile.TemporaryDirectory() as empty:
        cold = new_process(FIRST.format(4), NUMBA_CACHE_DIR=empty, PYTHONPYCACHEPREFIX=empty)[0]
    row("First result, with no machine code or bytecode on disk", f"{cold:.1f} s")
    extra = new_process(FIRST.format(8), TQDM_DISABLE="1")[1] - megabytes
    row("Extra memory for T=10⁸", f"{extra} MB")

    play, river = partial(bl.simulate, coins(10), bl.AlphaUCB(4)), bl.river_swim()
    base = fastest(partial(play, 10**4, 640))[0]
    row("Ten times the horizon", f"{fastest(partial(play, 10**5, 640))[0] / base:.1f}× the time")
    row("Ten times the runs", f"{fastest(partial(play, 10**4, 6_400))[0] / base:.1f}× the time")
    row("100,000 runs of 100 rounds", f"{fastest(partial(play, 100, 10**5))[0]:.2f} s")
    learn = partial(bl.simulate_episodes, river, bl.UCBVI(), 20_000, 32)
    for name, job in ("simulate", partial(play, 10**5, 1_024)), ("simulate_episodes", learn):
        one, two = (fastest(partial(job, n_jobs=n))[0] for n in (1, 2))
        row(f"`{name}`, with `n_jobs=2`", f"{one / two:.1f}× as fast")


def one_chapter(code: str) -> tuple[float, int, float]:
    """Seconds to run a chapter as a kernel would, peak megabytes, and the slowest slider move."""
    linecache.cache["<cells>"] = (len(code), None, code.splitlines(keepends=True), "<cells>")
    cells = compile(code, "<cells>", "exec")
    with patch("banditlib.notebook.widgets.display") as display, redirect_stdout(StringIO()):
        seconds = fastest(partial(exec, cells, {"__name__": "__main__"}), 1)[0]
    controls = [call.args[0].children[1] for call in display.mock_calls if not call.kwargs]
    moves = [partial(setattr, c, "index", i) for c in controls for i in range(len(c.options))]
    slowest = max((fastest(move, 1)[0] for move in moves), default=0)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1_000, slowest  # on Linux


def notebook() -> None:
    """Each chapter in a process of its own, and then each marker."""
    header("Chapter", "Run all", "Peak memory", "Slowest slider move")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for page, book in execute.notebooks().items():
            code = "\n".join(cell.source for cell in book.cells if cell.cell_type == "code")
            seconds, megabytes, slowest = fresh.submit(one_chapter, code).result()
            move = f"{slowest:.2f} s" if slowest else ""
            row(page.removeprefix("chapters/"), f"{seconds:.0f} s", f"{megabytes} MB", move)
    marks = [fastest(partial(m.judge, vars(m)["right"]), 1)[0] for m in registry().values()]
    print(f"\nThe slowest of {len(marks)} markers takes {1_000 * max(marks):.0f} ms.")


if __name__ == "__main__":
    notebook()  # first, as a child process starts with the peak memory of its parent
    interfaces()
    latency()
