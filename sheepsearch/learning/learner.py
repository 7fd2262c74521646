"""Steps of gradient descent."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import jax
import optax

Parameters = dict[str, Any]  # by kind, which decides how they learn


class Learner:
    def __init__(
        self, parameters: Parameters, optimisers: Mapping[str, Any], loss: Callable[[Parameters, Any], Any]
    ) -> None:
        """`loss` takes the parameters and a batch."""
        self.parameters = parameters
        self._moments = {kind: optimisers[kind].init(each) for kind, each in parameters.items() if each}

        def step(parameters: Parameters, moments: Any, batch: Any, rate: float) -> Any:
            gradients = jax.grad(loss)(parameters, batch)
            for kind in moments:
                strides, moments[kind] = optimisers[kind].update(gradients[kind], moments[kind], parameters[kind])
                parameters[kind] = optax.tree.add_scale(parameters[kind], -rate, strides)
            return parameters, moments

        self._step = jax.jit(step, donate_argnums=(0, 1))

    def learn(self, batches: Iterable[tuple[Any, float]]) -> None:
        """Each batch comes with its rate."""
        for batch, rate in batches:
            stepped = self._step(self.parameters, self._moments, batch, float(rate))
            self.parameters, self._moments = jax.block_until_ready(stepped)
