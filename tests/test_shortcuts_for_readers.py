"""A reader's index gets a shortcut only if that is sure to make the same choices."""

import math
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
import pytest
from test_shortcuts import assert_same_choices

import banditlib as bl
from banditlib.shortcuts.indices import Separable, Steady
from banditlib.shortcuts.rules import shortcut_for


@dataclass
class Stubborn(bl.IndexPolicy):
    c: float = 2

    def index(self, arm, now):
        return arm.mean + self.c * np.sqrt(math.log(now.horizon) / arm.pulls)


class Fading(bl.AveragingPolicy):
    def observe(self, arm, reward):
        super().observe(arm, reward)
        self.means *= 0.9


def subclass(index, **more):
    return type("Mine", (bl.IndexPolicy,), {"index": index, **more})()


WEIGHT, TABLE = 2.0, [1.0]


@pytest.mark.parametrize(
    ("policy", "shortcut"),
    [
        (Stubborn(), Separable),
        (subclass(lambda self, arm, now: np.log(now.t + 1) / arm.pulls + arm.mean), Separable),
        (subclass(lambda self, arm, now: -arm.pulls / (1 + arm.number)), Steady),
        (subclass(lambda self, arm, now: arm.mean + arm.number / arm.pulls), Steady),
        (lambda mean, n, t, T: mean + WEIGHT * math.sqrt(math.log(t) / n), Separable),
        (lambda mean, n, t, T, c=3: mean + bl.hoeffding_radius(n, c * np.log(t)), Separable),
        (lambda mean, n, t, T: mean + t**0.25 * n**-0.5 / math.log(T), Separable),
        (lambda mean, n, t, T: mean + sqrt(log(T * t**2) * sqrt(t) ** 0.0001 / n), Separable),
        (lambda mean, n, t, T: mean + 1 / n**2, Steady),
        (lambda mean, n, t, T: mean - 1 / n, Steady),
        (lambda mean, n, t, T: math.inf if n < 4 else mean if n < 9 else -math.inf, Steady),
    ],
)
def test_a_readers_index_gets_a_shortcut(policy, shortcut):
    policy = bl.IndexPolicy(policy) if callable(policy) else policy
    assert shortcut_for(policy, 600) is shortcut
    assert_same_choices(bl.BernoulliBandit(np.linspace(0, 1, 20)), policy, 600, runs=1)


@pytest.mark.parametrize(
    "policy",
    [
        bl.IndexPolicy(lambda mean, n, t, T: mean + t**1.01 / n),  # convex
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.sqrt(1 + t * t) / n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t) ** 2 / n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + 1 / (t * n)),  # falling
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(T / t) / n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + -1 * math.log(t) / n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t / 50) / n),  # negative at first
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t) / n**2),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t) * n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t) / (n + 1)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(t) / n + 1 / n**0.5),
        bl.IndexPolicy(lambda mean, n, t, T: mean + math.log(1 + t / n)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + mean * math.log(t) / n),
        bl.IndexPolicy(lambda mean, n, t, T: 2 * (mean + math.log(t) / n)),
        bl.IndexPolicy(lambda mean, n, t, T: (mean + np.sqrt(np.log(t) / n)) / np.log(T)),
        bl.IndexPolicy(lambda mean, n, t, T: math.sqrt(mean + math.log(t) / n)),
        bl.IndexPolicy(lambda mean, n, t, T: np.log(t) / n + mean + mean),
        bl.IndexPolicy(lambda mean, n, t, T: np.maximum(mean + np.log(t) / n, 1)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + np.minimum(np.log(t) / n, 1)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + np.log1p(t / n)),
        subclass(lambda self, arm, now: self.means.mean(), means=0.0),
        type("Mixed", (bl.IndexPolicy, Fading), {"index": lambda self, arm, now: arm.mean})(),
        bl.IndexPolicy(lambda mean, n, t, T: mean + min(1, math.log(t) / n)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + (9 if t == 77 else t) / n),
        bl.IndexPolicy(lambda mean, n, t, T: mean + (t / n if mean else 1 / n)),
        bl.IndexPolicy(lambda mean, n, t, T: mean + (t**400.0) ** 0.001 / n),  # overflows
        subclass(lambda self, arm, now: arm.mean + now.t / (1 + arm.pulls), initial=0),
        bl.IndexPolicy(lambda mean, n, t, T: mean + (lambda: t)()),
        bl.IndexPolicy(lambda mean, n, t, T: mean + np.random.random()),  # noqa: NPY002
        bl.IndexPolicy(lambda mean, n, t, T: mean + TABLE[0]),
        bl.IndexPolicy(lambda mean, n, t, T: mean + locals()["t"]),
        bl.IndexPolicy(lambda *given: given[2]),
        subclass(lambda self, arm, now: arm.mean * now.t),
        subclass(lambda self, arm, now: arm.mean + now[0]),
        subclass(lambda self, arm, now: arm.mean + now.rng.random()),
        subclass(lambda self, arm, now: arm.mean + self.pulls[0]),
        subclass(lambda self, arm, now: setattr(self, "c", self.c + 1) or self.c, c=0),
        subclass(lambda self, arm, now: self.c, c=0, observe=lambda self, arm, reward: None),
        subclass(lambda self, arm, now: self.c, c=property(lambda self: 1.0)),
        bl.Thompson(),
    ],
)
def test_any_other_index_is_asked_in_every_round(policy):
    assert not shortcut_for(policy, 600)


def test_an_index_that_counts_its_calls_is_not_steady():
    class Counting(bl.IndexPolicy):
        calls = 0

        def index(self, arm, now):
            self.calls += 1
            return self.calls

    assert not shortcut_for(Counting(), 600)


def test_an_index_may_name_a_variable_that_has_no_value_yet():
    policy = bl.IndexPolicy(lambda mean, n, t, T: mean if n else later)
    assert not shortcut_for(policy, 600)
    later = 0


def test_a_readers_bandit_may_change_what_an_index_reads(monkeypatch):
    class Telling(bl.BernoulliBandit):
        def context(self, t, rng):
            monkeypatch.setitem(globals(), "WEIGHT", t % 2)

    policy = subclass(lambda self, arm, now: arm.number == WEIGHT)
    played = bl.simulate(Telling([0.5, 0.5]), policy, 12, history=True)
    assert played.actions[0, 2:].tolist() == [1, 0] * 5
