"""The memory of an MCTS tree, which may last over many searches."""

import numpy as np

from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.search import evaluation_cache, reuse, tree
from sheepsearch_kernels.search.tree import Edge, Node

from ..game import Game
from .run import MIB

_EDGES_A_NODE = 8
NODE_BYTES = Node.dtype.itemsize + _EDGES_A_NODE * Edge.dtype.itemsize
_MOST_NODES = 2**31 // _EDGES_A_NODE
_ROOT_EDGES = MAX_MOVES + 1  # beyond the nodes' share, so that the root always fits
_CACHE_SHARE = 1 / 4  # of the memory
_MOST_CACHE_BYTES = 4 * MIB  # for each thread; more would fall out of the processor's caches
_CROWDED = 1 / 4  # with more of the nodes or the edges in use, a search starts by clearing


class Tree:
    def __init__(self, size: int, cached_threads: int) -> None:
        """`size` is in bytes. It includes an evaluation cache for this many threads, which may be none."""
        self.size = size
        cache_bytes = min(int(size * _CACHE_SHARE), _MOST_CACHE_BYTES * cached_threads)
        count = min((size - cache_bytes) // NODE_BYTES, _MOST_NODES)
        self.nodes = np.zeros(count, Node)
        self.edges = np.zeros(count * _EDGES_A_NODE + _ROOT_EDGES, Edge)
        self._cache = records.aligned_zeros(cache_bytes)
        self.header = records.new(tree.Tree)
        self.header["cache"] = self._cache.ctypes.data, cache_bytes // evaluation_cache.ENTRY_BYTES
        self._root: bytes | None = None
        self._edges_touched = 0

    @property
    def nbytes(self) -> int:
        """Edges that were never written take no memory."""
        touched = min(max(self._edges_touched, self.header["edges_used"]), len(self.edges))
        return self.nodes.nbytes + self._cache.nbytes + int(touched) * Edge.dtype.itemsize

    def start_from(self, game: Game) -> None:
        """Get ready to search this position. What the tree knows of it stays."""
        root = game.state.tobytes()
        if self._root not in (None, root):
            self._make_room(game)
        self._root = root
        self.header["root"] = len(self.nodes) - 1  # never used, so it stays empty until the search names the root
        self.header["proof"] = 0

    def _make_room(self, game: Game) -> None:
        header, nodes, edges = self.header, self.nodes, self.edges
        has_many_nodes = header["nodes_used"] > _CROWDED * len(nodes)
        has_many_edges = header["edges_used"] > _CROWDED * (len(edges) - _ROOT_EDGES)
        jit.prepare(reuse.replant, nodes, nodes, edges)  # now, and not in the middle of a game on the clock
        if not reuse.mark_subtree(game.rules, game.state, nodes, edges, bool(has_many_nodes or has_many_edges)):
            return
        kept = nodes[nodes["marked"]]
        kept = kept[np.argsort(kept["first"])]
        nodes.view(np.uint8).fill(0)
        self._edges_touched = max(self._edges_touched, header["edges_used"])
        header["edges_used"] = reuse.replant(kept, nodes, edges)
        header["nodes_used"] = len(kept)
