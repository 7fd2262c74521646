"""Making and widening the nodes of an MCTS tree."""

import numpy as np

from .. import contract
from ..contract import MAX_MOVES, AnyRules
from ..lowlevel.bits import NONE, ONE, as_int
from ..lowlevel.jit import compact, inline
from ..lowlevel.memory import address, atomic_add, atomic_load, atomic_store, compare_and_swap, field_address
from ..lowlevel.records import Array, Bits, Float32, Pointer, Record, Uint32
from .ordering import bring_heaviest_forward, bring_likely_forward, sort_by_weight, swap
from .tree import (
    EXHAUSTIVE,
    FIRST_EDGES,
    NARROW,
    NO_NODE,
    PRIOR_SCALE,
    WIDE,
    WIDENING,
    Edge,
    Node,
    Space,
    Tree,
    find_slot,
    is_expanded,
    span_of,
)

_RARE_VISITS = 1000  # after so many, a node gets the rare choices too


@inline
def node_for(
    rules: AnyRules, state: Record, tree: Tree, nodes: Array[Node], edges: Array[Edge], space: Space, is_root: bool
) -> int:
    """Find or make the mover's node. NO_NODE if there is no room, or another thread is making it."""
    key = contract.view_key(rules, state) | ONE
    index = find_slot(nodes, key)
    if index == NO_NODE:
        return NO_NODE
    node = nodes[index]
    if tree.edges_used >= len(edges):
        is_ours = False
    elif node.key == NONE:
        is_ours = compare_and_swap(field_address(node, "key"), NONE, key)
    elif contract.has_rare_choices(rules, state) and _needs_rare_choices(node, edges, key):
        is_ours = compare_and_swap(field_address(node, "width"), WIDE, WIDENING)
    else:
        is_ours = _needs_widening(node, edges, key, is_root) and compare_and_swap(
            field_address(node, "width"), NARROW, WIDENING
        )
    if is_ours:
        _add_edges(rules, state, tree, node, edges, space, is_root)
    return index if is_expanded(node) and node.key == key else NO_NODE


@inline
def _needs_widening(node: Node, edges: Array[Edge], key: Bits, is_root: bool) -> bool:
    if not (is_expanded(node) and node.key == key and node.width == NARROW):
        return False
    return is_root or edges[np.uint64(node.first + FIRST_EDGES - 1)].visits > 0


@inline
def _needs_rare_choices(node: Node, edges: Array[Edge], key: Bits) -> bool:
    return node.key == key and node.width == WIDE and _visits_of(node, edges) >= _RARE_VISITS


@inline
def _visits_of(node: Node, edges: Array[Edge]) -> float:
    """Those of its first edges, which stand for all."""
    first, end = span_of(node)
    visits = 0.0
    for index in range(first, min(end, first + FIRST_EDGES)):
        visits += edges[index].visits
    return visits


@compact
def _add_edges(
    rules: AnyRules, state: Record, tree: Tree, node: Node, edges: Array[Edge], space: Space, is_root: bool
) -> None:
    """Give the node a new run of edges: those that it has, and then more in order of prior. It may find no room."""
    moves = address(space.moves)
    weights = address(space.weights)
    choices = contract.list_view_choices(rules, state, moves, weights, tree.cache)
    is_exhaustive = contract.is_exhaustive(rules, state)
    if contract.has_rare_choices(rules, state) and _visits_of(node, edges) >= _RARE_VISITS:
        choices = contract.add_rare_choices(rules, state, moves, weights, choices)
        is_exhaustive = True
    assert 0 < choices <= MAX_MOVES
    total = 0.0
    for index in range(choices):
        assert weights[index] > 0
        total += weights[index]

    old_first = as_int(node.first)
    old_count = as_int(node.count)
    fresh = _drop_known(moves, weights, choices, edges, old_first, old_count)
    stays_narrow = old_count == 0 and not is_root and fresh > FIRST_EDGES
    if stays_narrow:
        bring_heaviest_forward(moves, weights, fresh, FIRST_EDGES)
        fresh = FIRST_EDGES
    else:
        sort_by_weight(moves, weights, bring_likely_forward(moves, weights, fresh))

    count = old_count + fresh
    first = 1 + atomic_add(field_address(tree, "edges_used"), count)
    if first + count > len(edges):
        return
    for index in range(old_count):
        _copy_edge(edges[first + index], edges[old_first + index])
    for index in range(fresh):
        _write_edge(edges[np.uint64(first + old_count + index)], moves[index], weights[index] * (PRIOR_SCALE / total))

    width = NARROW
    if not stays_narrow:
        width = EXHAUSTIVE if is_exhaustive else WIDE
    _publish(tree, node, first, count, width)


@inline
def _publish(tree: Tree, node: Node, first: int, count: int, width: int) -> None:
    """In an order that lets no other thread see a count, or a width, that goes with other edges."""
    if is_expanded(node):
        atomic_store(field_address(node, "first"), first)
        atomic_store(field_address(node, "count"), count)
        atomic_store(field_address(node, "width"), width)
    else:
        tree.nodes_used += 1  # only roughly, when threads clash
        node.count = count
        node.width = width
        atomic_store(field_address(node, "first"), first)


@inline
def _drop_known(
    moves: Pointer[Uint32], weights: Pointer[Float32], count: int, edges: Array[Edge], first: int, known: int
) -> int:
    """Take the moves of these edges out of the list, and return how many are left."""
    for place in range(first, first + known):
        for index in range(count):
            if moves[index] == edges[place].move:
                count -= 1
                swap(moves, weights, index, count)
                break
    return count


@inline
def _copy_edge(copy: Edge, edge: Edge) -> None:
    """Another thread may be adding to it. Its total is read first, so that the copy's never passes its visits."""
    copy.total = atomic_load(field_address(edge, "total"))
    copy.visits = atomic_load(field_address(edge, "visits"))
    copy.move = edge.move
    copy.prior = edge.prior
    copy.proof = edge.proof


@inline
def _write_edge(edge: Edge, move: int, prior: float) -> None:
    edge.move = move
    edge.prior = as_int(max(1.0, prior))
    edge.proof = 0
    edge.visits = 0
    edge.total = 0
