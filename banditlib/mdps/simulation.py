"""``simulate_episodes``: let an agent learn an MDP many times, and collect the results."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from banditlib.mdps.loop import EpisodeRuns
from banditlib.mdps.model import MDP, value_iteration
from banditlib.mdps.planner import EstimatedModel, Planner, reward_scale
from banditlib.mdps.protocol import Agent
from banditlib.support import validation
from banditlib.support.built_in import all_ours
from banditlib.support.checkpoints import choose_checkpoints
from banditlib.support.players import own_copy, require
from banditlib.support.runs import play_all

METHODS = {"start": "before episode 1", "plan": "in episode 1", "observe": "in episode 1"}


@dataclass(frozen=True, eq=False)
class EpisodeHistory:
    """Every episode of every run. All arrays start with the axes (runs, episodes)."""

    #: (..., horizon, states, actions) a ``Planner``'s values Q̂, in the MDP's own units. For
    #: other agents they are NaN.
    Q: np.ndarray = field(repr=False)
    #: (..., horizon, states) the policy that was followed.
    policies: np.ndarray = field(repr=False)
    #: (...) that policy's true value.
    values: np.ndarray = field(repr=False)
    #: (..., horizon + 1) the states that were visited.
    states: np.ndarray = field(repr=False)

    @cached_property
    def V(self) -> np.ndarray:
        """(..., horizon + 1, states) the planner's values V̂; the last row is 0."""
        return np.pad(self.Q.max(axis=-1), [(0, 0), (0, 0), (0, 1), (0, 0)])

    @cached_property
    def actions(self) -> np.ndarray:
        """(..., horizon) the actions that were taken."""
        return np.take_along_axis(self.policies, self.states[..., :-1, None], axis=-1)[..., 0]

    @cached_property
    def visits(self) -> np.ndarray:
        """(..., horizon, states, actions) m = N_h(s, a), counted over earlier episodes only."""
        counts = np.zeros(self.Q.shape, dtype=np.int64)
        run, episode, h = np.ix_(*map(range, self.actions[:, :-1].shape))
        counts[run, episode + 1, h, self.states[:, :-1, :-1], self.actions[:, :-1]] = 1
        return np.cumsum(counts, axis=1, out=counts)


@dataclass(frozen=True, eq=False)
class EpisodeResult:
    """What happened in each run. Regret is Σ (V* − V^π), with each V^π computed exactly."""

    mdp: MDP
    policy: Agent
    episodes: int
    #: (checkpoints,) the episodes after which regret was recorded.
    checkpoints: np.ndarray = field(repr=False)
    #: (runs, checkpoints) regret up to those episodes.
    curve: np.ndarray = field(repr=False)
    #: (runs, horizon, states, actions) the counts N_h(s, a) after the last episode.
    visits: np.ndarray = field(repr=False)
    _history: EpisodeHistory | None = field(repr=False)

    @property
    def regret(self) -> np.ndarray:
        """(runs,) regret after the last episode."""
        return self.curve[:, -1]

    @property
    def regret_range(self) -> tuple[float, float]:
        """The least and the most regret that a run could have: 0, and N V* if no reward is
        negative."""
        worst = self.mdp.horizon * self.mdp.R.min(initial=0)
        return 0.0, self.episodes * float(value_iteration(self.mdp).value - worst)

    @property
    def history(self) -> EpisodeHistory:
        """Every episode. Needs ``history=True``."""
        if self._history is None:
            raise ValueError(
                "Episodes were not recorded. Call simulate_episodes with history=True."
            )
        return self._history


def simulate_episodes(
    mdp: MDP,
    policy: Agent,
    episodes: int,
    runs: int = 1,
    seed: int = 0,
    *,
    checkpoints: int | ArrayLike | None = None,
    history: bool = False,
    n_jobs: int | None = None,
    compile: bool | None = None,
) -> EpisodeResult:
    """Let the agent ``policy`` play ``episodes`` episodes of ``mdp``, in ``runs`` runs.

    The other arguments are as for ``simulate``.
    """
    validation.instance("mdp", mdp, MDP, "bl.river_swim()")
    require("policy", policy, METHODS, Agent, "bl.UCBVI(delta=0.05)")
    episodes, runs = validation.whole("episodes", episodes), validation.whole("runs", runs)
    times = choose_checkpoints(checkpoints, episodes, runs)
    H, S, A = mdp.horizon, mdp.states, mdp.actions
    ours, planner, history = all_ours(policy), isinstance(policy, Planner), bool(history)
    agent = policy if ours else own_copy(policy)
    plan = EpisodeRuns(mdp, agent, _planned if planner else _nothing, times, history, planner)
    plan.ours, plan.trial = ours, 0 if ours else 3
    validation.fits_in_memory(
        8.0 * runs * (len(times) + H * S * A)
        + 16.0 * runs * episodes * history * H * (S * A + S + 1)  # history.visits and .V too
        + 128.0 * H * S * A
        + 48.0 * planner * EstimatedModel.room(plan.task),
        f"runs={runs:,} of episodes={episodes:,} with history={history} on {mdp}",
        "Use fewer runs" + (", fewer episodes or history=False." if history else "."),
    )
    curve, visits, Q, *log = play_all(plan, runs, seed, n_jobs, compile, usually=ours)
    if not planner:
        Q = np.broadcast_to(np.nan, (runs, episodes, H, S, A))
    elif (scale := reward_scale(mdp.R)) != (0, 1):
        Q *= scale[1]
        Q += scale[0] * np.arange(H, 0, -1)[:, None, None]
    recorded = EpisodeHistory(Q, *log) if history else None
    return EpisodeResult(mdp, policy, episodes, times, curve, visits, recorded)


def _planned(agent: Planner) -> np.ndarray:
    return agent.Q


def _nothing(agent: Agent) -> None:
    return None
