"""All learned weights, as one record. A board holds its address, so that weights change without compiling."""

from sheepsearch_kernels.lowlevel.jit import Record, inline, layout
from sheepsearch_kernels.lowlevel.memory import record_at
from sheepsearch_kernels.lowlevel.vector import LANES

from . import policy
from .forward import NETWORK, PLAYER_COUNTS
from .proving import PROVING

WEIGHTS = layout(
    ("playing", "i2", (policy.TABLES.rows, LANES)),  # the quick policy
    ("proving", PROVING),
    ("network", NETWORK),
    # The calibration, for each number of players: a search's win chances are raised to this power before they are shown
    ("sharpness", "f8", len(PLAYER_COUNTS)),
)


@inline
def weights_of(board: Record) -> Record:
    return record_at(WEIGHTS, board.weights)
