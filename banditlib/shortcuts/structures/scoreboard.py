"""``argmax`` of scores that may change anywhere, one at a time."""

import numpy as np

from banditlib.choosing import clearing, draw_lots
from banditlib.shortcuts.structures.shortlist import Shortlist


class Scoreboard(Shortlist):
    """A shortlist with no slopes. A place stays among the ``tied`` until its score changes."""

    def __init__(self, places: int, score: float) -> None:
        super().__init__(places)
        self.bases[:places] = score

    def best(self, rng: np.random.Generator) -> int:
        """What ``argmax`` would choose."""
        tied = self.tied
        stands = self.level > self.bar if tied.due else self.clear(0.0)
        if not stands:
            self.rank(0.0)
        if tied.due:
            self.leader = int(tied.queue[draw_lots(tied.due, rng)])
        return self.leader

    def change(self, place: int, score: float) -> None:
        """Give a place a new score."""
        tied, old = self.tied, self.bases[place]
        self.bases[place] = score
        if old <= self.cut < score:
            self.enlist(place)
        if (tied.due or place != self.leader) and score != old:
            rest = max(self.rival(), self.bases[self.leader])
            self.bar = max(self.bar, score)
            if score > clearing(rest):  # a new leader, alone on top
                self.leader, self.bar, tied.due = place, rest, 0
            elif tied.due and old >= self.level:  # one of the tied drops out
                spot, tied.due = _ahead(place, tied.queue[: tied.due]), tied.due - 1
                tied.take(spot)
                self.bar = self.bar if tied.due else np.inf

    def enlist(self, place: int) -> None:
        """Put a place on the list, in order, unless it is there."""
        names, spot = self.names, _ahead(place, self.names[: self.count])
        if spot == self.count or names[spot] != place:
            for i in range(self.count, spot, -1):
                names[i] = names[i - 1]
            names[spot], self.count = place, self.count + 1


def _ahead(place: int, places: np.ndarray) -> int:
    count = 0
    for i in range(len(places)):
        count += places[i] < place
    return int(count)
