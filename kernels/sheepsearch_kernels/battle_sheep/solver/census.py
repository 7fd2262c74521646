"""Counters that show where a two-player proof's nodes and time go. `python -m benchmarks.census` prints them.

A job holds the address of its census, or 0 if none is taken. Time is found by sampling: the search notes what it is
doing, and another thread looks now and then. A census can also keep some of the nodes, for training to learn from.
"""

from sheepsearch_kernels.lowlevel.bits import popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import assign, atomic_store, field_address, record_at
from sheepsearch_kernels.lowlevel.random import random_fraction
from sheepsearch_kernels.lowlevel.records import Array, Bits, Float32, Int16, Matrix, Record, shape
from sheepsearch_kernels.search.counters import Counters

from ..rules.board import MAX_HEXES
from .job import Job
from .node import Holding, Node, holding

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


class Specimen(Record):
    holdings: Array[Holding] = shape(2)
    free: Bits
    favoured: Int16
    target: Int16
    is_reached: bool
    nodes: Float32  # that its search took


class Census(Record):
    nodes: Matrix[int] = shape(MAX_HEXES + 1, len(KINDS), len(ENDINGS))  # first by free hexes
    wasted: int  # nodes that are no part of the finished proof
    activity: int  # free hexes * len(STEPS) + step
    rates: Array[float] = shape(
        MAX_HEXES + 1
    )  # by free hexes, the chance that a node whose moves were searched is kept
    random: Bits
    kept: int
    specimens: Array[Specimen] = shape(MAX_SPECIMENS)


@inline
def begin(job: Job, node: Node, step: int) -> None:
    if job.census:
        activity = popcount(node.free) * len(STEPS) + step
        atomic_store(field_address(record_at(Census, job.census), "activity"), activity)


@inline
def count(job: Job, node: Node, ending: int) -> None:
    if job.census:
        _add(record_at(Census, job.census), node, ending, 1)


@inline
def count_expansion(job: Job, node: Node) -> None:
    """Until now the node counted as UNSETTLED."""
    if job.census:
        _add(record_at(Census, job.census), node, UNSETTLED, -1)


@compact
def _add(census: Census, node: Node, ending: int, amount: int) -> None:
    census.nodes[popcount(node.free), node.is_all_node + 2 * (node.favoured != 0), ending] += amount


@inline
def useful_nodes(job: Job, counters: Counters) -> int:
    """The nodes so far that are not known to be wasted."""
    return counters.nodes - record_at(Census, job.census).wasted if job.census else 0


@inline
def waste(job: Job, nodes: int) -> None:
    if job.census:
        record_at(Census, job.census).wasted += nodes


@inline
def offer(job: Job, node: Node, nodes: int) -> None:
    """A node that its search has settled."""
    if job.census:
        census = record_at(Census, job.census)
        if random_fraction(field_address(census, "random")) < census.rates[popcount(node.free)]:
            keep(census, node, nodes)


@compact
def keep(census: Census, node: Node, nodes: int) -> None:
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
