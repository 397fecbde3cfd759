"""Ways to save time that change no law. Nothing here is needed to understand the book.

A listing looks at every arm in every round, though only one arm has changed. A shortcut wraps a
policy, and answers ``choose`` from one of the ``structures``, which needs only that one change. It
draws the same random numbers, and the tests hold it to the same choices. ``Passes`` and ``Advised``
say where they keep only the law. Unequal scores that agree to 12 digits may also tie otherwise.

=========================================  ====================================================
Greedy, MOSS                               ``indices.Steady``
UCB1, AlphaUCB, PsiUCB with a Gaussian ψ   ``indices.Separable``
PsiUCB with another ψ, KLUCB               ``ceilings.Concave``, ``ceilings.Capped``
EpsilonGreedy, Softmax, EXP3, EXP4         ``draws``: Dithering, Warm, Weighted, Advised
UniformExploration, the two Knockouts      ``passes``
SlidingWindowUCB, DiscountedUCB, Late      ``changing``: Sliding, Fading, Patient
LinUCB, DisjointLinUCB                     ``linear.Fitting``
A reader's index                           Steady or Separable, if ``rules`` can prove it suits
=========================================  ====================================================

A shortcut that needs a formula from a topic's module lives there, beside its policy.
"""

from typing import Any

from banditlib.bandits.protocol import Policy


class Shortcut(Policy):
    """Plays as ``policy`` does. A subclass writes ``choose``."""

    def __init__(self, policy: Any) -> None:
        self.policy = policy

    def start(self, arms: int, horizon: int) -> None:
        self.policy.start(arms, horizon)

    def observe(self, arm: int, reward: float) -> None:
        self.policy.observe(arm, reward)
