"""Games against itself on fresh random boards."""

import numpy as np

from sheepsearch.position import game_of, parse
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.training import selfplay
from sheepsearch_kernels.battle_sheep.training.samples import SAMPLE
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Array
from sheepsearch_kernels.search.tree import EDGE, NODE

from ..game import BattleSheep
from .model import Dataset, joined

_GAMES_A_BOARD = 4
_OPENNESS = 0.8  # scales the policy's logits, so that search also tries what it doubts
_EDGES_A_NODE = 24
_TABLE_WORDS = 1 << 13


def play(learned: Array, players: list[int], simulations: int, seed: int) -> Dataset:
    """Some games on one board for each number of players. Spoils the weights."""
    generator = np.random.default_rng(seed)
    tools = jit.new(selfplay.TOOLS)
    tools["counters"]["random"] = seed
    learned["network"]["splits"] = learned["network"]["splits"] * _OPENNESS
    dataset = []
    for count in players:
        game = fresh_board(count, generator)
        effort = simulations if count == 2 else simulations // 2
        size = MAX_SHEEP * count * effort
        game.rules["weights"] = learned.ctypes.data
        nodes = np.zeros(size, NODE)
        edges = np.zeros(size * _EDGES_A_NODE, EDGE)
        games = []
        for _ in range(_GAMES_A_BOARD):
            entries = np.zeros(_TABLE_WORDS, np.uint64)
            samples = np.zeros(selfplay.MAX_PLIES, SAMPLE)
            plies = selfplay.play_game(game.rules, jit.copy(game.state), effort, tools, nodes, edges, entries, samples)
            games.append(samples[:plies])
            nodes.view(np.uint8)[:] = 0
            edges[: tools["tree"]["edges_used"] + 1].view(np.uint8)[:] = 0
        dataset.append(Dataset(np.array([game.rules]), np.concatenate(games)))
    return joined(dataset)


def fresh_board(players: int, generator: np.random.Generator) -> BattleSheep:
    """Random tiles. Most boards are drawn towards their middle, as people's often are."""
    game = game_of(parse(f"battle-sheep players={players}"))
    tries = generator.choice([1, 2, 3, 6])
    assert isinstance(game, BattleSheep)
    while game.tiles_left:
        codes = game.turn.codes
        picks = generator.integers(len(codes), size=tries)
        game = min((game.after(codes[pick]) for pick in picks), key=_spread)
    return game


def _spread(game: BattleSheep) -> int:
    columns, rows = zip(*game.cells, strict=True)
    diagonals = [column + row for column, row in game.cells]
    return sum(max(axis) - min(axis) for axis in (columns, rows, diagonals))
