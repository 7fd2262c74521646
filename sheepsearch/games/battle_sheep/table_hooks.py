"""Battle Sheep at the table."""

from sheepsearch.playing.table_hooks import TableHooks

from .game import BattleSheep

_QUESTIONS = {
    "tiles": "a tile's four hexes, as in {} (names shift as the pasture grows); `random` lays all the rest",
    "stacks": "a border hex for the starting stack, as in {}",
    "slides": "from, to and how many sheep, as in {}",
}


class BattleSheepTableHooks(TableHooks[BattleSheep]):
    def question(self, game: BattleSheep) -> str:
        example = next(iter(game.moves)).translate(str.maketrans("+-:", "   ", "@"))
        return _QUESTIONS[game.phase].format(f"`{example}`")
