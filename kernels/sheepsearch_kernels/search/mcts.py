"""Monte Carlo tree search with priors (PUCT), a result for each player, and proofs.

A node is a decision, found in a hash table by what its player knows (`game.view_key`). So transpositions share
statistics, chance needs no nodes, and with secrets it is an information-set search: each simulation redeals the
world, and no node can tell apart two worlds that its player cannot. When the table or the edges run out, the tree
stops growing and the search goes on.

Threads share the tree. A visit is counted on the way down and its result on the way back, which steers other threads
elsewhere in between. Both are atomic additions, so an edge's total never passes its visits, and visits never fall.
A proof is a plain write: a clash may lose one, which is then found again, but cannot make up a false one.

A proof:   bits 4-7 the players who lose whatever they do | bits 0-3 those who can force a win of their own
"""

import math

import numpy as np

from .. import contract as game
from ..contract import CHANCE, MAX_MOVES, MAX_PLAYERS, OVER
from ..lowlevel.bits import NONE, ONE, as_int
from ..lowlevel.jit import Array, Bits, Pointer, Record, inline, kernel, layout, routine
from ..lowlevel.memory import (
    address,
    atomic_add,
    atomic_load,
    atomic_store,
    clone,
    compare_and_swap,
    field_address,
    scratch,
)
from .counters import count_node, is_stopped
from .ordering import bring_likely_forward, sort_by_weight

MAX_PATH = 200
MAX_LINE = 32
WINS_MASK = (1 << MAX_PLAYERS) - 1
LOSES_SHIFT = MAX_PLAYERS
_NO_NODE = -1
_PROBES = 8
_PRIOR_SCALE = (1 << 16) - 1
_HALF = np.uint64(32)

EDGE = layout(("move", "u4"), ("prior", "u2"), ("proof", "u1"), ("visits", "f8"), ("total", "f8"))
# Statistics are only in the edges. So a node never changes, and threads do not take its cache line from each other.
NODE = layout(
    ("key", "u8"),
    ("first", "u4"),  # edge; 0 until the edges are written
    ("count", "u2"),
    ("exhaustive", "?"),
)
TREE = layout(
    # Set by Python
    ("exploration", "f8"),
    ("caution", "f8"),  # an untried choice is taken to be this much worse than its node's mean
    ("depth_limit", "i8"),
    ("top", "i8"),  # how many root choices to measure well
    # The answer
    ("root", "i8"),
    ("proof", "i8"),
    ("edges_used", "i8"),
)
SPACE = layout(  # one for each thread
    ("totals", "f8", MAX_PLAYERS),  # each player's shares over this thread's simulations
    ("line_length", "i8"),
    ("line", "u4", MAX_LINE),  # the best line as this thread saw it when it finished
    ("moves", "u4", MAX_MOVES),
    ("weights", "f4", MAX_MOVES),
)


@inline
def _slot(nodes: Array, key: Bits) -> int:
    """The node with this key, or else an empty one for it, or else _NO_NODE."""
    home = as_int((key >> _HALF) * np.uint64(len(nodes) - _PROBES) >> _HALF)
    for index in range(home, home + _PROBES):
        stored = atomic_load(field_address(nodes[index], "key"))
        if stored == key or stored == NONE:  # noqa: SIM109 - a tuple is slower
            return index
    return _NO_NODE


@routine
def _expand(rules: Record, state: Record, tree: Record, node: Record, edges: Array, space: Record) -> None:
    moves, weights = address(space.moves), address(space.weights)
    count = game.list_view_choices(rules, state, moves, weights)
    first = 1 + atomic_add(field_address(tree, "edges_used"), count)
    if first + count > len(edges):
        return
    sort_by_weight(moves, weights, bring_likely_forward(moves, weights, count))
    total = 0.0
    for index in range(count):
        total += weights[index]
    for index in range(count):
        edges[first + index].move = moves[index]
        edges[first + index].prior = max(1, weights[index] * (_PRIOR_SCALE / total))
    node.count, node.exhaustive = count, game.is_exhaustive(rules, state)
    atomic_store(field_address(node, "first"), first)


