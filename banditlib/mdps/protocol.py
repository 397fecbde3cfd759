"""The episodic protocol: what an agent must do. One run of a simulation is::

agent.start(task)
for n in range(1, task.episodes + 1):
    table = agent.plan(Episode(n, rng))
    state = rng.choice(mdp.states, p=mdp.initial)
    for h in range(mdp.horizon):
        action = table[h, state]
        next_state = rng.choice(mdp.states, p=mdp.P[state, action])
        agent.observe(h, state, action, mdp.R[state, action], next_state)
        state = next_state
"""

from typing import NamedTuple

import numpy as np

from banditlib.support.players import missing


class Task(NamedTuple):
    """What an agent is told before the first episode: everything but the transitions."""

    #: S.
    states: int
    #: A.
    actions: int
    #: H, the steps in one episode.
    horizon: int
    #: N, the number of episodes.
    episodes: int
    #: (states, actions) the rewards, in the MDP's own units.
    R: np.ndarray


class Episode(NamedTuple):
    """What an agent is told when it must plan."""

    #: The current episode, counted from 1.
    t: int
    #: The agent's own dice: a NumPy ``Generator`` that depends only on the seed and the run.
    rng: np.random.Generator


class Agent:
    """The base of all agents. Write the three methods, and keep any state on ``self``.

    Each run of a simulation starts from its own deep copy of the agent.
    """

    def start(self, task: Task) -> None:
        """Get ready for the ``Task``."""
        raise missing(self, "start")

    def plan(self, now: Episode) -> np.ndarray:
        """A table [h, s] of whole numbers: the action to take at each step and state."""
        raise missing(self, "plan")

    def observe(self, h: int, state: int, action: int, reward: float, next_state: int) -> None:
        """Learn from one step of the episode."""
        raise missing(self, "observe")
