"""Shortcuts for policies that pull the arm with the largest index."""

import numpy as np

from banditlib.bandits.averages import Arm
from banditlib.bandits.protocol import Round
from banditlib.choosing import clearing
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.shortlist import Shortlist
from banditlib.shortcuts.structures.turns import Turns


class Steady(Shortcut):
    """For an index that does not change while its arm rests."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns, self.shortlist, self.listed = Turns(arms), Shortlist(arms), False

    def choose(self, now: Round) -> int:
        shortlist = self.shortlist
        if self.listed:
            if self.holds(now):
                return shortlist.leader
        elif self.policy.untried:
            return self.turns.next(now.rng)
        else:
            self.listed = True
            for a in range(self.policy.arms):
                self.enter(a, now)
        if not shortlist.still_tied(self.drift(now)):
            self.rank(now)
        return self.pick(now)

    def holds(self, now: Round) -> bool:
        """Whether the leader is still clear of the rest. If not, its line is now up to date."""
        self.enter(self.shortlist.leader, now)
        return self.shortlist.clear(0.0)

    def enter(self, a: int, now: Round) -> None:
        """Put an arm's line on the shortlist."""
        self.shortlist.bases[a] = self.policy.score(a, now)

    def drift(self, now: Round) -> float:
        """The most that a resting arm's index has risen since the last ranking."""
        return 0.0

    def rank(self, now: Round) -> None:
        self.shortlist.rank(0.0)

    def pick(self, now: Round) -> int:
        return self.shortlist.pick(now.rng)


class Optimistic(Steady):
    """For an index that is the mean plus a bonus, where pulls × bonus never falls.

    An old value of that product, the ``reserve``, then gives a floor under the leader's index, and
    most rounds need no index at all.
    """

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.reserve = 0.0
        self.t, self.pace = 1, 0.0  # the last ranking, and the most that a round adds to the height

    def holds(self, now: Round) -> bool:
        a, bar = self.shortlist.leader, self.shortlist.rival() + self.drift(now)
        if self.policy.totals[a] > clearing(bar) * self.policy.pulls[a] - self.reserve:
            return True
        self.enter(a, now)
        return self.shortlist.clear(self.drift(now))

    def drift(self, now: Round) -> float:
        return (now.t - self.t) * self.pace * self.shortlist.steepest

    def alike(self, a: int, b: int) -> bool:
        policy = self.policy
        return policy.means[a] == policy.means[b] and policy.pulls[a] == policy.pulls[b]

    def doubt_chance_ties(self) -> None:
        """After a ranking. Arms that tie, but are not alike, may not stay tied as time goes on."""
        shortlist = self.shortlist
        for i in range(shortlist.tied.due):
            if not self.alike(shortlist.tied.queue[i], shortlist.leader):
                shortlist.bar = np.inf

    def pick(self, now: Round) -> int:
        a = self.shortlist.pick(now.rng)
        self.reserve = self.policy.pulls[a] * self.shortlist.score(a) - self.policy.totals[a]
        return a


class Separable(Optimistic):
    """For a bonus that is height(t) × width(pulls), with a rising, concave height.

    We read both off the index itself. A logarithm is dear, so we follow the height along short
    chords, which are a little too low, and start a new chord when that leaves the winner in doubt.
    """

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.since, self.until, self.first, self.rise = 1, 0, 0.0, 0.0  # the chord
        self.doubt = 0.0  # the most by which the last ranking's height was too low

    def enter(self, a: int, now: Round) -> None:
        width = self.bonus(int(self.policy.pulls[a]), now.horizon, now)
        self.shortlist.bases[a], self.shortlist.slopes[a] = self.policy.means[a], width

    def drift(self, now: Round) -> float:
        return (self.doubt + (now.t - self.t) * self.pace) * self.shortlist.steepest

    def rank(self, now: Round) -> None:
        shortlist, self.t = self.shortlist, now.t
        if now.t <= self.until:
            shortlist.rank(self.first + (now.t - self.since) * self.rise)
            self.doubt_chance_ties()
            self.doubt = (now.t - self.since) * (self.pace - self.rise)
            if shortlist.level > shortlist.bar + self.drift(now):
                return
        self.draw_chord(now)
        shortlist.rank(self.first)
        self.doubt_chance_ties()

    def draw_chord(self, now: Round) -> None:
        """Being concave, the height cannot rise faster than it did since the last chord began."""
        unit, self.until = self.bonus(1, now.horizon, now), now.t + 1 + now.t // 64
        first, last = self.bonus(1, now.t, now) / unit, self.bonus(1, self.until, now) / unit
        self.pace, self.doubt = (first - self.first) / (now.t - self.since), 0.0
        self.since, self.first, self.rise = now.t, first, (last - first) / (self.until - now.t)

    def bonus(self, pulls: int, t: int, now: Round) -> float:
        return self.policy.index(Arm(0.0, pulls, 0), Round(t, now.horizon, now.rng, now.context))
