"""Shortcuts for an index that is dear to compute."""

import numpy as np

from banditlib.bandits.averages import Arm
from banditlib.bandits.protocol import Round
from banditlib.choosing import TIE, draw_lots, tying
from banditlib.shortcuts.indices import Optimistic
from banditlib.shortcuts.structures.turns import Turns


class Concave(Optimistic):
    """For a bonus that is a concave function of ln t.

    The line through an index's last two values is then a ceiling for a resting arm. We rank the
    ceilings, and ask only an arm whose ceiling comes first.
    """

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.values, self.heights = np.zeros((2, arms))  # each arm's last known index, and its ln t
        self.last, self.asked = 0, 0  # the arm that was asked last, and the round

    def enter(self, a: int, now: Round) -> None:
        self.values[a], self.heights[a] = self.policy.means[a], 0.0
        self.ask(a, now, np.log(now.t))

    def ask(self, a: int, now: Round, height: float) -> None:
        """Bring an arm's ceiling down to its index."""
        shortlist, known = self.shortlist, self.asked == now.t and self.alike(a, self.last)
        score = self.values[self.last] if known else self.policy.score(a, now)
        slope = (score - self.values[a] + TIE * abs(score)) / (height - self.heights[a])
        self.values[a], self.heights[a], self.last, self.asked = score, height, a, now.t
        shortlist.bases[a], shortlist.slopes[a] = score - height * slope, slope
        shortlist.steepest = max(shortlist.steepest, slope)

    def rank(self, now: Round) -> None:
        shortlist, tied, height = self.shortlist, self.shortlist.tied, np.log(now.t)
        self.t, self.pace, sure = now.t, 1 / now.t, False
        while not sure:
            shortlist.rank(height)
            sure = True
            for i in range(max(1, tied.due)):
                a = int(tied.queue[i]) if tied.due else shortlist.leader
                if self.heights[a] < height:
                    self.ask(a, now, height)
                    sure = False
        self.doubt_chance_ties()


class Capped(Concave):
    """For KL-UCB. Arms that have always paid in full tie at the highest index there is, 1, and we
    draw lots among them for as long as no other could join them."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.perfect, self.place, self.counted = Turns(arms), 0, False

    def choose(self, now: Round) -> int:
        perfect = self.perfect
        if perfect.due and not self.policy.untried:
            if not self.counted:
                self.count(now)
            elif self.policy.means[perfect.queue[self.place]] < 1:
                perfect.due -= 1
                if not self.stays_below(perfect.take(self.place), now):
                    perfect.due = 0  # for good
            if perfect.due:
                self.place = draw_lots(perfect.due, now.rng)
                return int(perfect.queue[self.place])
        return super().choose(now)

    def count(self, now: Round) -> None:
        due, apart, self.counted = 0, True, True
        for a in range(self.policy.arms):
            if self.policy.means[a] >= 1:
                self.perfect.queue[due], due = a, due + 1
            else:
                apart = apart and self.stays_below(a, now)
        self.perfect.due = due if apart else 0

    def stays_below(self, a: int, now: Round) -> bool:
        """Whether an arm that rests will never tie at 1."""
        arm = Arm(float(self.policy.means[a]), int(self.policy.pulls[a]), a)
        last = Round(now.horizon, now.horizon, now.rng, now.context)
        return bool(self.policy.index(arm, last) < tying(1.0))
