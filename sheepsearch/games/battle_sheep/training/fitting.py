"""Fitting one of the models to datasets."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
import optax

from sheepsearch.learning.learner import Learner

from .dataset import FOR_PLAY, Columns, Dataset, Packer, batches
from .model import LOSS_WEIGHTS
from .parameters import (
    OWN_MATRICES,
    OWN_ROWS,
    SHARED_MATRICES,
    SHARED_ROWS,
    Parameters,
    Values,
    parameters_for,
    values_of,
)

Losses = Callable[[Values, Columns, int], dict[str, np.ndarray]]

_WARM_UP = 20  # steps
_TESTS = 30  # batches


def _for_rows(decay: float) -> Any:
    return optax.chain(optax.scale_by_adam(b2=0.995, eps=1e-4), optax.add_decayed_weights(decay))


def _for_matrices(speed: float, decay: float) -> Any:
    """Muon: a step goes equally far along every singular direction of the gradients' running mean."""
    last_two_axes = optax.contrib.MuonDimensionNumbers(-2, -1)
    muon = optax.contrib.scale_by_muon(
        beta=0.9, weight_dimension_numbers=lambda matrices: jax.tree.map(lambda _: last_two_axes, matrices)
    )
    return optax.chain(muon, optax.scale(speed), optax.add_decayed_weights(decay))


# Own parts decay faster than shared ones, so that they hold only what many samples ask for.
_OPTIMISERS = {
    OWN_ROWS: _for_rows(decay=0.2),
    SHARED_ROWS: _for_rows(decay=0.02),
    OWN_MATRICES: _for_matrices(speed=2.0, decay=0.1),
    SHARED_MATRICES: _for_matrices(speed=4.0, decay=0.05),
}


class Fit:
    """Each step takes one batch from each of its datasets, so that all numbers of players count alike."""

    def __init__(self, values: Values, losses: Losses, packer: Packer = FOR_PLAY) -> None:
        def loss(parameters: Parameters, by_players: dict[int, Columns]) -> Any:
            values = values_of(parameters)
            found = [losses(values, batch, players) for players, batch in by_players.items()]
            return sum(LOSS_WEIGHTS[name] * each for named in found for name, each in named.items())

        self._packer = packer
        self._learner = Learner(parameters_for(values), _OPTIMISERS, loss)
        self._compiled_losses = jax.jit(losses, static_argnums=2)

    @property
    def values(self) -> Values:
        return jax.device_get(jax.jit(values_of)(self._learner.parameters))

    def learn(self, datasets: Sequence[Dataset], steps: int, rate: float, generator: np.random.Generator) -> None:
        """The rate falls to nothing."""
        streams = {dataset.players: batches(dataset, generator, self._packer) for dataset in datasets}
        rates = (rate * min((step + 1) / _WARM_UP, 1 - step / steps) for step in range(steps))
        self._learner.learn(({players: next(stream) for players, stream in streams.items()}, each) for each in rates)

    def test(self, dataset: Dataset) -> dict[str, float]:
        """The mean losses of some of the samples."""
        values = jax.device_put(self.values)
        stream = batches(dataset, np.random.default_rng(0), self._packer)
        tested = [next(stream) for _ in range(_TESTS)]
        samples = sum(batch["is_sample"].sum() for batch in tested)
        found = [self._compiled_losses(values, batch, dataset.players) for batch in tested]
        return {name: float(sum(losses[name] for losses in found) / samples) for name in found[0]}
