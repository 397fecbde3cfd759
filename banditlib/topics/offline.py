"""Learning from a log: choose an arm by pessimism, or judge a policy by weights or by replay."""

import copy
import itertools
import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from banditlib.bandits.protocol import Policy, Round
from banditlib.bandits.simulation import POLICY_METHODS, check_rewards_fit
from banditlib.choosing import argmax
from banditlib.formulas import Number, hoeffding_radius
from banditlib.support import randomness, settings, validation
from banditlib.support.players import own_copy, require
from banditlib.support.validation import AT_LEAST_ONE, COUNT, COUNT_OR_ZERO, RISK, UNIT, domain
from banditlib.topics.best_arm import anytime_radius
from banditlib.topics.logs import Log, brief

HEADER = ("arm", "rows", "average", "lower bound", "upper bound")
SHOWN = 20  # arms in a table or a plot
ROUNDED = 0.01  # a propensity may be off by this share, as 0.333 is for a third


@domain(n=COUNT_OR_ZERO, arms=COUNT, delta=RISK)
def radius(n: Number, arms: int, delta: float, adaptive: bool) -> Number:
    """ρ(n), which holds for all arms at once. It is infinite for an arm with no rows."""
    m = np.maximum(n, 1)
    if adaptive:  # the counts may depend on the rewards
        return np.where(n > 0, anytime_radius(m, arms, delta), np.inf)
    return np.where(n > 0, hoeffding_radius(m, np.log(2 * arms) - np.log(delta)), np.inf)


def pessimist(averages: Any, counts: Any, delta: float, adaptive: bool, rng: Generator) -> int:
    """The arm with the largest lower bound."""
    lower = np.nan_to_num(averages) - radius(counts, len(counts), delta, adaptive)
    return argmax(lower, rng)


