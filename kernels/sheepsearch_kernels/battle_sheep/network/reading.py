"""The network's outputs as chances, leads and scores of moves, by player and not by seat."""

import math

import numpy as np

from sheepsearch_kernels.lowlevel.bits import each
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.memory import scratch
from sheepsearch_kernels.lowlevel.records import Float32, Pointer, Uint32
from sheepsearch_kernels.lowlevel.vector import LANES

from ..rules import moves
from ..rules.board import Board
from . import forward, graph
from .forward import ALL_STATES, Activations
from .weights import weights_of

_MAX_LOGIT = 80.0  # its exponential fits a float32


@compact
def run_network(
    board: Board, state: moves.State, activations: Activations, chances: Pointer[Float32], leads: Pointer[Float32]
) -> None:
    """Write each player's share of the win and lead in hexes, as `float32`. The game is not over."""
    network = weights_of(board).network
    forward.run_trunk(board, state, network, activations)
    forward.value_head(board, state, network, activations)
    total = 0.0
    for seat in range(board.players):
        player = graph.player_in(board, state, seat)
        logit = forward.output(activations, seat, forward.WINNING)
        chances[player] = math.exp(max(-_MAX_LOGIT, min(_MAX_LOGIT, logit)))
        total += chances[player]
        leads[player] = forward.hex_lead(board, state, activations, seat)
    for player in range(board.players):
        chances[player] /= total


@inline
def score_moves(
    board: Board, state: moves.State, activations: Activations, codes: Pointer[Uint32], scores: Pointer[Float32]
) -> int:
    """After `run_network`, list the moves with the policy's scores, and return how many."""
    if moves.is_placing(state):
        return _score_placements(board, state, activations, codes, scores)
    network = weights_of(board).network
    side, land = activations.side, activations.land
    return forward.score_slides(board, side, land, network, activations, board.players, codes, scores)


@compact
def _score_placements(
    board: Board, state: moves.State, activations: Activations, codes: Pointer[Uint32], scores: Pointer[Float32]
) -> int:
    claims = scratch(np.int16, ALL_STATES)
    forward.claims_head(board, weights_of(board).network, activations, claims)
    count = 0
    for cell in each(board.border & state.free):
        codes[count] = moves.encode(0, cell, 0)
        scores[count] = claims[LANES * activations.graph.node_at[cell] + forward.PLACING]
        count += 1
    return count
