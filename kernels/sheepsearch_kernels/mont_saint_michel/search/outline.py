"""The race in a few numbers, for putting advice into words."""

import numpy as np

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import as_int, each
from sheepsearch_kernels.lowlevel.jit import inline, kernel
from sheepsearch_kernels.lowlevel.memory import blank, scratch
from sheepsearch_kernels.lowlevel.records import Array, Record, shape

from ..evaluation.aims import Aims, chart_aims
from ..evaluation.chart import Chart, cost_of, gaps_in
from ..evaluation.plans import Plan, best_plans, entrance_of, quicker_first
from ..rules.board import DIRECTIONS
from ..rules.secrets import look_alikes
from ..rules.state import Rules, State
from .root import write_beliefs


class _Plan(Record):
    turns: float
    entrance: int
    gaps: int


class Outline(Record):
    risk: _Plan
    look: _Plan
    turns: Array[float] = shape(MAX_PLAYERS)


@inline
def _note(view: State, chart: Chart, plan: Plan, note: _Plan) -> None:
    note.turns = plan.turns
    note.entrance = entrance_of(plan.goal)
    note.gaps = gaps_in(cost_of(chart, as_int(view.pawns[plan.pawn]), plan.goal))


@kernel
def outline_race(rules: Rules, view: State, viewer: int, outline: Outline) -> None:
    """The viewer's two plans, and the turns that the viewer expects each player to need if nobody gets in the way."""
    aims = blank(Aims)
    beliefs = scratch(np.float64, DIRECTIONS)
    chart_aims(rules, view, aims)
    write_beliefs(rules, viewer, as_int(view.green), beliefs)
    risk, look = best_plans(rules, aims.chart, aims.survey, viewer, as_int(view.green))
    _note(view, aims.chart, risk, outline.risk)
    _note(view, aims.chart, look, outline.look)
    for player in range(rules.players):
        outline.turns[player] = 0.0
        for green in each(np.uint64(view.green)):
            plans = best_plans(rules, aims.chart, aims.survey, player, look_alikes(view, player, green))
            plan, _ = quicker_first(plans)
            turns = plan.if_green if entrance_of(plan.goal) == green else plan.if_red
            outline.turns[player] += beliefs[green] * turns
    outline.turns[viewer] = min(risk.turns, look.turns)
