"""Making room in a kept MCTS tree: mark the subtree of the new root, and sweep the rest away."""

from .. import contract
from ..contract import CHANCE, AnyRules
from ..lowlevel.bits import NONE, ONE, as_int
from ..lowlevel.jit import kernel, routine
from ..lowlevel.memory import assign, blank
from ..lowlevel.records import Array, Record
from .tree import NARROW, NO_NODE, WIDENING, Edge, Node, find_slot, is_expanded


@kernel
def mark_subtree(rules: AnyRules, root: Record, nodes: Array[Node], edges: Array[Edge], is_crowded: bool) -> bool:
    """Mark the nodes under the root, if the tree is crowded or has no place for the root. Returns whether it did."""
    if not is_crowded and contract.mover(rules, root) < CHANCE:
        index = find_slot(nodes, contract.view_key(rules, root) | ONE)
        if index != NO_NODE and (nodes[index].key == NONE or is_expanded(nodes[index])):
            return False
    _mark(rules, root, nodes, edges)
    return True


@routine
def _mark(rules: AnyRules, state: Record, nodes: Array[Node], edges: Array[Edge]) -> None:
    """Chance has no nodes, so what lies beyond its turn is not found."""
    if contract.mover(rules, state) >= CHANCE:
        return
    index = find_slot(nodes, contract.view_key(rules, state) | ONE)
    if index == NO_NODE or not is_expanded(nodes[index]) or nodes[index].marked:
        return
    node = nodes[index]
    node.marked = True
    child = blank(state)
    for place in range(as_int(node.first), as_int(node.first + node.count)):
        if edges[place].visits > 1:  # the first visit makes no node
            contract.play_into(rules, state, child, as_int(edges[place].move))
            _mark(rules, child, nodes, edges)


@kernel
def replant(kept: Array[Node], nodes: Array[Node], edges: Array[Edge]) -> int:
    """Put nodes into an empty table, and slide their edges down. They come in the order of their edges.

    Returns the number of edges in use.
    """
    used = 0
    for place in range(len(kept)):
        node = kept[place]
        index = find_slot(nodes, node.key)
        if index == NO_NODE:
            continue
        first = 1 + used
        if first != node.first:
            for offset in range(node.count):
                assign(edges[first + offset], edges[node.first + offset])
        node.first = first
        node.marked = False
        if node.width == WIDENING:  # it found no room
            node.width = NARROW
        assign(nodes[index], node)
        used += node.count
    return used
