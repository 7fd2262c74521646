"""All that the game supplies to the library."""

from sheepsearch.registry import GameSpec
from sheepsearch_kernels.battle_sheep import strategy, tile_strategy
from sheepsearch_kernels.battle_sheep.rules import bulk, moves, playout, tiles

from .draw_svg import draw
from .encoding import Encoding
from .game import BattleSheep
from .recognition import BattleSheepFormats
from .strategy import BattleSheepStrategy
from .table_hooks import BattleSheepTableHooks

SPEC = GameSpec(
    game=BattleSheep,
    kernels=(moves, tiles, bulk, playout, strategy, tile_strategy),
    strategy=BattleSheepStrategy(),
    table_hooks=BattleSheepTableHooks(),
    draw_svg=draw,
    encoding=Encoding,
    formats=BattleSheepFormats(),
)
