"""What all simulations share: runs that each start afresh, played in Python or compiled."""

import contextlib
import copy
import importlib.util
import inspect
import warnings
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from banditlib.compiling import NotCompiled, compiled_as
from banditlib.support import randomness, settings
from banditlib.support.players import refuse_own_dice
from banditlib.support.workers import Monitor, share_out


class Runs:
    """Some runs of a simulation, played one after another, and the tables that they fill.

    A subclass writes ``start``, ``begin``, ``play`` and ``finish``. For each run, the ``players``
    are copied afresh and become attributes. Each of the ``tables`` is an attribute too, with one
    row a run.
    """

    unit = "step"  # what a step is called
    work = 1  # about how many operations one step takes
    trial = 1  # the steps after which the players have all their attributes
    ours = True  # False if any of the players' code is a reader's
    formula: Any = None  # the reader's only code, if that is a rule for an index
    tables: dict[str, tuple[tuple[int, ...], type]]  # the shape of a row, and its type

    def __init__(self, players: dict[str, Any], steps: int, streams: int) -> None:
        self.players, self.steps, self.stream_count = players, steps, streams
        self.names = {role: type(player).__name__ for role, player in players.items()}
        self.constants = list(_read_only_arrays([self, *players.values()], set()))

    if TYPE_CHECKING:  # the players, the tables and what ``for_share`` sets

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...

    def start(self) -> None:
        """Set up a run, with no randomness. Compiled runs all copy the result of one call."""

    def begin(self) -> None:
        """The rest of the set-up, which may depend on the run."""

    def play(self, first: int, last: int) -> None:
        """Play these steps of the run, counted from 1."""

    def finish(self) -> None:
        """Write down what the run ended with."""

    @compiled_as("copy_into")
    def keep(self, cells: np.ndarray, values: Any) -> None:
        """Copy ``values`` into part of a table, unless they are None."""
        if values is not None:
            cells[...] = values

    def advance(self, done: int, upto: int) -> None:
        """Go on from ``done`` steps to ``upto``, counting through the runs."""
        while done < upto:
            row, t = divmod(done, self.steps)
            if t == 0:
                restart(self, row)
                self.begin()
            last = min(self.steps, t + upto - done)
            self.play(t + 1, last)
            if last == self.steps:
                self.finish()
            done += last - t

    def for_share(self, share: range, root: np.ndarray) -> "Runs":
        """A copy with streams and empty tables, to play these runs."""
        runs = copy.copy(self)
        runs.first, runs.root, runs.row, runs.t = share.start, root, 0, 0
        runs.streams = randomness.Streams()
        for name, (shape, kind) in self.tables.items():
            setattr(runs, name, np.zeros((len(share), *shape), kind))
        for array in self.constants:  # a worker's copy may have lost this mark
            array.flags.writeable = False
        return runs

    def shared(self) -> dict[int, Any]:
        """What copies of the players, or of this object, have in common, by its ``id``."""
        tables = [getattr(self, name) for name in self.tables]
        things = [*_read_only_arrays(self, set()), *tables, self.players, self.streams]
        things += self.streams.values()
        return {id(thing): thing for thing in things}

    def results(self) -> list[np.ndarray]:
        """The tables."""
        return [getattr(self, name) for name in self.tables]

    @contextlib.contextmanager
    def in_python(self) -> Iterator[None]:
        """Play plain Python inside this, so that it obeys the seed and errors say where we were."""
        with contextlib.nullcontext() if self.ours else randomness.borrowed_globals():
            try:
                yield
            except Exception as error:
                when = f"in {self.unit} {self.t}" if self.t else f"before {self.unit} 1"
                who = " and ".join(self.names.values())
                error.add_note(f"This happened {when} of run {self.first + self.row}, with {who}.")
                raise


@compiled_as("restart")
def restart(runs: Runs, row: int) -> None:
    """Forget the last run, and set up the one in this ``row`` of the tables."""
    runs.row, runs.t = row, 0
    runs.streams.reseed(runs.root, runs.first + row, runs.stream_count)
    if not runs.ours:
        randomness.seed_globals(runs.streams[0])
    players = copy.deepcopy(runs.players, {id(array): array for array in runs.constants})
    vars(runs).update(players)
    runs.start()
    for player in () if runs.ours else players.values():
        held = {f"self.{name}": value for name, value in getattr(player, "__dict__", {}).items()}
        refuse_own_dice(player, held, list(runs.streams.values()))


def play_all(
    runs: Runs, count: int, seed: int, n_jobs: int | None, compile: bool | None, usually: bool
) -> list[np.ndarray]:
    """The tables of ``count`` runs. If ``compile`` is None, they are compiled if they ``usually``
    are, and if that turns out to be possible."""
    root = randomness.root_key(seed)
    compile = settings.optional(settings.flag)("compile", compile)
    if compile or (compile is None and usually):
        has_numba = importlib.util.find_spec("numba")
        try:
            if not has_numba:
                raise NotCompiled("Nothing can be compiled.", "Numba is not installed.")
            _try_rule(runs.formula)
            return share_out(partial(_compiled, runs, root), count, runs.steps, n_jobs, "threads")
        except NotCompiled as reason:
            if compile:
                raise reason.with_traceback(None) from None
            if has_numba and runs.ours:
                warnings.warn(f"This will be slow. {' '.join(reason.args)}", stacklevel=3)
    return share_out(partial(play_plain, runs, root), count, runs.steps, n_jobs, "processes")


def play_plain(plan: Runs, root: np.ndarray, share: range, monitor: Monitor) -> list[np.ndarray]:
    """Play a share of the runs in Python."""
    runs = plan.for_share(share, root)
    with runs.in_python():
        for done, upto in monitor.stretches(len(share) * runs.steps, first=1):
            runs.advance(done, upto)
    return runs.results()


def _try_rule(rule: Any) -> None:
    """Learn here that a rule will not compile. An error in a worker can hang a pool of them."""
    if inspect.isfunction(rule):
        from banditlib.compiling.playing import compile_rule

        compile_rule(rule)


def _compiled(plan: Runs, root: np.ndarray, share: range, monitor: Monitor) -> list[np.ndarray]:
    from banditlib.compiling.playing import play_compiled  # this loads Numba

    return play_compiled(plan, root, share, monitor)


def _read_only_arrays(value: Any, seen: set[int]) -> Iterator[np.ndarray]:
    if type(value) not in (int, float, bool, str) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, np.ndarray) and not value.flags.writeable:
            yield value
        elif isinstance(value, list | tuple):
            for item in value:
                yield from _read_only_arrays(item, seen)
        elif hasattr(value, "__dict__") and not callable(value):
            for item in vars(value).values():
                yield from _read_only_arrays(item, seen)
