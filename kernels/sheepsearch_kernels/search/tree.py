"""The memory of an MCTS search: nodes in a hash table, each with a run of edges.

A node is a decision, found by what its player knows (`contract.view_key`). So transpositions share their statistics,
and chance needs no nodes. Statistics are only in the edges.

Most nodes get few visits, so a new one has edges only for its FIRST_EDGES likeliest choices. Once all of those have
been tried it is *widened*: they are copied to a new run, and the other choices follow them. In a game with
rare choices, a much visited node is widened once more for those.

Threads share the tree. Visits and totals are atomic additions, and a visit is counted before its result. So an edge's
total never passes its visits. A proof is a plain write. A clash, or a widening in the middle of another thread's
simulation, may lose a proof or one result, but it cannot make up a false one.

A proof:   bits 4-7 the players who lose whatever they do | bits 0-3 those who can force a win of their own
"""

import math

import numpy as np

from ..contract import MAX_PLAYERS
from ..lowlevel.bits import NONE, as_int
from ..lowlevel.jit import Array, Bits, Record, inline, kernel, layout, routine
from ..lowlevel.memory import atomic_load, field_address

NO_NODE = -1
PRIOR_SCALE = (1 << 16) - 1
WINS_MASK = (1 << MAX_PLAYERS) - 1
LOSES_SHIFT = MAX_PLAYERS
FIRST_EDGES = 6
# A node's width. It is WIDE with all its choices, and EXHAUSTIVE if those leave no legal move out.
NARROW, WIDENING, WIDE, EXHAUSTIVE = range(4)
_PROBES = 8
_HALF = np.uint64(32)

EDGE = layout(
    ("move", "u4"),
    ("prior", "u2"),  # out of PRIOR_SCALE
    ("proof", "u1"),
    ("visits", "f8"),
    ("total", "f8"),  # of the mover's shares
)
NODE = layout(
    ("key", "u8"),
    ("first", "u4"),  # edge; 0 until the edges are written
    ("count", "u2"),
    ("width", "u1"),  # NARROW and so on
    ("marked", "?"),  # to be kept for the next search
)


@inline
def wins(proof: int, player: int) -> bool:
    return ((proof >> player) & 1) != 0


@inline
def loses(proof: int, player: int) -> bool:
    return ((proof >> (LOSES_SHIFT + player)) & 1) != 0


@inline
def find_slot(nodes: Array, key: Bits) -> int:
    """The node with this key, or else an empty one for it, or else NO_NODE."""
    assert key != NONE
    home = as_int(((key >> _HALF) * np.uint64(len(nodes) - _PROBES)) >> _HALF)
    for index in range(home, home + _PROBES):
        stored = atomic_load(field_address(nodes[index], "key"))
        if stored == key or stored == NONE:  # noqa: SIM109 - a tuple is slower
            return index
    return NO_NODE


@inline
def is_expanded(node: Record) -> bool:
    return atomic_load(field_address(node, "first")) != 0


@inline
def span_of(node: Record) -> tuple[int, int]:
    """Where its edges start and end. Widening writes `first` before `count`, so they are read the other way round."""
    count = as_int(atomic_load(field_address(node, "count")))
    first = as_int(atomic_load(field_address(node, "first")))
    return first, first + count


@inline
def _standing(edges: Array, index: int, mover: int) -> tuple[float, float, int]:
    """What edges are ranked by: proven wins come first and proven losses last, then visits, then the priors' order."""
    proof = as_int(edges[index].proof)
    return np.float64(wins(proof, mover)) - np.float64(loses(proof, mover)), edges[index].visits, -index


@routine
def ranked_edge(span: tuple[int, int], edges: Array, mover: int, rank: int) -> int:
    """The edge of this rank, from 0."""
    first, end = span
    assert 0 <= rank < end - first
    chosen = first
    ceiling = (math.inf, math.inf, 0)
    for _ in range(rank + 1):
        best = (-math.inf, 0.0, 0)
        for index in range(first, end):
            standing = _standing(edges, index, mover)
            if best < standing < ceiling:
                chosen, best = index, standing
        ceiling = best
    return chosen


@kernel
def rank_edges(edges: Array, mover: int, order: Array) -> None:
    """Fill `order` with the places of the best edges, for Python."""
    for rank in range(len(order)):
        order[rank] = ranked_edge((0, len(edges)), edges, mover, rank)