@dataclass(frozen=True, eq=False)
class Advice:
    """In a notebook this shows itself as a plot and a table. ``print`` gives the table."""

    log: Log
    #: The label of the chosen arm.
    arm: Any
    #: With probability at least 1 − ``delta``, that arm's mean is at least this.
    promise: float
    #: (arms,) the lower bounds, in the order of ``log.labels``, cut off at the reward range.
    lower: np.ndarray
    #: (arms,) the upper bounds, likewise.
    upper: np.ndarray
    delta: float
    #: The numbers of the arms, by falling lower bound, with the chosen one first.
    ranking: np.ndarray

    def _name(self, arm: int) -> str:
        """An arm's label on one line; as it would be typed, if another would look the same."""
        labels = self.log.labels
        shown = [_one_line(labels[a]) for a in self.ranking[:SHOWN]]
        plain = _one_line(labels[arm])
        return brief(labels[arm]) if shown.count(plain) > 1 else plain

    def rows(self) -> list[tuple[str, ...]]:
        """The table of the first 20 arms, as text."""
        log = self.log
        rows: list[tuple[str, ...]] = []
        for a in self.ranking[:SHOWN]:
            average = f"{log.averages[a]:,.4g}" if log.counts[a] else "–"
            ends = f"{self.lower[a]:,.4g}", f"{self.upper[a]:,.4g}"
            rows.append((self._name(a), f"{log.counts[a]:,}", average, *ends))
        return rows

    def in_words(self) -> str:
        """The advice, as plain text."""
        words = f"Choose {self._name(self.ranking[0])}. With a risk of {self.delta:g}, "
        words += f"its mean is at least {self.promise:,.4g}."
        if self.promise == self.log.reward_range[0]:
            words += " So is any mean: the log gives no ground to promise more."
        if len(self.ranking) > SHOWN:
            words += f" These are the first {SHOWN} of {len(self.ranking):,} arms."
        return words

    def plot(self, ax: Any) -> None:
        """Draw the first 20 intervals on Matplotlib axes. The labels stay plain text."""
        from banditlib.notebook import plots

        shown = self.ranking[:SHOWN]
        for place, a in enumerate(shown):
            shade = plots.GREY if place else plots.BLUE
            ax.plot([self.lower[a], self.upper[a]], [place, place], "|-", ms=10, color=shade)
            ax.plot(self.log.averages[a], place, "o", color=shade)
        names = [f"{name[:23]}…" if len(name) > 24 else name for name, *_ in self.rows()]
        ax.set_yticks(range(len(shown)), [name.replace("$", r"\$") for name in names])
        ax.set(ylim=(len(shown) - 0.5, -0.5), xlabel="average reward, and its interval")

    def show(self) -> None:
        """Show the plot and the table, from anywhere in a cell."""
        from banditlib.notebook import plots, show

        rows, title = self.rows(), "The first arm has the largest lower bound"
        with plots.figure(title, alt=self.in_words(), height=1.3 + 0.33 * len(rows)) as ax:
            self.plot(ax)
        show.table(HEADER, rows)
        show.table(["advice"], [[self.in_words()]])

    _ipython_display_ = show

    def __repr__(self) -> str:
        lines = [HEADER, *self.rows()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([*table, self.in_words()])


def choose(log: Log, delta: float = 0.05, adaptive: bool = True, seed: int = 0) -> Advice:
    """The pessimist's choice from ``log``. ``seed`` breaks ties.

    Say ``adaptive=False``, for shorter intervals, only if neither the arms nor the length of the
    log depended on its rewards. The logger must not have used anything else that bears on the
    reward, such as a context; if it did, use ``evaluate``.
    """
    _is_log(log)
    delta, adaptive = validation.risk("delta", delta), settings.flag("adaptive", adaptive)
    low, high = log.reward_range
    averages = (np.where(log.counts, log.averages, low) - low) / (high - low)
    best = pessimist(averages, log.counts, delta, adaptive, _dice(seed))
    radii = radius(log.counts, len(log.labels), delta, adaptive)
    ranking = np.lexsort([radii - averages, np.arange(len(radii)) != best])
    lower, upper = low + (high - low) * np.clip([averages - radii, averages + radii], 0, 1)
    return Advice(log, log.labels[best], float(lower[best]), lower, upper, delta, ranking)


@domain(chances=UNIT, propensities=RISK, rewards=UNIT)
def weighted_average(chances: Number, propensities: Number, rewards: Number) -> Number:
    """The mean of reward × the target's chance / the logger's, with the rows on the last axis."""
    return np.mean(np.atleast_1d(chances / propensities * rewards), axis=-1)


@domain(rows=AT_LEAST_ONE, max_weight=AT_LEAST_ONE, delta=RISK)
def weighted_radius(rows: Number, max_weight: Number, delta: float) -> Number:
    """ε = √(3C ln(2/δ) / T), for T rows and weights of at most C. It holds if it is at most 1."""
    return np.sqrt(3 * max_weight * (np.log(2) - np.log(delta)) / rows)


class Estimate(NamedTuple):
    """What importance weights say of a policy's mean reward."""

    #: The unbiased estimate. It may lie outside the reward range.
    value: float
    #: The lower end of an interval that holds the truth with probability at least 1 − δ.
    low: float
    #: Its upper end.
    high: float
    #: The average weight. It should be near 1; if not, suspect the propensities or the coverage.
    mean_weight: float

    def __str__(self) -> str:
        return (
            f"{self.value:,.4g}, somewhere from {self.low:,.4g} to {self.high:,.4g} "
            f"(mean weight {self.mean_weight:.3g})"
        )


def evaluate(log: Log, target: Any, max_weight: float, delta: float = 0.05) -> Estimate:
    """The mean reward of a ``target`` policy, which was chosen without looking at the log.

    ``target`` is an arm's label, or a dict from labels to chances, or a function of a row's context
    that returns either. ``max_weight`` must bound the target's chance over the logger's, for every
    arm and context, logged or not: 1 over the logger's least chance will do. The number of rows
    must have been fixed in advance.
    """
    _is_log(log)
    if log.propensities is None:
        raise ValueError("log has no propensities. Give the chance of each row's arm to Log.")
    C = validation.number("max_weight", max_weight, lambda x: x >= 1, "of at least 1")
    reach = weighted_radius(len(log), C, validation.risk("delta", delta))
    chances = _target_chances(log, target)
    weights = chances / log.propensities
    for row in np.flatnonzero(weights > C * (1 + ROUNDED))[:1]:
        log.refuse(row, f"has the weight {weights[row]:.4g}, above max_weight={C:g}. Raise that.")
    low, high = log.reward_range
    value = weighted_average(chances, log.propensities, (log.rewards - low) / (high - low))
    ends = np.clip([value - reach, value + reach], 0, 1) if reach <= 1 else (0, 1)
    value, least, most = (float(low + (high - low) * x) for x in (value, *ends))
    return Estimate(value, least, most, float(weights.mean()))


def _target_chances(log: Log, target: Any) -> np.ndarray:
    """(rows,) the chance that the target would have chosen each row's arm."""
    if not callable(target):
        try:
            chances = _chances(log, target)
        except ValueError as fault:
            raise ValueError(f"target {fault}") from None
        by_arm = np.zeros(len(log.labels))
        by_arm[list(chances)] = list(chances.values())
        return by_arm[log.actions]
    if log.contexts is None:
        raise ValueError("target is a function, but log has no contexts. Give them to Log.")
    result = []
    for row, (context, arm) in enumerate(zip(log.contexts, log.actions.tolist(), strict=True)):
        try:
            choice = target(context)
        except Exception as error:
            error.add_note(f"This happened in target, at row {row}, on {brief(context)}.")
            raise
        try:
            result.append(_chances(log, choice).get(arm, 0.0))
        except ValueError as fault:
            log.refuse(row, f"has the context {brief(context)}, for which target {fault}")
    return np.array(result)


def _chances(log: Log, choice: Any) -> dict[int, float]:
    """One choice of a target, as chances by the arms' numbers."""
    chances = {}
    listed = hasattr(choice, "items")  # a dict, or a Series
    for label, chance in choice.items() if listed else [(choice, 1.0)]:
        try:
            arm = log.numbers[label]
        except (KeyError, TypeError):
            known = brief(list(log.labels[:7]))
            raise ValueError(f"gives the unknown arm {brief(label)}. Use one of {known}.") from None
        if not (isinstance(chance, float | numbers.Real) and 0 <= float(chance) <= 1):
            raise ValueError(f"gives {brief(label)} the chance {brief(chance)}. Use 0 to 1.")
        if chance and not log.counts[arm]:
            raise ValueError(f"gives the arm {brief(label)}, which has no rows. Log it first.")
        chances[arm] = float(chance)
    if abs((total := sum(chances.values())) - 1) > 1e-6:
        raise ValueError(f"has chances that add up to {total:.7g}. Make them add up to 1.")
    return chances


def replay_rows(policy: Any, rows: Iterable, arms: int, horizon: int, rng: Generator) -> list[int]:
    """The numbers of the rows that are kept. Each row is (context, arm, reward)."""
    policy.start(arms, horizon)
    kept: list = []
    wanted = None
    for number, (context, arm, reward) in enumerate(rows):
        if wanted is None or context is not None:  # a new round, or a new context
            wanted = policy.choose(Round(len(kept) + 1, horizon, rng, context))
            validation.whole("The arm that policy chooses", wanted, least=0, most=arms - 1)
        if arm == wanted:
            policy.observe(arm, reward)
            kept.append(number)
            wanted = None
            if len(kept) == horizon:
                break
    return kept


class Replay(NamedTuple):
    """One run of a policy, as read from a log."""

    #: (horizon,) the positions of the rows that were kept.
    rows: np.ndarray
    #: (horizon,) their arms' numbers, which are places in ``log.labels``.
    actions: np.ndarray
    #: (horizon,) their rewards.
    rewards: np.ndarray


def replay(log: Log, policy: Policy, horizon: int, seed: int = 0) -> Replay:
    """Play a copy of ``policy`` for ``horizon`` rounds, on a log whose arms were drawn uniformly.

    That takes about arms × horizon rows. If the log has propensities, they are checked; if not, the
    uniform draw is taken on trust. If it has contexts, the policy is asked again at each row, so
    its ``choose`` must not change what it would do later. Give the log its ``labels``, so that the
    arms' numbers do not depend on its rows.
    """
    _is_log(log)
    require("policy", policy, POLICY_METHODS, Policy, "bl.UCB1(), with its brackets")
    check_rewards_fit(policy, log.reward_range)
    horizon, K = validation.whole("horizon", horizon), len(log.labels)
    if log.propensities is not None:
        for row in np.flatnonzero(abs(K * log.propensities - 1) > ROUNDED)[:1]:
            log.refuse(
                row,
                f"has the propensity {log.propensities[row]}, but replay needs 1/{K} in every row. "
                "Use a log whose arms were drawn uniformly, or evaluate a fixed policy.",
            )
    for a in np.flatnonzero(log.counts == 0)[:1]:
        raise ValueError(f"log has no rows for the arm {brief(log.labels[a])}. Log it first.")
    remedy = f"A round takes about {K:,} rows, so use a horizon well below {len(log) / K:,.0f}."
    if horizon > len(log):
        raise ValueError(f"horizon={horizon:,} is more than the log's {len(log):,} rows. {remedy}")
    contexts = log.contexts or itertools.repeat(None)
    rows = zip(contexts, log.actions.tolist(), log.rewards.tolist(), strict=False)
    rng, player = _dice(seed), copy.deepcopy(own_copy(policy))
    with randomness.borrowed_globals():
        randomness.seed_globals(rng)
        kept = np.array(replay_rows(player, rows, K, horizon, rng))
    if len(kept) < horizon:
        raise ValueError(
            f"The log ran out after {len(kept):,} rounds, short of horizon={horizon:,}. {remedy}"
        )
    return Replay(kept, log.actions[kept], log.rewards[kept])


def _dice(seed: int) -> Generator:
    """The dice that ``simulate`` gives a policy in its first run."""
    streams = randomness.Streams()
    streams.reseed(randomness.root_key(seed), run=0, count=1)
    return streams[0]


def _is_log(log: Any) -> None:
    if not isinstance(log, Log):
        raise TypeError(
            f"log must be a Log, got {brief(log)}. Use Log(arms, rewards) or Log.from_frame(frame)."
        )


def _one_line(label: Any) -> str:
    return " ".join(str(label).split())
