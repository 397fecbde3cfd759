"""Play runs in compiled code, with Python looking over its shoulder."""

import copy
import threading
import warnings
from collections.abc import Callable, Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from banditlib.compiling import NotCompiled, cache, translate
from banditlib.compiling.image import Image
from banditlib.compiling.survey import Survey, is_code
from banditlib.support.runs import Runs, play_plain, restart
from banditlib.support.workers import Monitor

_loaded: dict[str, Any] = {}  # for each fingerprint, the machine code or a NotCompiled
_audited: set[tuple] = set()  # the rules that have agreed with Python, and in how large a game
_one_at_a_time = threading.Lock()


def play_compiled(plan: Runs, root: np.ndarray, share: range, monitor: Monitor) -> list[np.ndarray]:
    """Play a share of the runs. Raises what Python would, or ``NotCompiled`` if it cannot."""
    runs = plan.for_share(share, root)
    with runs.in_python():
        restart(runs, 0)
        early = copy.deepcopy(runs, runs.shared())
        runs.begin()
        if trial := min(runs.trial, runs.steps):
            runs.play(1, trial)
    formula = compile_rule(runs.formula) if is_code(runs.formula) else None
    survey = Survey(runs, "advance", apart=runs.formula if formula else None)
    image = Image(early, runs, survey, formula.address if formula else 0)
    machine_code = _loop(image, survey, ours=runs.ours or bool(formula))
    monitor.resume()
    who = " and ".join(runs.names.values())

    def advance(done: int, upto: int) -> None:
        try:
            machine_code(image.live.ctypes.data, done, upto)
        except Exception as error:
            run = share[image.compiled_row()]
            fault = f"In run {run}, compiled code stopped where Python did not: {error}."
        else:
            return
        play_plain(plan, root, range(run, run + 1), monitor)
        raise NotCompiled(f"Compiled, {who} do not play as they do in Python.", fault)

    def audit(done: int, upto: int) -> None:
        twin = image.thaw()
        with twin.in_python():
            twin.advance(done, upto)
        advance(done, upto)
        for fault in image.differences(twin):
            when = f"By {twin.unit} {twin.t} of run {share[twin.row]}"
            raise NotCompiled(
                f"Compiled, {who} do not play as they do in Python.", f"{when}, {fault}"
            )

    total, played = len(share) * runs.steps, 0
    job = formula and (formula.address, runs.steps, runs.work)
    for start, end in [] if runs.ours or job in _audited else _samples(runs, total):
        _play(advance, played, start, runs, monitor)
        audit(start, end)
        monitor.report(end - start)
        played = end
    _play(advance, played, total, runs, monitor)
    _audited.update([job] if job else [])
    return runs.results()


def _play(advance: Callable, start: int, end: int, runs: Runs, monitor: Monitor) -> None:
    for done, upto in monitor.stretches(end - start, first=2**18 // runs.work):
        advance(start + done, start + upto)


def _samples(runs: Runs, total: int) -> Iterator[tuple[int, int]]:
    """The steps to replay: the first few, then ever more sparsely, and the last of run 0."""
    length, start = max(2, min(24, 200 // runs.work)), 0
    last = runs.steps - length
    while start < total:
        end = min(total, start + length * (1 if start else 2))
        yield start, end
        start = 2 * end + 7 if end > last else min(2 * end + 7, last)


def _loop(image: Image, survey: Survey, ours: bool) -> Callable:
    """Machine code for the runs."""
    name = cache.fingerprint(survey.facts, image.layout, ours)

    def make(translation: translate.Translation) -> Callable:
        return cache.machine_code(name, translation.type_of(image.layout), on_disk=ours)

    return _once(name, make, survey, careful=not ours)


def compile_rule(rule: FunctionType) -> Any:
    """Machine code for a reader's rule alone. That is quick to make, and one loop serves all."""
    survey = Survey(SimpleNamespace(rule=rule), "rule")
    return _once(cache.fingerprint(survey.facts), lambda x: x.formula(rule), survey, careful=True)


def _once(name: str, make: Callable, survey: Survey, careful: bool) -> Any:
    with _one_at_a_time:
        if name not in _loaded:
            translation = translate.Translation(survey, careful)
            try:
                with warnings.catch_warnings(action="ignore"):
                    _loaded[name] = make(translation)
            except Exception as error:
                _loaded[name] = translation.failure or translate.explain(play_compiled, error)
    if isinstance(found := _loaded[name], NotCompiled):
        raise NotCompiled(*found.args)
    return found
