"""Drawing a place with a chance in proportion to its weight."""

import math

import numpy as np

from banditlib.choosing import BAND, leaves, weigh


class Lottery:
    """``softmax``, and a draw from it, in time ln K when the scores change one at a time.

    It keeps the very sums that ``softmax`` would find. EXP3 magnifies any difference in rounding.
    """

    def __init__(self, scores: np.ndarray, rate: float) -> None:
        self.size, self.rate = leaves(len(scores)), rate
        self.sums = np.zeros(2 * self.size)
        self.shift, self.total = weigh(scores, rate, self.sums), self.sums[1]
        self.least, self.most = self.size * math.exp(1 - BAND / 2), math.exp(BAND / 2 - 1)

    def update(self, scores: np.ndarray, place: int) -> None:
        """Learn that one score has changed."""
        node = self.size + place
        self.sums[node] = total = math.exp(min(self.rate * scores[place] - self.shift, BAND / 2))
        while node > 1:
            total, node = total + self.sums[node ^ 1], node >> 1
            self.sums[node] = total
        self.total = total
        if not self.least < total < self.most:  # the shift may have changed
            self.shift, self.total = weigh(scores, self.rate, self.sums), self.sums[1]

    def draw(self, rng: np.random.Generator) -> int:
        """What ``rng.choice`` would choose."""
        node, rest = 1, rng.random() * self.total
        while node < self.size:
            left = self.sums[2 * node]
            node *= 2
            if rest >= left and self.sums[node + 1] > 0:
                node, rest = node + 1, rest - left
        return node - self.size


def locate(point: float, shares: np.ndarray) -> int:
    """The share in which ``point`` falls, if they lie end to end. We pass eight at a stride."""
    place = 0
    while place + 16 < len(shares):
        stride = 0.0
        for i in range(8):
            stride += shares[place + i]
        if point < stride:
            break
        point, place = point - stride, place + 8
    while place + 1 < len(shares) and point >= shares[place]:
        point, place = point - shares[place], place + 1
    while shares[place] == 0:  # rounding has carried us past the last that can happen
        place -= 1
    return place
