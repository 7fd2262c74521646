"""What the other processes do for a training. Weights travel as bytes, and nothing here imports JAX."""

import numpy as np

from sheepsearch.learning import gate

from ..weights import STORE
from . import calibration, proofs, selfplay
from .boards import COMPACT_WAYS, fresh_board
from .dataset import Dataset, some_of
from .searching import Player

# For each number of players. Those boards give about the same number of samples.
BOARDS = {2: 140, 3: 90, 4: 60}
_SIMULATIONS = {2: 220, 3: 140, 4: 140}
_GATE_SIMULATIONS = 60
_GATE_BOARDS = {2: 60, 3: 36, 4: 24}
_CALIBRATION_SIMULATIONS = 1000
_CALIBRATION_BOARDS = {2: 100, 3: 40, 4: 40}  # few games of two are ever in doubt
_PROBLEM_SIMULATIONS = 150
_PROOF_NODES = 2_000_000  # for a problem


def play(stored: bytes, players: int, trust: float, seed: int) -> list[Dataset]:
    return [selfplay.play(STORE.from_bytes(stored), players, BOARDS[players], _SIMULATIONS[players], trust, seed)]


def prove(stored: bytes, boards: int, count: int, trust: float, seed: int) -> list[Dataset]:
    """So many positions from games on fresh boards, most of which are compact."""
    games = selfplay.play(STORE.from_bytes(stored), 2, boards, _PROBLEM_SIMULATIONS, trust, seed, COMPACT_WAYS)
    problems = some_of(proofs.problems_in(games), count, np.random.default_rng(seed))
    return proofs.prove(STORE.from_bytes(stored), problems, _PROOF_NODES, seed)


def challenge(new: np.ndarray, old: np.ndarray, players: int, seed: int) -> float:
    """How far the new weights are above an even share. Each player has a tree of its own."""
    generator = np.random.default_rng(seed)
    challenger, *champions = (Player(each, _GATE_SIMULATIONS) for each in [new, *[old] * (players - 1)])
    boards = (fresh_board(old, players, generator) for _ in range(_GATE_BOARDS[players]))
    return float(np.mean([gate.edge(board, challenger, champions, seed) for board in boards]))


def forecast(stored: bytes, players: int, seed: int) -> np.ndarray:
    boards = _CALIBRATION_BOARDS[players]
    return calibration.forecasts(STORE.from_bytes(stored), players, boards, _CALIBRATION_SIMULATIONS, seed)
