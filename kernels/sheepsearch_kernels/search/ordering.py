"""Putting choices in order of weight."""

import math

from ..lowlevel.jit import inline, routine
from ..lowlevel.records import Float32, Pointer, Uint32

_NEGLIGIBLE = 0.01  # of the greatest weight
_SHELL_GAPS = (1750, 701, 301, 132, 57, 23, 10, 4, 1)


@inline
def swap(moves: Pointer[Uint32], weights: Pointer[Float32], first: int, second: int) -> None:
    moves[first], moves[second] = moves[second], moves[first]
    weights[first], weights[second] = weights[second], weights[first]


@inline
def put_first(moves: Pointer[Uint32], weights: Pointer[Float32], count: int, move: int) -> None:
    """Make this move the heaviest, if it is there."""
    for index in range(count):
        if moves[index] == move:
            weights[index] = math.inf


@inline
def bring_forward(moves: Pointer[Uint32], weights: Pointer[Float32], start: int, count: int) -> None:
    """Move the heaviest from `start` on to `start`. Cheaper than a sort where the first few usually cut off."""
    heaviest = start
    most = weights[start]
    for index in range(start + 1, count):
        if weights[index] > most:
            heaviest = index
            most = weights[index]
    swap(moves, weights, start, heaviest)


@inline
def bring_heaviest_forward(moves: Pointer[Uint32], weights: Pointer[Float32], count: int, wanted: int) -> None:
    """Make the first `wanted` the heaviest, in order. The rest of the list is spoiled."""
    for index in range(1, count):
        move = moves[index]
        weight = weights[index]
        if index >= wanted and weight <= weights[wanted - 1]:
            continue
        place = min(index, wanted - 1)
        while place > 0 and weights[place - 1] < weight:
            moves[place] = moves[place - 1]
            weights[place] = weights[place - 1]
            place -= 1
        moves[place] = move
        weights[place] = weight


@inline
def bring_likely_forward(moves: Pointer[Uint32], weights: Pointer[Float32], count: int) -> int:
    """Put those with a negligible weight last, where their order does not matter. Returns how many others there are."""
    most = weights[0]
    likely = 0
    for index in range(1, count):
        most = max(most, weights[index])
    for index in range(count):
        is_likely = weights[index] >= most * _NEGLIGIBLE
        swap(moves, weights, likely, index)
        likely += is_likely
    return likely


@routine
def sort_by_weight(moves: Pointer[Uint32], weights: Pointer[Float32], count: int) -> None:
    """Heaviest first."""
    for gap in _SHELL_GAPS:
        for index in range(gap, count):
            move = moves[index]
            weight = weights[index]
            while index >= gap and weights[index - gap] < weight:
                moves[index] = moves[index - gap]
                weights[index] = weights[index - gap]
                index -= gap
            moves[index] = move
            weights[index] = weight
