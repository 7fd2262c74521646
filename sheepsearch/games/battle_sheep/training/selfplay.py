"""Games against itself on fresh boards, as samples."""

import numpy as np

from sheepsearch_kernels.battle_sheep.prospects import Prospects
from sheepsearch_kernels.battle_sheep.training import selfplay
from sheepsearch_kernels.battle_sheep.training.samples import TOP_TARGET, Sample
from sheepsearch_kernels.battle_sheep.training.selfplay import MAX_PLIES
from sheepsearch_kernels.lowlevel import records

from ..game import BattleSheep
from .boards import WAYS, Cost, fresh_board
from .dataset import Dataset, joined
from .searching import Searcher

_GAMES_A_BOARD = 3
_BRANCHES = 0.5  # the share of the later games on a board that start from a close position of the one before
_CARELESS = 0.15  # the share of the others that start with random moves, as beginners' games look
_OPENNESS = 0.8  # scales the policy's logits, so that search also tries what it doubts
_TABLE_WORDS = 1 << 13
_EXACT = ["draw", "chances", "leads", "flock_leads"]  # what the solver gives


def play(
    learned: np.ndarray,
    players: int,
    boards: int,
    simulations: int,
    trust: float,
    seed: int,
    ways: list[tuple[Cost, int]] = WAYS,
) -> Dataset:
    """Some games on each of so many boards. `trust` is that of `looked_back`. Spoils the weights."""
    generator = np.random.default_rng(seed)
    matrices = learned["network"]["matrices"]
    matrices["splits"] = matrices["splits"] * _OPENNESS
    searcher = Searcher(MAX_PLIES * simulations, seed)
    parts = []
    for _ in range(boards):
        board = fresh_board(learned, players, generator, ways)
        searcher.new_board()
        games: list[np.ndarray] = []
        for _ in range(_GAMES_A_BOARD):
            start = _start(board, games[-1] if games else None, generator)
            games.append(_play_game(start, searcher, simulations, trust))
        parts.append(Dataset(np.array([board.rules]), np.concatenate(games)))
    return joined(parts)


def _start(board: BattleSheep, last_game: np.ndarray | None, generator: np.random.Generator) -> BattleSheep:
    if last_game is not None and len(last_game) and generator.random() < _BRANCHES:
        early = last_game[: (len(last_game) + 1) // 2]
        doubts = 1.001 - early["chances"].max(axis=1).astype(float)
        close = early[generator.choice(len(early), p=doubts / doubts.sum())]
        return BattleSheep(board.rules, records.copy(close["state"]))
    game = board
    is_careless = generator.random() < _CARELESS
    for _ in range(generator.integers(len(board.cells) // 2) if is_careless else 0):
        if codes := game.turn.codes:
            game = game.after(codes[generator.integers(len(codes))])
    return game


def _play_game(start: BattleSheep, searcher: Searcher, simulations: int, trust: float) -> np.ndarray:
    samples = np.zeros(MAX_PLIES, Sample)
    prospects = np.zeros(MAX_PLIES + 1, Prospects)
    plies = np.zeros(MAX_PLIES, selfplay.Ply)
    entries = np.zeros(_TABLE_WORDS, np.uint64)
    searcher.new_game()
    memory = searcher.tools, searcher.nodes, searcher.edges, entries
    length = selfplay.play_game(start.rules, records.copy(start.state), simulations, *memory, samples, prospects, plies)
    targets = looked_back(prospects[: length + 1], plies[:length], trust)
    samples = samples[:length]
    samples["owners"] = np.rint(TOP_TARGET * targets["owners"])
    for name in [*_EXACT, "hexes"]:
        samples[name] = targets[name]
    return samples


def looked_back(prospects: np.ndarray, plies: np.ndarray, trust: float) -> np.ndarray:
    """Blend each ply's prospects with those that came later, as in TD(λ). `trust` is that λ.

    What followed a random move says nothing of the position before it, and what the solver gave stays as it is.
    """
    blended = prospects.copy()
    numbers = blended.view(np.float32).reshape(len(blended), -1)
    for ply in reversed(range(len(plies))):
        if not plies["is_random"][ply]:
            numbers[ply] += trust * (numbers[ply + 1] - numbers[ply])
        if plies["is_exact"][ply]:
            blended[_EXACT][ply] = prospects[_EXACT][ply]
    return blended[:-1]
