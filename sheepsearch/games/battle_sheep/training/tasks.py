"""What the other processes do for a training. Weights travel as bytes, and nothing here imports JAX."""

from sheepsearch_kernels.lowlevel.jit import Array

from ..weights import from_bytes
from . import calibration, gate, proofs, selfplay
from .dataset import Dataset

# For each number of players. Those boards give about the same number of samples.
BOARDS = {2: 140, 3: 90, 4: 60}
_SIMULATIONS = {2: 220, 3: 140, 4: 140}
_GATE_SIMULATIONS = 60
_GATE_BOARDS = {2: 60, 3: 36, 4: 24}
_CALIBRATION_SIMULATIONS = 1000
_CALIBRATION_BOARDS = {2: 100, 3: 40, 4: 40}  # few games of two are ever in doubt
_FIRST_PROOF_NODES = 10_000  # for a problem. It grows with each round, as the solver gets better.
_PROOF_NODES = 250_000


def play(stored: bytes, players: int, trust: float, seed: int) -> list[Dataset]:
    return [selfplay.play(from_bytes(stored), players, BOARDS[players], _SIMULATIONS[players], trust, seed)]


def prove(stored: bytes, problems: Dataset, step: int, seed: int) -> list[Dataset]:
    return proofs.prove(from_bytes(stored), problems, min(_PROOF_NODES, _FIRST_PROOF_NODES * step**2), seed)


def challenge(challenger: bytes, champion: bytes, players: int, seed: int) -> list[float]:
    """For each board, how far the challenger's score is above an even share."""
    new, old = from_bytes(challenger), from_bytes(champion)
    champions = [gate.Player(old, _GATE_SIMULATIONS) for _ in range(players - 1)]
    scores = gate.match(gate.Player(new, _GATE_SIMULATIONS), champions, old, _GATE_BOARDS[players], seed)
    return [score - 1 / players for score in scores]


def forecast(stored: bytes, players: int, seed: int) -> Array:
    boards = _CALIBRATION_BOARDS[players]
    return calibration.forecasts(from_bytes(stored), players, boards, _CALIBRATION_SIMULATIONS, seed)
