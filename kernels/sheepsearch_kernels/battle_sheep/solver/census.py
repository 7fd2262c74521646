"""Counters that show where a two-player proof's nodes and time go. `python -m benchmarks.census` prints them.

A job holds the address of its census, or 0 if none is taken. Time is found by sampling: the search notes what it is
doing, and another thread looks now and then. A census can also keep some of the nodes, for training to learn from.
"""

from sheepsearch_kernels.lowlevel.bits import popcount
from sheepsearch_kernels.lowlevel.jit import Record, compact, inline, layout
from sheepsearch_kernels.lowlevel.memory import assign, atomic_store, field_address, record_at
from sheepsearch_kernels.lowlevel.random import random_fraction

from ..rules.board import MAX_HEXES
from .node import HOLDING, holding

KINDS = ("cut", "all", "cut, with pools", "all, with pools")  # of node, as it was expected
ENDINGS = (
    "hex bounds",
    "table",
    "flock bounds",
    "parts",
    "probed move",
    "first move",
    "later move",
    "every move failed",
    "gave up against pools",
    "probed, never searched",
)
BY_HEXES, BY_TABLE, BY_FLOCKS, BY_PARTS, BY_PROBE, BY_FIRST, BY_LATER, BY_ALL, GAVE_UP, UNSETTLED = range(len(ENDINGS))
STEPS = ("regions", "set aside", "hex bounds", "table", "flock bounds", "quick policy", "network", "moves")
REGIONS, ASIDE, HEXES, TABLE, FLOCKS, POLICY, NETWORK, MOVES = range(len(STEPS))
MAX_SPECIMENS = 1 << 14

SPECIMEN = layout(
    ("holdings", HOLDING, 2),
    ("free", "u8"),
    ("favoured", "i2"),
    ("target", "i2"),
    ("is_reached", "?"),
    ("nodes", "f4"),  # that its search took
)
CENSUS = layout(
    ("nodes", "i8", (MAX_HEXES + 1, len(KINDS), len(ENDINGS))),  # first by free hexes
    ("wasted", "i8"),  # nodes that are no part of the finished proof
    ("activity", "i8"),  # free hexes * len(STEPS) + step
    ("rates", "f8", MAX_HEXES + 1),  # by free hexes, the chance that a node whose moves were searched is kept
    ("random", "u8"),
    ("kept", "i8"),
    ("specimens", SPECIMEN, MAX_SPECIMENS),
)


@inline
def begin(job: Record, node: Record, step: int) -> None:
    if job.census:
        activity = popcount(node.free) * len(STEPS) + step
        atomic_store(field_address(record_at(CENSUS, job.census), "activity"), activity)


@inline
def count(job: Record, node: Record, ending: int) -> None:
    if job.census:
        _add(record_at(CENSUS, job.census), node, ending, 1)


@inline
def count_expansion(job: Record, node: Record) -> None:
    """Until now the node counted as UNSETTLED."""
    if job.census:
        _add(record_at(CENSUS, job.census), node, UNSETTLED, -1)


@compact
def _add(census: Record, node: Record, ending: int, amount: int) -> None:
    census.nodes[popcount(node.free), node.is_all_node + 2 * (node.favoured != 0), ending] += amount


@inline
def useful_nodes(job: Record, counters: Record) -> int:
    """The nodes so far that are not known to be wasted."""
    return counters.nodes - record_at(CENSUS, job.census).wasted if job.census else 0


@inline
def waste(job: Record, nodes: int) -> None:
    if job.census:
        record_at(CENSUS, job.census).wasted += nodes


@inline
def offer(job: Record, node: Record, nodes: int) -> None:
    """A node that its search has settled."""
    if job.census:
        census = record_at(CENSUS, job.census)
        if random_fraction(field_address(census, "random")) < census.rates[popcount(node.free)]:
            keep(census, node, nodes)


@compact
def keep(census: Record, node: Record, nodes: int) -> None:
    if census.kept < MAX_SPECIMENS:
        specimen = census.specimens[census.kept]
        census.kept += 1
        for who in range(2):
            assign(specimen.holdings[who], holding(node, who))
        specimen.free = node.free
        specimen.favoured = node.favoured
        specimen.target = node.target
        specimen.is_reached = node.lower >= node.target
        specimen.nodes = nodes
