"""The solver's entry points: the top ply, which must name a real move."""

import numpy as np

from sheepsearch_kernels.contract import OVER
from sheepsearch_kernels.lowlevel.bits import as_int, popcount
from sheepsearch_kernels.lowlevel.jit import Array, Record, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank, scratch
from sheepsearch_kernels.search.counters import is_stopped

from ...search.ordering import sort_by_weight
from ..network.policy import MAX_SLIDE_MOVES
from ..rules import moves
from ..rules.moves import HEX_SCORE
from ..rules.regions import LAND, SIDE, divide, look_from
from . import killers
from . import ordering as order
from . import paranoid as coalition
from . import two_player as duel
from .sides import follow
from .transposition import UNBOUNDED


@kernel
def attempt_duel(board: Record, state: Record, job: Record, meter: Record, entries: Array, target: int) -> None:
    """Test the hero's score against a target, and put the answer in `job`. For two players."""
    job.finished = moves.mover(board, state) == OVER
    if job.finished:
        job.score = coalition.final_score(board, state, job.hero)
        return
    sign = 1 if as_int(state.turn) == job.hero else -1
    target = target if sign > 0 else 1 - target
    side, child, land = blank(SIDE), blank(SIDE), blank(LAND)
    codes, scores = scratch(np.uint32, MAX_SLIDE_MOVES), scratch(np.float32, MAX_SLIDE_MOVES)
    look_from(state, as_int(state.turn), board, side)
    divide(board, side, land)
    lead, best = HEX_SCORE * (popcount(side.my_hexes) - popcount(side.their_hexes)), -UNBOUNDED
    ply, count = job.plies[side.ply], state.count
    order.reconsider(board, side, land, target - lead, ply, codes, scores)
    job.hopeful = side.doomed == (sign < 0)
    killers.favour(ply, codes, scores, count)
    sort_by_weight(codes, scores, count)
    for place in range(count):
        gain = lead + follow(board, side, child, as_int(codes[place]))
        score = gain - duel.search(board, child, job, meter, address(entries), gain + 1 - target)
        if is_stopped(meter):
            return
        if score > best:
            best, job.move = score, codes[place]
        if best >= target:
            killers.remember(ply, job.move, meter.nodes)
            break
    job.score, job.finished = sign * best, True


@kernel
def attempt_coalition(board: Record, state: Record, job: Record, meter: Record, entries: Array, target: int) -> None:
    """The same for three or four players."""
    job.score = coalition.search(board, state, job, meter, address(entries), target, as_int(0))
    job.finished = not is_stopped(meter)
