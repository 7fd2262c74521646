"""A small quantised network that guesses each player's final hexes and chance to win.

    stack   = rectify(the sum of its features' rows)
    player  = rectify(the sum of their stacks and of their own features' rows)
    outputs = player · the row for hexes,  player · the row for winning at this stage

The features are counts, such as exits, room and who gets where first, so they carry over to any board. They are
written as one stream, which training reads too. For each player:  stacks | PLAYER_FEATURES | STACK_FEATURES each.
"""

import math

import numpy as np

from ..bits import NONE, as_int, bit, each, popcount
from ..game import MAX_PLAYERS
from ..jit import Bits, Pointer, Record, inline, routine
from ..memory import advance, blank, scratch
from ..vector import dot, load_row, plus, rectify
from .board import DIRECTIONS, MAX_HEXES, bottlenecks, largest_flock, neighbours, step
from .features import Tables, row, slides_of, sum_rows
from .moves import MAX_SHEEP
from .regions import LAND, SIDE, divide, look_from, most_moves, reach, spare, sure_moves, total_spare

SCALE = 512  # weight units to 1.0
_HELD = MAX_SHEEP + 1
_MAX_LOGIT = 300.0  # keeps exp finite
_LEAD = 6  # the greatest lead in hexes or flock that is told apart

TABLES = Tables()
_SEAT = TABLES.add(_HELD, MAX_PLAYERS, MAX_PLAYERS - 1)
_CEILING = TABLES.add(_HELD, 12)
_FLOOR = TABLES.add(_HELD, MAX_SHEEP)
_TERRITORY = TABLES.add(MAX_SHEEP, 22)
_SLIDE_TERRITORY = TABLES.add(MAX_SHEEP, 22)
_DISPUTED = TABLES.add(MAX_SHEEP, 12, 2)
_HEX_LEAD = TABLES.add(2 * _LEAD + 1, 12, 2)
_FLOCK_LEAD = TABLES.add(2 * _LEAD + 1, 8, 3)
PLAYER_FEATURES = len(TABLES)
_EXITS = TABLES.add(MAX_SHEEP, 6, MAX_PLAYERS)
_SAFE_EXITS = TABLES.add(10, 5, 6)
_RUNS = TABLES.add(MAX_SHEEP, 14)
_ROOM = TABLES.add(MAX_SHEEP, 20)
_PRIVATE_ROOM = TABLES.add(MAX_SHEEP, 14)
_HOME = TABLES.add(MAX_SHEEP, 16)
_LANDINGS = TABLES.add(10, 6, 3)
_SHARED_EXITS = TABLES.add(6, 5, 4)
_RIVALS_NEAR = TABLES.add(10, 10, 5)
_FRIENDS_NEAR = TABLES.add(10, 8, 5)
_BEYOND = TABLES.add(MAX_SHEEP, 12)
STACK_FEATURES = len(TABLES) - PLAYER_FEATURES
STAGES = 10
_WINNING = TABLES.add(MAX_PLAYERS - 1, STAGES)
HEXES_ROW = TABLES.add(1)[0]

