"""All learned weights, as one record. A board holds its address, so that weights change without compiling."""

from sheepsearch_kernels.lowlevel.jit import inline
from sheepsearch_kernels.lowlevel.memory import record_at
from sheepsearch_kernels.lowlevel.records import Array, Int16, Matrix, Record, shape
from sheepsearch_kernels.lowlevel.vector import LANES

from ..rules.board import Board
from . import policy
from .forward import PLAYER_COUNTS, Network
from .proving import Proving


class Weights(Record):
    playing: Matrix[Int16] = shape(policy.TABLES.rows, LANES)  # the quick policy
    proving: Proving
    network: Network
    # The calibration, for each number of players: a search's win chances are raised to this power before they are shown
    sharpness: Array[float] = shape(len(PLAYER_COUNTS))


@inline
def weights_of(board: Board) -> Weights:
    return record_at(Weights, board.weights)
