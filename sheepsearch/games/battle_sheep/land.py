"""Who can still get where. These are the facts that the reason for a move is made of."""

from sheepsearch.caching import cached_property
from sheepsearch.text.cells import Cell

from .notation import Snapshot, Stack, hexes_held
from .shapes import beside, group_sizes, groups


class Land:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.free = {cell for cell, stack in snapshot.items() if stack is None}
        self.stacks: dict[Cell, Stack] = {cell: stack for cell, stack in snapshot.items() if stack and stack.sheep > 1}

    @cached_property
    def _regions(self) -> list[set[Cell]]:
        return groups(self.free)

    def exits(self, cell: Cell) -> set[Cell]:
        return beside([cell]) & self.free

    def room(self, stacks: list[Cell]) -> set[Cell]:
        """The free hexes that are joined to any of these."""
        shore = beside(stacks)
        return set().union(*(region for region in self._regions if region & shore))

    def stacks_of(self, player: int) -> list[Cell]:
        return [cell for cell, stack in self.stacks.items() if stack.player == player]

    def private(self, player: int) -> set[Cell]:
        """The free hexes that this player can get to, and nobody else."""
        rivals = [cell for cell, stack in self.stacks.items() if stack.player != player]
        return self.room(self.stacks_of(player)) - self.room(rivals)

    def trapped(self, player: int) -> int:
        """How many of the player's sheep can never get a hex of their own, at least."""
        folds: list[tuple[set[Cell], int]] = []  # some stacks' joint room, and their spare sheep
        for cell in self.stacks_of(player):
            room, sheep = self.room([cell]), self.stacks[cell].sheep - 1
            for other in [fold for fold in folds if fold[0] & room]:
                folds.remove(other)
                room, sheep = room | other[0], sheep + other[1]
            folds.append((room, sheep))
        return sum(max(0, sheep - len(room)) for room, sheep in folds)

    def nearest_to(self, cell: Cell) -> set[Cell]:
        """The free hexes that are fewer steps from this hex than from any other stack."""
        own, others = {cell}, self.stacks.keys() - {cell}
        rest = set(self.free)
        found: set[Cell] = set()
        while own:
            others = beside(others) & rest
            own = (beside(own) & rest) - others
            rest -= own | others
            found |= own
        return found

    def largest_flock(self, player: int) -> int:
        return max(group_sizes(hexes_held(self._snapshot, player)), default=0)
