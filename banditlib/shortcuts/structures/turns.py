"""Drawing lots among tied arms, one after another, without a search."""

import numpy as np

from banditlib.choosing import draw_lots

FEW = 15
IN_ORDER = 0xEDCBA9876543210  # the numbers from 0 to 14, each in four bits


class Turns:
    """The arms that are still ``due`` a turn, in order, at the front of ``queue``.

    The last few stay where they are, and one word, ``places``, lists those of them that are due.
    """

    def __init__(self, arms: int) -> None:
        self.queue = np.arange(arms, dtype=np.int32)
        self.begin(arms)

    def begin(self, due: int) -> None:
        """Give this many arms from the front of the queue a turn each."""
        self.due, self.places = due, IN_ORDER

    def next(self, rng: np.random.Generator) -> int:
        """What ``argmax`` would choose among them. That arm is then no longer due."""
        place = draw_lots(self.due, rng)
        self.due -= 1
        if self.due >= FEW:
            return self.take(place)
        shift, places = 4 * place, self.places
        self.places ^= (places ^ places >> 4) >> shift << shift  # close up over those four bits
        return int(self.queue[places >> shift & 15])

    def take(self, place: int) -> int:
        """Take an arm from the queue, and close the gap."""
        arm, rest = int(self.queue[place]), self.queue[place:]
        for i in range(self.due - place):
            rest[i] = rest[i + 1]
        return arm


class Shuffled(Turns):
    """Turns that leave every arm in the queue, ready for another pass. A long queue gets out of
    order, so the lots then fall on other arms than ``argmax``'s would, though just as fairly."""

    def take(self, place: int) -> int:
        queue, last = self.queue, self.due
        arm = queue[place]
        queue[place], queue[last] = queue[last], arm
        return int(arm)