@inline
def _node_for(rules: Record, state: Record, tree: Record, nodes: Array, edges: Array, space: Record) -> int:
    """Find or make the mover's node. _NO_NODE if there is no room, or another thread is making it."""
    key = game.view_key(rules, state) | ONE
    index = _slot(nodes, key)
    if index == _NO_NODE:
        return _NO_NODE
    node = nodes[index]
    if node.key == NONE and tree.edges_used < len(edges) and compare_and_swap(field_address(node, "key"), NONE, key):
        _expand(rules, state, tree, node, edges, space)
    return index if atomic_load(field_address(node, "first")) and node.key == key else _NO_NODE


@inline
def _select(tree: Record, node: Record, edges: Array, mover: int) -> int:
    """The edge with the best mean plus bonus. Edges are in order of prior, so the first untried one speaks for all."""
    first, tried, all_visits, total = as_int(node.first), as_int(node.first), 0.0, 0.0
    while tried < first + node.count and edges[np.uint64(tried)].visits:
        all_visits += edges[np.uint64(tried)].visits
        total += edges[np.uint64(tried)].total
        tried += 1
    bonus = tree.exploration * math.sqrt(all_visits + 1) / _PRIOR_SCALE
    chosen, best = first, -math.inf
    if tried < first + node.count:
        chosen, best = tried, total / max(all_visits, 1.0) - tree.caution + bonus * edges[tried].prior
    for index in range(first, tried):
        edge = edges[np.uint64(index)]
        visits = edge.visits
        if edge.proof >> mover & 1:
            return index
        score = (edge.total * (visits + 1) + bonus * edge.prior * visits) / (visits * (visits + 1))
        if score > best and not edge.proof >> LOSES_SHIFT + mover & 1:
            chosen, best = index, score
    return chosen


@routine
def _most_visited(node: Record, edges: Array, mover: int, rank: int) -> int:
    """The edge of this rank, from 0, with proven wins before all others and proven losses after."""
    chosen, ceiling = as_int(node.first), (math.inf, math.inf, 0)
    for _ in range(min(rank + 1, as_int(node.count))):
        best = (-math.inf, 0.0, 0)
        for index in range(as_int(node.first), as_int(node.first + node.count)):
            proof = as_int(edges[index].proof)
            standing = (
                np.float64((proof >> mover & 1) - (proof >> LOSES_SHIFT + mover & 1)),
                edges[index].visits,
                -index,
            )
            if best < standing < ceiling:
                chosen, best = index, standing
        ceiling = best
    return chosen


@inline
def _final_proof(rules: Record, shares: Pointer) -> int:
    proof = 0
    for player in range(rules.players):
        proof |= as_int(shares[player] == 1) << player | as_int(shares[player] == 0) << LOSES_SHIFT + player
    return proof


@inline
def _node_proof(node: Record, edges: Array, proof: int, mover: int) -> int:
    """Given one edge's proof: the mover takes a win, and otherwise only what holds after every choice is proven."""
    if proof >> mover & 1:
        return proof
    if not node.exhaustive:
        return 0
    for index in range(as_int(node.first), as_int(node.first + node.count)):
        proof &= edges[index].proof
    return proof


