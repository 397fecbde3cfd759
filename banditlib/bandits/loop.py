"""The protocol of ``protocol.py``, with the checks and the bookkeeping of a simulation."""

import copy
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from banditlib.bandits.averages import AveragingPolicy
from banditlib.bandits.protocol import Bandit, Policy, Round, as_float
from banditlib.compiling import compiled_as
from banditlib.support.built_in import all_ours
from banditlib.support.runs import Runs


class BanditRuns(Runs):
    """Plays runs one after another. Stream 0 is the policy's, 1 the bandit's, and 2 + a arm a's."""

    unit = "round"
    bandit: Bandit
    policy: Policy
    shortcut: Policy  # what is asked in its place; the policy itself, if it has none

    def __init__(
        self,
        bandit: Bandit,
        policy: Policy,
        shortcut: Policy,
        gap: Callable[[Bandit, int, int], float],
        read_notes: Callable[[Any], Any],
        notes_shape: tuple[int, ...],
        checkpoints: np.ndarray,
        history: bool,
    ) -> None:
        horizon = int(checkpoints[-1])
        self.arms, self.gap, self.read_notes = int(bandit.arms), gap, read_notes
        self.checkpoints, self.history = checkpoints, history
        self.work, self.show = self.arms, _as_it_is if all_ours(policy) else _copied
        self.low, self.high = np.nan_to_num(bandit.reward_range or (-np.inf, np.inf)).tolist()
        self.tables = {
            "curve": (checkpoints.shape, np.float64),
            "all_pulls": ((self.arms,), np.int64),
            "all_totals": ((self.arms,), np.float64),
            "notes": (notes_shape, np.float64),
            "actions": ((horizon * history,), np.int32),
            "rewards": ((horizon * history,), np.float64),
        }
        super().__init__({"bandit": bandit, "policy": policy}, horizon, streams=2 + self.arms)
        self.players["shortcut"] = shortcut

    def start(self) -> None:
        self.pulls, self.totals = np.zeros(self.arms, dtype=np.int64), np.zeros(self.arms)
        self.regret = self.dust = 0.0  # the dust is what rounding has dropped from the regret
        self.checkpoint = 0
        self.shortcut.start(self.arms, self.steps)

    def begin(self) -> None:
        self.bandit.run = self.first + self.row
        self.bandit.start(self.steps, self.streams[1])

    def play(self, first: int, last: int) -> None:
        bandit, policy, streams, horizon = self.bandit, self.shortcut, self.streams, self.steps
        pulls, totals, regret, dust = self.pulls, self.totals, self.regret, self.dust
        due = int(self.checkpoints[self.checkpoint])
        for t in range(first, last + 1):
            self.t = t
            now = Round(t, horizon, streams[0], self.show(bandit.context(t, streams[1])))
            arm = _checked_arm(self, policy.choose(now), self.arms)
            gap = float(self.gap(bandit, arm, t))
            reward = as_float(bandit, "pull", bandit.pull(arm, t, streams[2 + arm]))
            if not (self.low <= reward <= self.high and math.isfinite(gap)):
                _refuse_bandit(self, arm, reward, gap)
            policy.observe(arm, reward)

            pulls[arm] += 1
            totals[arm] += reward
            before, regret = regret, regret + gap
            dust += gap - (regret - before)
            if self.history:
                self.actions[self.row, t - 1], self.rewards[self.row, t - 1] = arm, reward
            if t == due:
                self.curve[self.row, self.checkpoint] = regret + dust
                self.checkpoint = min(self.checkpoint + 1, len(self.checkpoints) - 1)
                due = int(self.checkpoints[self.checkpoint])
        self.regret, self.dust = regret, dust

    def finish(self) -> None:
        _check_bookkeeping(self)
        for a in range(self.arms):
            self.all_pulls[self.row, a] = self.pulls[a]
            self.all_totals[self.row, a] = self.totals[a]
        self.keep(self.notes[self.row], self.read_notes(self.policy))


def _copied(context: Any) -> Any:
    """A policy that changes what it is shown must not change the bandit."""
    return context if context is None else copy.deepcopy(context)


def _as_it_is(context: Any) -> Any:
    return context


@compiled_as("place")
def _checked_arm(runs: BanditRuns, arm: Any, arms: int) -> int:
    try:
        if 0 <= (number := operator.index(arm)) < arms:
            return number
        kind: type = ValueError
    except TypeError:
        kind = TypeError
    raise kind(
        f"In round {runs.t}, {type(runs.policy).__name__}.choose returned {arm!r}. "
        f"Make it return an arm: a whole number from 0 to {arms - 1}."
    )


@compiled_as("stop")
def _refuse_bandit(runs: BanditRuns, arm: int, reward: float, gap: float) -> None:
    where = f"In round {runs.t}, {type(runs.bandit).__name__}"
    if not math.isfinite(gap):
        raise ValueError(f"{where}.mean gave {gap} for some arm. Make it return a finite number.")
    ends = runs.bandit.reward_range
    raise ValueError(
        f"{where}.pull returned {reward} for arm {arm}. Make it return a finite number"
        + (f" in its reward_range, {ends}." if ends else ".")
    )


@compiled_as("nothing")
def _check_bookkeeping(runs: BanditRuns) -> None:
    policy = runs.policy
    untouched = isinstance(policy, AveragingPolicy) and getattr(policy, "untried", 0) == runs.arms
    overridden = untouched and type(policy).observe is not AveragingPolicy.observe
    if overridden and runs.shortcut is policy:
        raise ValueError(
            f"By round {runs.t}, {type(policy).__name__} has counted no reward, so it has never "
            "left its first pulls. Call super().observe(arm, reward) in its observe."
        )
