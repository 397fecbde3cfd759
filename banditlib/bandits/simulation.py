"""``simulate``: play a policy on a bandit many times, and collect the results."""

import numbers
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditlib.bandits.averages import IndexPolicy
from banditlib.bandits.loop import BanditRuns
from banditlib.bandits.protocol import Bandit, Policy
from banditlib.shortcuts.rules import shortcut_for
from banditlib.support import settings, validation
from banditlib.support.built_in import all_ours, is_ours, promises
from banditlib.support.checkpoints import choose_checkpoints
from banditlib.support.players import own_copy, require
from banditlib.support.runs import play_all

WORTH_COMPILING = 1_500  # fewer calls of a reader's rule take less time than starting machine code
POLICY_METHODS = {"start": "before round 1", "choose": "in round 1", "observe": "in round 1"}
BANDIT_METHODS = {"mean": "in round 1", "pull": "in round 1"}


@dataclass(frozen=True, eq=False)
class Result:
    """What happened in each run. Regret is pseudo-regret: the sum of the pulled arms' gaps."""

    bandit: Bandit
    policy: Policy
    horizon: int
    #: (checkpoints,) the rounds at which regret was recorded; the last is the horizon.
    checkpoints: np.ndarray = field(repr=False)
    #: (runs, checkpoints) regret at those rounds.
    curve: np.ndarray = field(repr=False)
    #: (runs, arms) how often each arm was pulled.
    pulls: np.ndarray = field(repr=False)
    #: (runs, arms) the sum of each arm's rewards.
    totals: np.ndarray = field(repr=False)
    #: (runs, arms) EXP3's estimated total losses, or the round in which elimination or halving
    #: dropped each arm. All 0 for other policies.
    notes: np.ndarray = field(repr=False)
    _history: Any = field(repr=False)

    @property
    def regret(self) -> np.ndarray:
        """(runs,) regret at the horizon."""
        return self.curve[:, -1]

    @property
    def regret_range(self) -> tuple[float, float]:
        """The least and the most regret that a run could have: 0 and T max Δ."""
        least, most = _measure(self.bandit).gap_range(self.bandit)
        return self.horizon * least, self.horizon * most

    @property
    def actions(self) -> np.ndarray:
        """(runs, horizon) the arm pulled in each round. Needs ``history=True``."""
        return self._recorded()[0]

    @property
    def rewards(self) -> np.ndarray:
        """(runs, horizon) the reward of each round. Needs ``history=True``."""
        return self._recorded()[1]

    @cached_property
    def counts(self) -> np.ndarray:
        """(runs, horizon + 1, arms) ``counts[run, t, a]`` is n_t(a). Needs ``history=True``."""
        return self._running_sums(np.ones(1, dtype=int))

    @cached_property
    def averages(self) -> np.ndarray:
        """Like ``counts``: arm a's average reward after t rounds, NaN until its first pull."""
        sums = self._running_sums(self.rewards)
        with np.errstate(invalid="ignore"):
            return np.divide(sums, self.counts, out=sums)

    def _recorded(self) -> tuple[np.ndarray, np.ndarray]:
        if not self._history:
            raise ValueError("The rounds were not recorded. Call simulate with history=True.")
        return self._history

    def _running_sums(self, values: np.ndarray) -> np.ndarray:
        runs, arms = self.pulls.shape
        shape = (runs, self.horizon + 1, arms)
        validation.fits_in_memory(
            16.0 * np.prod(shape), f"A table of shape {shape}", "Use fewer runs or rounds."
        )
        sums = np.zeros(shape, dtype=values.dtype)
        np.put_along_axis(sums[:, 1:], self.actions[..., None], values[..., None], axis=2)
        return np.cumsum(sums, axis=1, out=sums)


