"""A game and its variations."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import MalformedError
from ..position import Position, game_of, play_by_lot
from ..text.corrections import is_correction
from .hooks import board_hooks

MAX_MOVES = 4000  # in all variations; the longest usual game, of Sheep Collapse, has about 1,200
CHANCE = "chance"


@dataclass(eq=False)
class Node:
    id: int
    position: Position  # reached by `play`, so that it has its history
    parent: "Node | None" = None
    by_lot: bool = False
    goes_on: bool = False  # whether its move is part of the same turn as its parent's
    number: int = 0  # of that turn; chance's turns do not count
    children: list["Node"] = field(default_factory=list)  # the game's first
    seen: dict[str, tuple[str, ...]] = field(default_factory=dict)  # its move, as each viewer saw it

    @property
    def move(self) -> str:
        return self.position.history[-1]

    @property
    def is_correction(self) -> bool:
        return self.parent is not None and is_correction(self.move)

    @property
    def mover(self) -> str | None:
        """Who made its move. A correction is no player's, so it counts as chance's."""
        if self.is_correction:
            return CHANCE
        return self.parent.position.turn if self.parent else None

    @property
    def is_mid_turn(self) -> bool:
        """Whether the next move belongs to the same turn as its own."""
        if self.parent is None or self.is_correction or self.mover != self.position.turn:
            return False
        before, after = game_of(self.parent.position), game_of(self.position)
        return self.mover == CHANCE or before.is_same_turn(after)

    def path(self) -> list["Node"]:
        """From the root to here."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def turn_so_far(self) -> list["Node"]:
        """The nodes of its own turn, up to itself. The root has none."""
        nodes = [self] if self.parent else []
        while nodes and nodes[-1].goes_on and (parent := nodes[-1].parent):
            nodes.append(parent)
        return nodes[::-1]

    def end(self) -> "Node":
        """Of the line that takes the first move at each fork."""
        node = self
        while node.children:
            node = node.children[0]
        return node

    def below(self) -> Iterator["Node"]:
        """This one and all after it. A parent comes before its children, and they in their order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    # ---- Steps. A run of chance's moves, such as a scatter, is a single one unless it is being entered.

    def back(self) -> "Node":
        node = self.parent or self
        while self.position.turn != CHANCE and node.parent and node._is_inside_run():
            node = node.parent
        return node

    def forward(self) -> "Node":
        node = self.children[0] if self.children else self
        while node._is_inside_run():
            node = node.children[0]
        return node

    def _is_inside_run(self) -> bool:
        return self.mover == self.position.turn == CHANCE and len(self.children) == 1

    def beside(self, step: int) -> "Node":
        """The start of the next or the previous variation, at the nearest fork."""
        for node in reversed(self.path()):
            if node.parent and len(siblings := node.parent.children) > 1:
                return siblings[(siblings.index(node) + step) % len(siblings)]
        return self


class Tree:
    def __init__(self, start: Position) -> None:
        self.root = Node(0, start)
        self.nodes = {0: self.root}
        self.game_end = self.root  # the game itself leads here, and all other nodes are analysis
        self.last_id = 0

    def node(self, id: int) -> Node:
        if id not in self.nodes:
            raise MalformedError(f"the game has no move with the number {id}")
        return self.nodes[id]

    def add(self, parent: Node, move: str, by_lot: bool = False, id: int | None = None) -> Node:
        """The node after a move, which is new unless the move has been tried before."""
        position = play_by_lot(parent.position, move) if by_lot else parent.position.play(move)
        if len(position.history) == len(parent.position.history):  # `pass`, for a player who is passed over
            return parent
        for child in parent.children:
            if child.move == position.history[-1]:
                return child
        check_size(len(self.nodes))
        node = Node(self.last_id + 1 if id is None else id, position, parent, by_lot)
        node.goes_on = parent.is_mid_turn and not node.is_correction
        turns = board_hooks(position.game).turns_played(game_of(parent.position))
        node.number = parent.number + (not node.goes_on and node.mover != CHANCE) if turns is None else turns + 1
        self.last_id = max(self.last_id, node.id)
        self.nodes[node.id] = node
        parent.children.append(node)
        return node

    def is_in_game(self, node: Node) -> bool:
        return node in self.game_end.path()

    def end_of(self, node: Node) -> Node:
        """Of the game, or of the variation that the node is in."""
        return self.game_end if self.is_in_game(node) else node.end()

    def end_game_at(self, node: Node) -> None:
        self.game_end = node
        for each in node.path():
            if each.parent and each.parent.children[0] is not each:
                each.parent.children.remove(each)
                each.parent.children.insert(0, each)

    def cut(self, node: Node) -> None:
        """Take out a move and all after it."""
        assert node.parent
        if self.is_in_game(node):
            self.game_end = node.parent
        node.parent.children.remove(node)
        for each in node.below():
            del self.nodes[each.id]

    def release(self) -> None:
        """Nodes refer to each other, so their memory would otherwise wait for a full collection."""
        for node in self.nodes.values():
            node.children = []


def check_size(moves: int) -> None:
    if moves > MAX_MOVES:
        raise MalformedError(f"a game on the board has at most {MAX_MOVES:,} moves, those of its variations included")
