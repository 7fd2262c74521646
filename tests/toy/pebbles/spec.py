from sheepsearch.engine.strategy import Strategy
from sheepsearch.playing.table_hooks import TableHooks
from sheepsearch.registry import GameSpec

from . import kernels
from .game import Pebbles

SPEC = GameSpec(game=Pebbles, kernels=[kernels], strategy=Strategy(), table_hooks=TableHooks())
