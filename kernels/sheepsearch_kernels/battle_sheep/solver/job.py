"""One thread's part in a proof."""

from sheepsearch_kernels.lowlevel.jit import Record, inline, layout

from ..rules.moves import MAX_SHEEP
from .killers import PLY
from .node import PLIES

# The prunings, each of which can be turned off
TABLE, CEILINGS, SURE_MOVES, FLOCK_BOUNDS, SET_ASIDE, PARTS, POOLS = (1 << flag for flag in range(7))
ALL_PRUNINGS = (1 << 7) - 1

FLOCK_SPAN = MAX_SHEEP  # no lead in flocks is greater
LAST = -(2.0**29)  # the score of a move that should be tried last
MAX_PATH = 32

JOB = layout(
    ("prunings", "i8"),
    ("buckets", "i8"),
    ("marks", "u8"),  # the address of the threads' MARKS; 0 for a thread that is alone
    ("census", "u8"),  # the address of this thread's CENSUS, or 0
    ("root_player", "i8"),  # whose score it is
    ("pooled", "i8"),  # a slide, if the job is only to try its pool; or 0
    ("move", "i8"),  # the answer: the move that reaches the target, or else the one with the highest bound
    ("score", "i8"),
    ("finished", "?"),
    ("contradicted", "?"),  # two bounds have crossed, so nothing that the job or its table says can be trusted
    ("plies", PLY, PLIES),
    # The shared nodes that the thread is in, from the top, and the one of them that another thread has settled
    ("path", "u8", MAX_PATH),
    ("path_length", "i8"),
    ("overtaken", "i8"),
    ("padding", "u1", 64),  # keeps other threads' jobs out of this cache line
)


@inline
def check_bounds(job: Record, counters: Record, lower: int, upper: int) -> None:
    """Stop the job if two proven bounds cross. This is no assertion, for it must hold in every build."""
    if lower > upper:
        job.contradicted = True
        counters.stop = 1
