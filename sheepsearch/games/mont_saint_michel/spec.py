"""All that the game supplies to the library."""

from sheepsearch.registry import GameSpec
from sheepsearch_kernels.mont_saint_michel import strategy
from sheepsearch_kernels.mont_saint_michel.rules import moves, play

from .draw_svg import draw
from .encoding import Encoding
from .game import MontSaintMichel
from .strategy import MontSaintMichelStrategy
from .table_hooks import MontSaintMichelTableHooks

SPEC = GameSpec(
    game=MontSaintMichel,
    kernels=(moves, play, strategy),
    strategy=MontSaintMichelStrategy(),
    table_hooks=MontSaintMichelTableHooks(),
    draw_svg=draw,
    encoding=Encoding,
)