@inline
def _simulate(
    rules: Record, root: Record, tree: Record, nodes: Array, edges: Array, space: Record, meter: Record
) -> None:
    generator, moves = field_address(meter, "random"), address(space.moves)
    path_nodes, path_edges = scratch(np.int64, MAX_PATH), scratch(np.int64, MAX_PATH)
    path_movers, shares = scratch(np.int64, MAX_PATH), scratch(np.float64, MAX_PLAYERS)
    state = clone(root)
    game.redeal(rules, state, generator)
    length, proof, at_leaf = 0, 0, False
    provable_from = MAX_PATH if game.has_secrets(rules, root) else 0  # no proof passes up through chance

    while True:
        mover = game.mover(rules, state)
        if mover == OVER:
            game.final_shares(rules, state, shares)
            proof = _final_proof(rules, shares)
            break
        if mover == CHANCE and not at_leaf:
            game.play(rules, state, game.random_outcome(rules, state, moves, address(space.weights), generator))
            provable_from = max(provable_from, length)
            continue
        found = _NO_NODE if at_leaf else _node_for(rules, state, tree, nodes, edges, space)
        if found == _NO_NODE:
            game.estimate(rules, state, shares, moves, generator)
            break

        node = nodes[found]
        if length == 0 and tree.root != found:
            tree.root = found
        if length == 0 and tree.top > 1 and (meter.nodes & 1 or tree.proof):
            chosen = _most_visited(node, edges, mover, (meter.nodes >> 1) % min(tree.top, as_int(node.count)))
        else:
            chosen = _select(tree, node, edges, mover)
        edge = edges[chosen]
        path_nodes[length], path_edges[length], path_movers[length] = found, chosen, mover
        length += 1
        at_leaf = atomic_add(field_address(edge, "visits"), 1.0) == 0 or length == tree.depth_limit
        if edge.proof & WINS_MASK:
            proof = as_int(edge.proof)
            for player in range(rules.players):
                shares[player] = proof >> player & 1
            break
        game.play(rules, state, as_int(edge.move))

    for player in range(rules.players):
        space.totals[player] += shares[player]
    for step in range(length - 1, -1, -1):
        node, edge, mover = nodes[path_nodes[step]], edges[path_edges[step]], path_movers[step]
        atomic_add(field_address(edge, "total"), shares[mover])
        if proof and step >= provable_from:
            edge.proof |= proof
            proof = _node_proof(node, edges, as_int(edge.proof), mover)
        else:
            proof = 0
    if length and proof & (1 | 1 << LOSES_SHIFT) << path_movers[0] and game.mover(rules, root) != CHANCE:
        tree.proof = proof


@inline
def _trace_line(rules: Record, root: Record, space: Record, nodes: Array, edges: Array) -> None:
    """Follow the most visited edges, up to chance's next turn."""
    state, length = clone(root), 0
    while length < MAX_LINE and game.mover(rules, state) < CHANCE and not (length and game.has_secrets(rules, root)):
        index = _slot(nodes, game.view_key(rules, state) | ONE)
        if index == _NO_NODE or not atomic_load(field_address(nodes[index], "first")):
            break
        move = edges[_most_visited(nodes[index], edges, game.mover(rules, state), 0)].move
        space.line[length] = move
        length += 1
        game.play(rules, state, as_int(move))
    space.line_length = length


@inline
def _is_settled(rules: Record, root: Record, tree: Record, nodes: Array, edges: Array) -> bool:
    """Whether the root is proven, and so is each of the choices that were asked for."""
    if not atomic_load(field_address(tree, "proof")):
        return False
    mover = game.mover(rules, root)
    for rank in range(1, min(tree.top, as_int(nodes[tree.root].count))):
        proof = edges[_most_visited(nodes[tree.root], edges, mover, rank)].proof
        if not (proof >> mover) & (1 | (1 << LOSES_SHIFT)):
            return False
    return True


@kernel
def grow(rules: Record, root: Record, tree: Record, nodes: Array, edges: Array, space: Record, meter: Record) -> None:
    """Simulate at least once, and until the meter stops or all is proven. Then note the best line."""
    while True:
        _simulate(rules, root, tree, nodes, edges, space, meter)
        count_node(meter)
        if is_stopped(meter) or _is_settled(rules, root, tree, nodes, edges):
            break
    _trace_line(rules, root, space, nodes, edges)
