"""The best route for the rest of a Sheep Collapse day."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from sheepsearch.engine.run import Limits, Run, check_range
from sheepsearch.errors import IllegalError
from sheepsearch.pictures.style import Style
from sheepsearch.position import Position, game_of, seed_advice
from sheepsearch.results import Progress
from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.sheep_collapse.planner.bounds import BLOCKS_FIRST

from . import draw_text
from .game import SheepCollapse
from .notation import BLOCK
from .routes import DEFAULT_TIME, find_route


@dataclass(frozen=True)
class Plan:
    """A route for the rest of the day. The fields are the command line's JSON keys."""

    player: str
    blocks: int  # that the route adds
    coins: int
    home: bool  # whether it ends on the player's base line
    moves: tuple[tuple[str, ...], ...]  # for each round that is left
    proven: bool  # false if the search was stopped, and a better route may exist
    seconds: float

    def picture(self, position: Position, *, colour: bool = False, unicode: bool = True) -> str:
        """The position that was planned, with the route drawn on it."""
        game = _plannable(position)
        route = [move for turn in self.moves for move in turn]
        return draw_text.draw(game.name, game.snapshot, Style(colour, unicode), route)

    def svg(self, position: Position) -> str:
        """The same as an SVG picture."""
        from sheepsearch.pictures.painting import paint

        from .scenes import SheepCollapseScenery, route_marks

        game, scenery = _plannable(position), SheepCollapseScenery()
        placement = scenery.marks(game, self.moves[0]) if game.phase == "place" else []
        drawing = paint(scenery.scene(game), [*route_marks(game, self.moves), *placement])
        drawing.note(scenery.legend)
        drawing.note(f"{self.player} gathers blocks {self.blocks}, coins {self.coins}. Dark numbers end the rounds.")
        return drawing.document(str(position))


def plan(
    position: Position,
    *,
    block_value: int | None = None,
    home: bool = True,
    time: float = DEFAULT_TIME,
    progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> Plan:
    """The most blocks, and then coins, that the player to move can gather today while all others stand still.

    With `block_value`, a block counts as that many coins and the sum is what matters. With `home`, the route ends on
    the base line if any can. On a crowded board `time` or `stop` may end the search, and the plan is not `proven`.
    """
    if block_value is not None:
        check_range("the block value", block_value, 0, BLOCKS_FIRST)
    game = _plannable(position)
    run = Run(Limits(time=time, threads=1), progress, stop)
    block_worth = BLOCKS_FIRST if block_value is None else block_value
    route = find_route(game, run, block_worth, bool(home))
    player = game.snapshot.turn
    items = game.snapshot.items
    visited = set(route.cells[1:]) - {game.snapshot.wolf}
    taken = [items[cell] for cell in visited if cell in items]
    return Plan(
        player=PLAYERS[player],
        blocks=taken.count(BLOCK),
        coins=sum(int(item) for item in taken if item != BLOCK),
        home=route.cells[-1] in game.snapshot.seats[player].base,
        moves=route.turns,
        proven=route.proven,
        seconds=run.seconds,
    )


def _plannable(position: Position) -> SheepCollapse:
    game = game_of(position)
    if not isinstance(game, SheepCollapse):
        raise IllegalError(f"plan is for sheep-collapse, and this is {game.name}; try best")
    if game.phase == "scatter":
        raise IllegalError(
            "items are still to be scattered: add them, or add set:phase=place if the board is complete; "
            f"or, to drop them at random, {seed_advice(position)}"
        )
    if game.phase == "over":
        raise IllegalError(f"the game is over: {position.outcome}")
    if game.phase not in ("place", "day"):
        raise IllegalError(f"the day's rounds are over, and the phase is {game.phase}: there is no route to plan")
    return game
