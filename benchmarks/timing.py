"""How the benchmarks measure and report."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

FALSE_ALARM = 1e-5  # for each comparison of regrets


def agree(mine: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether two lists of regrets have one mean, by Welch's test. A few runs cannot measure a
    spread, so theirs is taken to be at least ours."""
    spread = mine.std(ddof=1)
    other = theirs.mean(), max(spread, theirs.std()), max(2, len(theirs))
    if np.isclose(mine.mean(), theirs.mean()):  # neither need have any spread
        return True
    test = stats.ttest_ind_from_stats(mine.mean(), spread, len(mine), *other, equal_var=False)
    return test.pvalue >= FALSE_ALARM


def fastest(job: Callable[[], Any], tries: int = 3) -> tuple[float, Any]:
    """The least seconds of a few tries, and the result. A job that takes seconds is tried once."""
    times: list[float] = []
    while len(times) < tries and sum(times) < 2:
        began = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - began)
    return min(times), result


def side_by_side(*jobs: Callable[[], Any], seconds: float = 1.0) -> list[tuple[float, Any]]:
    """``fastest`` for each job. They take turns for so many seconds, and at least twice, so that a
    busy moment of the machine's does not fall on one of them alone."""
    rounds: list[list] = []
    began = time.perf_counter()
    while len(rounds) < 2 or time.perf_counter() - began < seconds:
        rounds.append([fastest(job, 1) for job in jobs])
    return [min(tries, key=lambda found: found[0]) for tries in zip(*rounds, strict=True)]


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rounded(x: float) -> str:
    """Three significant digits, or two below 10."""
    return f"{float(f'{x:.3g}'):,.0f}" if x >= 10 else f"{x:.2g}"