def simulate(
    bandit: Bandit,
    policy: Policy,
    horizon: int,
    runs: int = 1,
    seed: int = 0,
    *,
    checkpoints: int | ArrayLike | None = None,
    history: bool = False,
    n_jobs: int | None = None,
    compile: bool | None = None,
) -> Result:
    """Play ``policy`` on ``bandit`` for ``horizon`` rounds, in ``runs`` independent runs.

    Run r depends on ``seed`` and r alone, and with one seed all policies read the same reward
    tapes. ``checkpoints`` lists the rounds at which regret is recorded, or says how many there
    should be (by default 100, evenly spaced). With ``history=True`` every action and reward is
    kept; without it, memory does not grow with the horizon.

    ``n_jobs`` shares the runs among that many workers, or with -1 one for each core. Inside
    ``joblib.parallel_config(backend="dask")`` they go to a Dask cluster instead. The results are
    the same to the last bit.

    Your own classes are played in plain Python, unless ``compile=True`` asks for Numba. Built-in
    ones are compiled, unless ``compile=False``. So is an ``IndexPolicy(rule)``, if it can be and
    the job is not tiny.
    """
    _check_bandit(bandit)
    require("policy", policy, POLICY_METHODS, Policy, "bl.UCB1(), with its brackets")
    horizon, runs = validation.whole("horizon", horizon), validation.whole("runs", runs)
    arms = int(bandit.arms)
    if horizon < arms:
        raise ValueError(f"horizon={horizon} is too short to try {arms} arms. Use {arms} or more.")
    bandit.check(horizon, runs)
    check_rewards_fit(policy, bandit.reward_range)
    times, history = choose_checkpoints(checkpoints, horizon, runs), bool(history)
    validation.fits_in_memory(
        runs * (8.0 * len(times) + 24 * arms + 12 * horizon * history) + 1e3 * arms,
        f"runs={runs:,}, horizon={horizon:,}, history={history} and checkpoints={len(times):,}",
        "Use fewer runs" + (", a shorter horizon or history=False." if history else "."),
    )
    plan, usually = _plan(bandit, policy, times, history, runs)
    curve, pulls, totals, notes, *recorded = play_all(plan, runs, seed, n_jobs, compile, usually)
    return Result(bandit, policy, horizon, times, curve, pulls, totals, notes, history and recorded)


def _plan(
    bandit: Bandit, policy: Any, times: np.ndarray, history: bool, runs: int
) -> tuple[BanditRuns, bool]:
    """The runs to play, and whether they are usually compiled."""
    our_bandit, our_policy, promised = all_ours(bandit), all_ours(policy), promises(policy)
    learner = policy if our_policy else own_copy(policy)
    # A reader's bandit could change a global variable that a reader's index relies on.
    player = hastened(learner, int(times[-1])) if our_bandit or our_policy else learner
    world, notes = bandit if our_bandit else own_copy(bandit), promised.notes or _no_notes
    shape = getattr(policy, "_notes_shape", (bandit.arms,))
    plan = BanditRuns(world, learner, player, _measure(bandit).gap, notes, shape, times, history)
    plan.ours = our_bandit and our_policy
    if our_bandit and type(policy) is IndexPolicy and list(vars(policy)) == ["rule"]:
        plan.formula = policy.rule
        calls = plan.arms if player is learner else 4  # what a round costs, with a shortcut or not
        return plan, runs * plan.steps * calls > WORTH_COMPILING
    plan.trial = 1 if plan.ours else bandit.arms + 60  # the first pulls, and a good many choices
    return plan, plan.ours


def hastened(policy: Policy, horizon: int) -> Policy:
    """The policy inside its shortcut, if it has one."""
    shortcut = promises(policy).shortcut or shortcut_for(policy, horizon)
    return shortcut(policy) if shortcut else policy


def _no_notes(policy: Policy) -> None:
    return None


def _measure(bandit: Bandit) -> type[Bandit]:
    """The class whose ``gap`` measures regret. A built-in one relies on its own means, so it will
    not do once a subclass has changed how the game goes."""
    kind = type(bandit)
    changed = [name for name in ("start", "context", "mean") if not is_ours(getattr(kind, name))]
    return Bandit if changed and is_ours(kind.gap) else kind


def _check_bandit(bandit: Any) -> None:
    example = "bl.BernoulliBandit([0.6, 0.4]) (for an MDP, use bl.simulate_episodes)"
    validation.instance("bandit", bandit, Bandit, example)
    require("bandit", bandit, BANDIT_METHODS, Bandit, example)
    name, kind = type(bandit).__name__, type(bandit)
    if not isinstance(getattr(bandit, "arms", None), numbers.Integral) or bandit.arms < 1:
        raise ValueError(f"bandit {name} must set arms to the number of its arms, as in arms = 2.")
    if is_ours(kind.pull) != is_ours(kind.mean):
        raise TypeError(
            f"bandit {name} changes only one of pull and mean, so its regret would be measured "
            "against means that it does not pay. Write both."
        )


def check_rewards_fit(policy: Any, paid: tuple[float, float] | None) -> None:
    """Refuse a policy whose ``reward_range`` does not hold all that a bandit can have ``paid``."""
    assumed = settings.optional(settings.interval)(
        "reward_range", getattr(policy, "reward_range", None)
    )
    if assumed and paid and (paid[0] < assumed[0] or paid[1] > assumed[1]):
        remedy = (
            f"Give the policy reward_range=({paid[0]}, {paid[1]})."
            if np.isfinite(paid[1] - paid[0])
            else "No reward_range covers that: use bl.PsiUCB, which allows unbounded rewards."
        )
        raise ValueError(
            f"policy {type(policy).__name__} assumes rewards in [{assumed[0]:g}, {assumed[1]:g}], "
            f"but this bandit pays in [{paid[0]}, {paid[1]}]. {remedy}"
        )