MAX_STREAM = MAX_PLAYERS * (1 + PLAYER_FEATURES + MAX_SHEEP // 2 * STACK_FEATURES)


@inline
def winning_row(board: Record, state: Record) -> int:
    return row(_WINNING, board.players - 2, popcount(state.free) * 2 // (3 * board.players), 0)


@inline
def _others(board: Record, sets: Pointer, player: int) -> Bits:
    union = NONE
    for other in range(board.players):
        union |= sets[other] if other != player else NONE
    return union


@inline
def _best_other(board: Record, counts: Pointer, player: int) -> int:
    best = 0
    for other in range(board.players):
        best = max(best, counts[other] if other != player else 0)
    return best


@inline
def _lead(board: Record, counts: Pointer, player: int) -> int:
    return max(0, _LEAD + counts[player] - _best_other(board, counts, player))


@inline
def _in_line(board: Record, hexes: Bits, free: Bits) -> Bits:
    """The free hexes up to three steps in a line from these."""
    found = NONE
    for direction in range(DIRECTIONS):
        ahead = hexes
        for _ in range(3):
            ahead = step(board, ahead, direction) & free
            found |= ahead
    return found


@inline
def _claim_territory(board: Record, free: Bits, stacks: Pointer, territory: Pointer) -> Bits:
    """Give each hex to the player whose stack is the fewest steps away. Returns the hexes where that is a tie."""
    edges, disputed = scratch(np.uint64, MAX_PLAYERS), NONE
    for player in range(board.players):
        edges[player], territory[player] = stacks[player], NONE
    while free:
        reached = NONE
        for player in range(board.players):
            edges[player] = neighbours(board, edges[player]) & free
            disputed |= reached & edges[player]
            reached |= edges[player]
            territory[player] |= edges[player]
        free &= ~reached if reached else NONE
    return disputed


@routine
def describe(board: Record, state: Record, stream: Pointer) -> int:
    """Write the features of an unfinished game, and return the stream's length."""
    side, land = blank(SIDE), blank(LAND)
    look_from(state, 0, board, side)
    divide(board, side, land)
    free, live, narrow = side.free, side.mine | side.theirs, bottlenecks(board, side.free)

    stacks, territory = scratch(np.uint64, MAX_PLAYERS), scratch(np.uint64, MAX_PLAYERS)
    runs, landings = scratch(np.uint64, MAX_PLAYERS), scratch(np.uint64, MAX_PLAYERS)
    second_runs, ceilings = scratch(np.uint64, MAX_PLAYERS), scratch(np.int64, MAX_PLAYERS)
    flocks = scratch(np.int64, MAX_PLAYERS)
    stack_runs, stack_landings = scratch(np.uint64, MAX_HEXES), scratch(np.uint64, MAX_HEXES)
    for player in range(board.players):
        stacks[player], runs[player], landings[player] = live & state.own[player], NONE, NONE
        onward = NONE
        for stack in each(stacks[player]):
            stack_runs[stack], stack_landings[stack] = slides_of(board, free, bit(stack))
            runs[player] |= stack_runs[stack]
            landings[player] |= stack_landings[stack]
            onward |= stack_landings[stack] if spare(side, stack) > 1 else NONE
        second_runs[player] = runs[player] | _in_line(board, onward, free)
        ceilings[player] = popcount(state.own[player]) + most_moves(side, land, stacks[player])
        flocks[player] = largest_flock(board, state.own[player])
    disputed = _claim_territory(board, free, stacks, territory)

    length = 0
    for player in range(board.players):
        mine, rivals = stacks[player], live ^ stacks[player]
        seat = player - as_int(state.turn) + (board.players if player < state.turn else 0)
        held, sheep, home = popcount(state.own[player]), total_spare(side, mine), territory[player] & ~disputed
        rival_runs, rival_landings = _others(board, runs, player), _others(board, landings, player)
        sooner = runs[player] & ~rival_runs | second_runs[player] & ~_others(board, second_runs, player)
        private = ~reach(land, rivals)

        stream[length] = popcount(mine)
        rows = advance(stream, length + 1)
        rows[0] = row(_SEAT, held + sheep, seat, board.players - 2)
        rows[1] = row(_CEILING, ceilings[player], popcount(free) // 3, 0)
        rows[2] = row(_FLOOR, held + sure_moves(board, side, land, mine, rivals)[1], sheep, 0)
        rows[3] = row(_TERRITORY, sheep, popcount(home), 0)
        rows[4] = row(_SLIDE_TERRITORY, sheep, popcount(sooner), 0)
        rows[5] = row(_DISPUTED, sheep, popcount(territory[player] & disputed), seat)
        rows[6] = row(_HEX_LEAD, _lead(board, ceilings, player), sheep, seat)
        rows[7] = row(_FLOCK_LEAD, _lead(board, flocks, player), sheep, abs(_lead(board, ceilings, player) - _LEAD))
        length += 1 + PLAYER_FEATURES

        for stack in each(mine):
            sheep, exits, ends = spare(side, stack), board.around[stack] & free, stack_landings[stack]
            near = exits | neighbours(board, exits) & free
            own_ground = near & home | neighbours(board, near & home) & home
            company, friends = neighbours(board, near), mine ^ bit(stack)
            widest = 0
            for end in each(ends):
                widest = max(widest, popcount(board.around[end] & free))
            rows = advance(stream, length)
            rows[0] = row(_EXITS, sheep, popcount(exits) - 1, seat)
            threats = 2 * min(2, popcount(exits & rival_landings)) + (seat > 0)
            rows[1] = row(_SAFE_EXITS, sheep - 1, popcount(exits & ~rival_landings), threats)
            rows[2] = row(_RUNS, sheep, popcount(stack_runs[stack]) - 1, 0)
            rows[3] = row(_ROOM, sheep, popcount(land.room[stack]) - 1, 0)
            rows[4] = row(_PRIVATE_ROOM, sheep, popcount(land.room[stack] & private), 0)
            rows[5] = row(_HOME, sheep, popcount(own_ground), 0)
            rows[6] = row(_LANDINGS, sheep - 1, widest, popcount(ends & narrow))
            shared = popcount(exits & neighbours(board, friends))
            rows[7] = row(_SHARED_EXITS, popcount(exits) - 1, popcount(exits & rival_runs), shared)
            rows[8] = row(_RIVALS_NEAR, sheep - 1, popcount(near) - 1, (total_spare(side, company & rivals) + 2) // 3)
            rows[9] = row(_FRIENDS_NEAR, sheep - 1, total_spare(side, company & friends), popcount(own_ground) >> 1)
            rows[10] = row(_BEYOND, sheep, popcount((ends | neighbours(board, ends)) & free & ~rival_runs), 0)
            length += STACK_FEATURES
    return length


@routine
def predict(board: Record, state: Record, weights: Pointer, chances: Pointer, hexes: Pointer) -> None:
    """Each player's chance to win, and their final hexes give or take a number that is the same for all."""
    stream = scratch(np.uint16, MAX_STREAM)
    describe(board, state, stream)
    winning, counting = load_row(weights, winning_row(board, state)), load_row(weights, HEXES_ROW)
    rows, total = stream, 0.0
    for player in range(board.players):
        count, summary = rows[0], sum_rows(weights, advance(rows, 1), PLAYER_FEATURES)
        rows = advance(rows, 1 + PLAYER_FEATURES)
        for _ in range(count):
            summary = plus(summary, rectify(sum_rows(weights, rows, STACK_FEATURES)))
            rows = advance(rows, STACK_FEATURES)
        hexes[player] = dot(rectify(summary), counting) / SCALE**2
        chances[player] = math.exp(max(-_MAX_LOGIT, min(_MAX_LOGIT, dot(rectify(summary), winning) / SCALE**2)))
        total += chances[player]
    for player in range(board.players):
        chances[player] /= total
