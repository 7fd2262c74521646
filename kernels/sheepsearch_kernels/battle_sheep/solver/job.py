"""One thread's part in a proof."""

from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.records import Array, Bits, Record, Uint8, shape
from sheepsearch_kernels.search.counters import Counters

from ..rules.moves import MAX_SHEEP
from .killers import Ply
from .node import PLIES

# The prunings, each of which can be turned off
TABLE, CEILINGS, SURE_MOVES, FLOCK_BOUNDS, SET_ASIDE, PARTS, POOLS, NARROW_PASS, IMAGES = (
    1 << flag for flag in range(9)
)
ALL_PRUNINGS = (1 << 9) - 1

FLOCK_SPAN = MAX_SHEEP  # no lead in flocks is greater
LAST = -(2.0**29)  # the score of a move that should be tried last
MAX_PATH = 32


class Job(Record):
    prunings: int
    buckets: int
    marks: Bits  # the address of the threads' MARKS; 0 for a thread that is alone
    census: Bits  # the address of this thread's Census, or 0
    root_player: int  # whose score it is
    pooled: int  # a slide, if the job is only to try its pool; or 0
    move: int  # the answer: the move that reaches the target, or else the one with the highest bound
    score: int
    finished: bool
    contradicted: bool  # two bounds have crossed, so nothing that the job or its table says can be trusted
    plies: Array[Ply] = shape(PLIES)
    # The shared nodes that the thread is in, from the top, and the one of them that another thread has settled
    path: Array[Bits] = shape(MAX_PATH)
    path_length: int
    overtaken: int
    padding: Array[Uint8] = shape(64)  # keeps other threads' jobs out of this cache line


@inline
def check_bounds(job: Job, counters: Counters, lower: int, upper: int) -> None:
    """Stop the job if two proven bounds cross. This is no assertion, for it must hold in every build."""
    if lower > upper:
        job.contradicted = True
        counters.stop = 1
