"""Running the planner's kernel."""

from functools import partial
from typing import NamedTuple

from sheepsearch.engine.run import Run
from sheepsearch.game import Game
from sheepsearch.text.cells import Cell
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.sheep_collapse.planner.bounds import BLOCKS_FIRST, Job
from sheepsearch_kernels.sheep_collapse.planner.routes import plan_day

from .notation import cell_at, read_action, spell_chain

DEFAULT_TIME = 10.0
_QUICK_EFFORT = 2_000_000  # tried on the calling thread: most plans take less time than starting another


class Route(NamedTuple):
    turns: tuple[tuple[str, ...], ...]
    cells: list[Cell]  # the start, and each cell entered
    proven: bool


def find_route(game: Game, run: Run, block_worth: int = BLOCKS_FIRST, home: bool = True) -> Route:
    job = records.new(Job)
    job["block_worth"] = block_worth
    job["home"] = home
    counters = run.all_counters()[0]
    counters["node_limit"] = _QUICK_EFFORT
    jit.prepare(plan_day, game.rules, game.state, job, counters)
    plan_day(game.rules, game.state, job, counters)
    if not job["proven"] and not run.is_spent():
        quick = job
        job = records.copy(quick)
        counters = run.all_counters()[0]
        run.together([partial(plan_day, game.rules, game.state, job, counters)])
        if quick["value"] > job["value"]:
            job = quick

    turns = [spell_chain(code) for code in job["turns"][game.state["round"] - 1 :].tolist()]
    cells = [cell_at(int(job["start"]))]
    for turn in turns:
        for move in turn:
            if action := read_action(move):
                cells += action.path(cells[-1])
    if game.phase == "place":
        turns[0].insert(0, game.move_name(int(job["start"])))
    return Route(tuple(map(tuple, turns)), cells, bool(job["proven"]))
