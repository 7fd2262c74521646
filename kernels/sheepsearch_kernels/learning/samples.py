"""What self-play records for the networks to learn from."""

from ..contract import MAX_PLAYERS
from ..lowlevel.jit import inline
from ..lowlevel.records import Array, Float32, Matrix, Record, Uint8, shape
from .networks import INPUTS, MOVE_INPUTS

COMPARED = 24  # moves in a comparison
NO_MOVE = -1.0
_TRUST = 0.9  # in what came later in a game, for each step (the lambda of TD)


class Step(Record):
    """One step of a game, for the value network."""

    rows: Matrix[Float32] = shape(MAX_PLAYERS, INPUTS)
    is_sample: Uint8  # whether the rows are written
    expected: Array[float] = shape(MAX_PLAYERS)  # the shares after the best choice, averaged over chance
    reached: Array[float] = shape(MAX_PLAYERS)  # and after what really happened
    target: Array[float] = shape(MAX_PLAYERS)


class Comparison(Record):
    """Some moves of one position, for the policy network."""

    rows: Matrix[Float32] = shape(COMPARED, MOVE_INPUTS)
    shares: Array[Float32] = shape(COMPARED)  # the mover's after each, or NO_MOVE


@inline
def set_targets(steps: Array[Step], first: int, end: int) -> None:
    """For one game. A target is what was expected, corrected by how wrong the later evaluations turned out to be.

    Only `target - reached` is passed back. So neither a lucky die nor a move tried at random makes a target noisy.
    """
    for player in range(MAX_PLAYERS):
        error = 0.0
        for index in range(end - 1, first - 1, -1):
            step = steps[index]
            step.target[player] = step.expected[player] + _TRUST * error
            if index > first:
                error = step.target[player] - steps[index - 1].reached[player]
