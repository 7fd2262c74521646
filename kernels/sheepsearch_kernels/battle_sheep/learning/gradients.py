"""Backpropagation for both networks in `float32`, and the optimiser.

Sample i is `stream[starts[i]:starts[i + 1]]`, with its targets from `targets[target_starts[i]]` on.
"""

import math

import numpy as np

from ...bits import as_int
from ...game import MAX_PLAYERS
from ...jit import Array, Pointer, inline, kernel
from ...memory import address, advance, scratch
from ...vector import LANES
from ..moves import MAX_SHEEP
from ..policy import FEATURES, MAX_SLIDE_MOVES
from ..value import HEXES_ROW, PLAYER_FEATURES, STACK_FEATURES
from .samples import SLIDE_WORDS

_UNITS = MAX_PLAYERS * LANES * (1 + MAX_SHEEP // 2)  # for all players and stacks
_HEXES_WEIGHT = 0.05  # of the squared error in hexes, against the log loss of the winner
_FIRST_DECAY, _SECOND_DECAY, _EPSILON = 0.9, 0.995, 1e-4


@inline
def _row(table: Pointer, index: int) -> Pointer:
    return advance(table, as_int(index) * LANES)


@inline
def _add(target: Pointer, source: Pointer, factor: float) -> None:
    for lane in range(LANES):
        target[lane] += source[lane] * np.float32(factor)


@inline
def _gather(total: Pointer, weights: Pointer, rows: Pointer, count: int) -> None:
    for lane in range(LANES):
        total[lane] = 0
    for index in range(count):
        _add(total, _row(weights, rows[index]), 1.0)


@inline
def _scatter(slopes: Pointer, slope: Pointer, rows: Pointer, count: int) -> None:
    for index in range(count):
        _add(_row(slopes, rows[index]), slope, 1.0)


@inline
def _rectify(units: Pointer) -> None:
    for lane in range(LANES):
        units[lane] = max(units[lane], np.float32(0))


@inline
def _where_active(slope: Pointer, source: Pointer, units: Pointer) -> None:
    for lane in range(LANES):
        slope[lane] = source[lane] if units[lane] > 0 else np.float32(0)


@inline
def _softmax_slopes(logits: Pointer, targets: Pointer, count: int) -> float:
    """Replace the logits by the slopes of the cross-entropy. Returns its excess over the targets' own entropy."""
    top, total, loss = -math.inf, 0.0, 0.0
    for index in range(count):
        top = max(top, logits[index])
    for index in range(count):
        logits[index] = math.exp(logits[index] - top)
        total += logits[index]
    for index in range(count):
        if targets[index] > 0:
            loss += targets[index] * math.log(targets[index] * total / max(logits[index], 1e-30))
        logits[index] = logits[index] / total - targets[index]
    return loss


@inline
def _value_sample(weights: Pointer, slopes: Pointer, stream: Pointer, targets: Pointer) -> float:
    """The targets are each player's share of the win, then each one's final hexes."""
    players, winning = as_int(stream[0]), as_int(stream[1])
    units = scratch(np.float32, _UNITS)
    slope, stack_slope = scratch(np.float32, LANES), scratch(np.float32, LANES)
    logits, errors = scratch(np.float64, MAX_PLAYERS), scratch(np.float64, MAX_PLAYERS)

    rows, summary, mean_error = advance(stream, 2), units, 0.0
    for player in range(players):
        stacks = as_int(rows[0])
        _gather(summary, weights, advance(rows, 1), PLAYER_FEATURES)
        rows = advance(rows, 1 + PLAYER_FEATURES)
        for stack in range(1, stacks + 1):
            _gather(_row(summary, stack), weights, rows, STACK_FEATURES)
            _rectify(_row(summary, stack))
            _add(summary, _row(summary, stack), 1.0)
            rows = advance(rows, STACK_FEATURES)
        _rectify(summary)
        logits[player], errors[player] = 0.0, -targets[players + player]
        for lane in range(LANES):
            logits[player] += summary[lane] * _row(weights, winning)[lane]
            errors[player] += summary[lane] * _row(weights, HEXES_ROW)[lane]
        mean_error += errors[player] / players
        summary = _row(summary, 1 + stacks)
    loss = _softmax_slopes(logits, targets, players)

    rows, summary = advance(stream, 2), units
    for player in range(players):
        stacks, hexes_slope = as_int(rows[0]), 2 * _HEXES_WEIGHT * (errors[player] - mean_error)
        _add(_row(slopes, winning), summary, logits[player])
        _add(_row(slopes, HEXES_ROW), summary, hexes_slope)
        for lane in range(LANES):
            slope[lane] = logits[player] * _row(weights, winning)[lane] + hexes_slope * _row(weights, HEXES_ROW)[lane]
        _where_active(slope, slope, summary)
        _scatter(slopes, slope, advance(rows, 1), PLAYER_FEATURES)
        rows = advance(rows, 1 + PLAYER_FEATURES)
        for stack in range(1, stacks + 1):
            _where_active(stack_slope, slope, _row(summary, stack))
            _scatter(slopes, stack_slope, rows, STACK_FEATURES)
            rows = advance(rows, STACK_FEATURES)
        summary = _row(summary, 1 + stacks)
    return loss


@inline
def _policy_sample(weights: Pointer, slopes: Pointer, stream: Pointer, slides: int, targets: Pointer) -> float:
    """The targets are a probability for each move."""
    lanes, logits, count = scratch(np.float32, LANES), scratch(np.float64, MAX_SLIDE_MOVES), 0
    for slide in range(slides):
        rows = advance(stream, slide * SLIDE_WORDS)
        _gather(lanes, weights, rows, FEATURES)
        for split in range(as_int(rows[FEATURES])):
            logits[count] = lanes[split] + lanes[MAX_SHEEP + as_int(rows[FEATURES]) - 1 - split]
            count += 1
    loss, count = _softmax_slopes(logits, targets, count), 0
    for slide in range(slides):
        rows = advance(stream, slide * SLIDE_WORDS)
        for lane in range(LANES):
            lanes[lane] = 0
        for split in range(as_int(rows[FEATURES])):
            lanes[split] = logits[count]
            lanes[MAX_SHEEP + as_int(rows[FEATURES]) - 1 - split] = logits[count]
            count += 1
        _scatter(slopes, lanes, rows, FEATURES)
    return loss


@kernel
def add_slopes(
    is_policy: bool,
    weights: Array,
    slopes: Array,
    stream: Array,
    starts: Array,
    targets: Array,
    target_starts: Array,
    batch: Array,
) -> float:
    """Add the slopes of a batch of samples, and return their total loss."""
    loss = 0.0
    for sample in batch:
        words, wanted = advance(address(stream), starts[sample]), advance(address(targets), target_starts[sample])
        if is_policy:
            slides = (starts[sample + 1] - starts[sample]) // SLIDE_WORDS
            loss += _policy_sample(address(weights), address(slopes), words, slides, wanted)
        else:
            loss += _value_sample(address(weights), address(slopes), words, wanted)
    return loss


@kernel
def add_rows(target: Array, target_rows: Array, source: Array, source_rows: Array) -> None:
    """`target[target_rows] += source[source_rows]`, where a row may come up many times."""
    for index in range(len(target_rows)):
        _add(_row(address(target), target_rows[index]), _row(address(source), source_rows[index]), 1.0)


@kernel
def adam(parameters: Array, slopes: Array, means: Array, squares: Array, shrink: Array, rate: float) -> None:
    """One step of AdamW, with a weight decay for each row. The slopes are cleared."""
    for row in range(len(parameters)):
        kept = np.float32(1 - rate * shrink[row])
        value, slope = _row(address(parameters), row), _row(address(slopes), row)
        mean, square = _row(address(means), row), _row(address(squares), row)
        for lane in range(LANES):
            mean[lane] += np.float32(1 - _FIRST_DECAY) * (slope[lane] + np.float32(1e-12) - mean[lane])
            square[lane] += np.float32(1 - _SECOND_DECAY) * (
                slope[lane] * slope[lane] + np.float32(1e-12) - square[lane]
            )
            value[lane] = kept * value[lane] - np.float32(rate) * mean[lane] / (
                np.sqrt(square[lane]) + np.float32(_EPSILON)
            )
            slope[lane] = 0
