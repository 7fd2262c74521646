"""How a game is expected to end: who wins, with how many hexes, and who takes which.

The network gives this for one position. A search gives it for the ends of its best lines, each weighted by how much
the search believed in it. That is worked out afterwards from the tree, so the search keeps only one value an edge.
"""

import math

import numpy as np

from .. import contract
from ..contract import MAX_PLAYERS, OVER
from ..lowlevel.bits import ONE, as_int, each, popcount
from ..lowlevel.jit import compact, inline, kernel, routine
from ..lowlevel.memory import address, blank, clone, scratch
from ..lowlevel.records import Array, Bits, Float32, Matrix, Record, shape
from ..lowlevel.vector import LANES
from ..search.tree import NO_NODE, Edge, Node, find_slot, is_expanded, span_of
from .network import forward, graph
from .network.forward import ALL_STATES, NOBODY, SCALE, Activations
from .network.policy import MAX_SLIDE_MOVES
from .network.reading import run_network
from .network.weights import weights_of
from .rules import moves, tiles
from .rules.board import MAX_HEXES, Board, largest_flock
from .tile_strategy import finish_set_up


class Prospects(Record):
    """Nothing but `float32` numbers, by player."""

    draw: Float32  # the chance of a shared win
    chances: Array[Float32] = shape(MAX_PLAYERS)  # shares of the win
    leads: Array[Float32] = shape(MAX_PLAYERS)  # in hexes, over the best rival
    flock_leads: Array[Float32] = shape(MAX_PLAYERS)
    hexes: Array[Float32] = shape(MAX_PLAYERS)
    owners: Matrix[Float32] = shape(MAX_HEXES, MAX_PLAYERS)


@compact
def _add_result(board: Board, state: moves.State, weight: float, prospects: Prospects) -> None:
    shares = scratch(np.float64, MAX_PLAYERS)
    hexes = scratch(np.int64, MAX_PLAYERS)
    flocks = scratch(np.int64, MAX_PLAYERS)
    contract.final_shares(board, state, shares)
    for player in range(board.players):
        hexes[player] = popcount(state.own[player])
        flocks[player] = largest_flock(board, state.own[player])
    prospects.draw += weight * (popcount(np.uint64(moves.winners(board, state))) > 1)
    for player in range(board.players):
        prospects.chances[player] += weight * shares[player]
        prospects.leads[player] += weight * (hexes[player] - graph.best_other(board, hexes, player))
        prospects.flock_leads[player] += weight * (flocks[player] - graph.best_other(board, flocks, player))
        prospects.hexes[player] += weight * hexes[player]


@compact
def _add_estimate(board: Board, state: moves.State, weight: float, prospects: Prospects) -> None:
    activations = blank(Activations)
    chances = scratch(np.float32, MAX_PLAYERS)
    leads = scratch(np.float32, MAX_PLAYERS)
    run_network(board, state, activations, chances, leads)
    drawing = 0.0
    for seat in range(board.players):
        player = graph.player_in(board, state, seat)
        ceiling = activations.graph.ceiling[player]
        hexes = ceiling - max(0.0, forward.output(activations, seat, forward.SHORTFALL))
        prospects.chances[player] += weight * chances[player]
        prospects.leads[player] += weight * leads[player]
        prospects.flock_leads[player] += weight * forward.output(activations, seat, forward.FLOCK_LEAD)
        prospects.hexes[player] += weight * max(hexes, popcount(state.own[player]))
        drawing += forward.output(activations, seat, forward.DRAWING)
    prospects.draw += weight / (1 + math.exp(-drawing))
    _add_claims(board, state, activations, weight, prospects)


@inline
def _add_claims(
    board: Board, state: moves.State, activations: Activations, weight: float, prospects: Prospects
) -> None:
    """Only a player who can get to a hex has a chance to own it."""
    claims = scratch(np.int16, ALL_STATES)
    odds = scratch(np.float64, MAX_PLAYERS)
    forward.claims_head(board, weights_of(board).network, activations, claims)
    for cell in each(activations.side.free):
        first = LANES * activations.graph.node_at[cell]
        total = 1.0  # nobody's
        for seat in range(board.players):
            odds[seat] = 0
            if graph.can_reach(state, activations.graph, activations.land, graph.player_in(board, state, seat), cell):
                odds[seat] = math.exp((claims[first + seat] - claims[first + NOBODY]) / SCALE)
            total += odds[seat]
        for seat in range(board.players):
            prospects.owners[cell, graph.player_in(board, state, seat)] += weight * odds[seat] / total


@routine
def add_position(board: Board, state: moves.State, weight: float, prospects: Prospects) -> None:
    """Add what the network expects, or the result of a finished game."""
    if moves.mover(board, state) == OVER:
        _add_result(board, state, weight, prospects)
    else:
        _add_estimate(board, state, weight, prospects)
    for player in range(board.players):
        for cell in each(state.own[player]):
            prospects.owners[cell, player] += weight


@inline
def _belief(edge: Edge, best: Edge) -> float:
    """How much an edge counts beside the most visited one."""
    share = edge.visits / best.visits
    return share * share


@routine
def add_subtree(
    board: Board,
    state: moves.State,
    nodes: Array[Node],
    edges: Array[Edge],
    weight: float,
    least: float,
    prospects: Prospects,
) -> None:
    """Share the weight out among the best lines from here. A side line needs the `least` weight to be followed."""
    index = NO_NODE if moves.mover(board, state) == OVER else find_slot(nodes, moves.key(board, state) | ONE)
    if index == NO_NODE or not is_expanded(nodes[index]):
        add_position(board, state, weight, prospects)
        return
    first, end = span_of(nodes[index])
    most_visited = first
    for place in range(first, end):
        most_visited = place if edges[place].visits > edges[most_visited].visits else most_visited
    best = clone(edges[most_visited])  # other threads may still be at work
    if best.visits == 0:
        add_position(board, state, weight, prospects)
        return

    beliefs = scratch(np.float64, MAX_SLIDE_MOVES)
    total = 0.0
    for place in range(first, end):
        belief = _belief(edges[place], best)
        beliefs[place - first] = belief if place == most_visited or weight * belief >= least else 0.0
        total += beliefs[place - first]
    child = blank(state)
    for place in range(first, end):
        if beliefs[place - first]:
            moves.play_into(board, state, child, as_int(edges[place].move))
            add_subtree(board, child, nodes, edges, weight * beliefs[place - first] / total, least, prospects)


@kernel
def foresee(
    board: Board, state: moves.State, nodes: Array[Node], edges: Array[Edge], lines: int, prospects: Prospects
) -> None:
    """Add the prospects that a tree gives, from about this many of its lines at most."""
    add_subtree(board, state, nodes, edges, 1.0, 1 / lines, prospects)


@kernel
def foresee_set_up(state: tiles.State, generator: Array[Bits], samples: int, prospects: Prospects) -> None:
    """While tiles remain, add the prospects of so many boards that are finished at random. The owners mean nothing."""
    for _ in range(samples):
        finished = clone(state)
        finish_set_up(finished, address(generator), True)
        add_position(finished.board, finished.flocks, 1 / samples, prospects)
