"""Shortcuts for the policies that forget, or hear of their rewards late."""

import numpy as np

from banditlib.bandits.protocol import Round
from banditlib.formulas import clean_radius
from banditlib.shortcuts import Shortcut
from banditlib.shortcuts.structures.scoreboard import Scoreboard
from banditlib.shortcuts.structures.shortlist import Shortlist
from banditlib.shortcuts.structures.turns import Turns
from banditlib.support.validation import frozen


class Sliding(Shortcut):
    """For ``SlidingWindowUCB``. Two arms change in a round: one is pulled, and one forgotten."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.board, self.slot = Scoreboard(arms, np.inf), 0
        radii = clean_radius(np.arange(1, self.policy.W + 1), horizon)
        self.radii = frozen(np.append(np.inf, radii))  # for each number of pulls

    def choose(self, now: Round) -> int:
        return self.board.best(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        forgotten = int(self.policy.past_arms[self.slot])
        self.slot = self.slot + 1 if self.slot + 1 < self.policy.W else 0
        self.policy.observe(arm, reward)
        self.enter(arm)
        self.enter(forgotten)

    def enter(self, a: int) -> None:
        n = self.policy.pulls[a]
        self.board.change(a, self.policy.totals[a] / max(n, 1) + self.radii[int(n)])


class Fading(Shortcut):
    """For ``DiscountedUCB``. In place of shrinking all that is old, we let what is new weigh ever
    more. Every bonus must then be multiplied by the square root of that weight, the height."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        self.turns, self.shortlist, self.horizon = Turns(arms), Shortlist(arms), horizon
        self.height, self.growth = 1.0, self.policy.discount**-0.5
        self.safe = self.policy.discount**arms > 1e-60  # or a count could sink to the floor

    def choose(self, now: Round) -> int:
        shortlist = self.shortlist
        if not self.safe:
            return self.policy.choose(now)
        if self.turns.due:
            return self.turns.next(now.rng)
        if shortlist.clear((self.height - shortlist.height) * shortlist.steepest):
            return shortlist.leader
        shortlist.rank(self.height)
        return shortlist.pick(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        policy, shortlist = self.policy, self.shortlist
        if not self.safe:
            policy.observe(arm, reward)
            return
        if self.height > 1e30:  # start again from 1
            for a in range(len(policy.pulls)):
                policy.pulls[a] /= self.height**2
                policy.totals[a] /= self.height**2
                shortlist.slopes[a] *= self.height
            self.height = 1.0
            shortlist.forget()
        self.height *= self.growth
        pulls = policy.pulls[arm] + self.height**2
        total = policy.totals[arm] + self.height**2 * policy.rescale(reward)
        policy.pulls[arm], policy.totals[arm], shortlist.bases[arm] = pulls, total, total / pulls
        shortlist.slopes[arm] = clean_radius(pulls, self.horizon)


class Patient(Shortcut):
    """For the policy inside ``Late``, if its index does not change while its arm rests."""

    def start(self, arms: int, horizon: int) -> None:
        super().start(arms, horizon)
        first = np.inf if self.policy.untried else self.policy.means[0]
        self.board, self.horizon = Scoreboard(arms, first), horizon

    def choose(self, now: Round) -> int:
        self.rng = now.rng
        return self.board.best(now.rng)

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
        self.board.change(arm, self.policy.score(arm, Round(1, self.horizon, self.rng, None)))
