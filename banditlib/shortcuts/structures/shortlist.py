"""``argmax`` in time about √K, when the scores change one at a time or all drift along lines."""

import numpy as np

from banditlib.choosing import clearing, tying
from banditlib.compiling import either
from banditlib.shortcuts.structures.turns import FEW, Turns


class Shortlist:
    """Follows the largest of the scores base + height × slope, as the height rises from 0.

    There are three circles. The ``leader``, and any places in ``tied``, came first in the last
    ranking, at ``level``, and no other was above the ``bar``. A ranking looks only at the places in
    ``names``, as no other is above the ``cut``. When they all sink to that, we look at every place.

    The level is the lowest score that ties with the top, and a bar of ∞ forces a ranking. A new
    list goes ``depth`` below the level, and ``spent`` counts the places scanned since it was made.
    """

    def __init__(self, places: int) -> None:
        self.bases, self.slopes = np.zeros((2, places + 1))
        self.bases[places] = -np.inf  # a spare place, which never wins
        self.tied, self.leader, self.level = Turns(places), 0, 0.0
        self.names, self.depth, self.spent = np.zeros(places, dtype=np.int64), 0.0, 0
        self.forget()

    def forget(self) -> None:
        """Allow for any change to the scores."""
        self.bar, self.cut, self.count = np.inf, np.inf, 0
        self.height, self.steepest = 0.0, 0.0
        self.tied.begin(0)

    def score(self, place: int) -> float:
        """A place's score, at the height of the last ranking."""
        return self.bases[place] + self.height * self.slopes[place]

    def rival(self) -> float:
        """The most that any place but the leader scores, at that height."""
        return max(self.bar, either(self.tied.due > 0, clearing(self.level), -np.inf))

    def clear(self, drift: float) -> bool:
        """Whether the leader is alone on top, if no other has risen by more than ``drift``."""
        return self.score(self.leader) > clearing(self.rival() + drift)

    def still_tied(self, drift: float) -> bool:
        """Whether, on the same terms, the leader has fallen behind those that tied with it."""
        if not self.tied.due:
            return False
        self.bar = max(self.bar, self.score(self.leader))
        return self.level > self.bar + drift

    def pick(self, rng: np.random.Generator) -> int:
        """After ``rank``, or while ``still_tied``: what ``argmax`` would choose."""
        if self.tied.due:
            self.leader = self.tied.next(rng)
        return self.leader

    def rank(self, height: float) -> None:
        """Find who comes first at this height."""
        self.cut += (height - self.height) * self.steepest
        self.height = height
        self.scan()
        if self.level <= self.cut or self.spent > 3 * len(self.names) + 200:
            self.refill()
            self.scan()
        due = 0
        if self.bar >= self.level:
            queue, level, bar = self.tied.queue, self.level, self.cut
            for i in range(self.count):
                queue[due], score = self.names[i], self.score(self.names[i])
                due, bar = due + (score >= level), max(bar, either(score >= level, -np.inf, score))
            self.bar = bar
        self.tied.begin(due)

    def scan(self) -> None:
        """Score the list. The leader comes last, so the rest need not wait for its new score."""
        self.level, self.bar, old, spare = -np.inf, self.cut, self.leader, len(self.names)
        for i in range(self.count):
            self.compare(either(self.names[i] == old, spare, self.names[i]))
        self.compare(old)
        self.level, self.spent = tying(self.level), self.spent + self.count

    def compare(self, place: int) -> None:
        score, top = self.score(place), self.level
        self.leader = either(score > top, place, self.leader)
        self.level, self.bar = max(top, score), max(self.bar, min(top, score))

    def refill(self) -> None:
        """Make a new list, down to some way below the top of the old one. We aim at √K places."""
        places, count, cut, steepest = len(self.names), 0, -np.inf, 0.0
        lowest = self.level - self.depth if places > FEW else -np.inf
        for place in range(places):
            self.names[count], score = place, self.score(place)
            count += score >= lowest
            cut = max(cut, either(score >= lowest, -np.inf, score))
            steepest = max(steepest, self.slopes[place])
        self.count, self.cut, self.steepest, self.spent = count, cut, steepest, 0
        least = 1e-5 * abs(self.level) if abs(self.level) < np.inf else 0.0
        self.depth = max(least, self.depth * (1.5 if count * count < places else 0.8))
