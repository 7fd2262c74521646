"""The moves that led to a position, kept for what they give away."""

from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.mont_saint_michel.beliefs.clues import observe
from sheepsearch_kernels.mont_saint_michel.beliefs.guessing import read_board
from sheepsearch_kernels.mont_saint_michel.rules.state import ACTING, Clues, Rules, State
from sheepsearch_kernels.mont_saint_michel.search.root import Space


class Trail:
    """A chain of moves back to a start. Only the public part of its states is ever read, so views can share it."""

    __slots__ = ("_clues", "_earlier", "_move", "_state")

    def __init__(self, state: State, move: int = 0, earlier: "Trail | None" = None) -> None:
        self._state = state  # before the move; with nothing earlier, the start
        self._move = move
        self._earlier = earlier
        self._clues: Clues | None = None

    def clues(self, rules: Rules) -> Clues:
        """Worked out when they are first wanted, and kept for the moves that follow."""
        unread = []
        link = self
        while link._clues is None and link._earlier:
            unread.append(link)
            link = link._earlier
        clues = link._clues
        if clues is None:
            clues = records.new(Clues)
            read_board(rules, link._state, clues)
            link._clues = clues
        for link in reversed(unread):
            if _can_tell(link._state):
                clues = records.copy(clues)
                observe(rules, link._state, link._move, records.new(Space), clues)
            link._clues = clues
        return clues


def _can_tell(state: State) -> bool:
    """Only the move of a player who has seen a sheep gives anything away."""
    return bool(state["phase"] >= ACTING and state["seen"][state["turn"]])
