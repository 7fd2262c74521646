"""The game contract one step at a time, for Python to call."""

from sheepsearch_kernels.lowlevel.records import Float32

from . import contract
from .contract import AnyRules
from .lowlevel.bits import as_int
from .lowlevel.jit import kernel
from .lowlevel.memory import address
from .lowlevel.records import Array, Record, Uint32


@kernel
def inspect(rules: AnyRules, state: Record, moves: Array[Uint32], weights: Array[int]) -> tuple[int, int, int]:
    """Write the legal moves and their weights. Returns the mover, the number of moves and the winners."""
    mover = contract.mover(rules, state)
    if mover == contract.OVER:
        return mover, 0, contract.winners(rules, state)
    count = contract.list_moves(rules, state, address(moves))
    for index in range(count):
        weights[index] = contract.weight(rules, state, as_int(moves[index])) if mover == contract.CHANCE else 1
    return mover, count, 0


@kernel
def mover(rules: AnyRules, state: Record) -> int:
    return contract.mover(rules, state)


@kernel
def play(rules: AnyRules, state: Record, move: int) -> None:
    contract.play(rules, state, move)
    contract.mover(rules, state)  # may finish the move, and later threads will share the state


@kernel
def choices(rules: AnyRules, state: Record, moves: Array[Uint32], weights: Array[Float32], exact: bool) -> int:
    return contract.list_choices(rules, state, address(moves), address(weights), exact)


@kernel
def evaluate(rules: AnyRules, state: Record, shares: Array[float]) -> None:
    contract.evaluate(rules, state, address(shares))
