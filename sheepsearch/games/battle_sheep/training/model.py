"""One network while it learns, and its samples."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from sheepsearch_kernels.battle_sheep.features import Tables
from sheepsearch_kernels.battle_sheep.learning import gradients
from sheepsearch_kernels.jit import Array
from sheepsearch_kernels.vector import LANES

Sample = tuple[Array, Array]  # the features' stream and the targets
Packed = tuple[Array, ...]  # many samples: their streams, those lengths, their targets, those lengths

_EPOCHS = 2
_BATCH = 2048
_RATE = 0.004
_OWN_DECAY, _SHARED_DECAY = 0.5, 0.02
_WARM_UP = 30  # steps


class Model:
    """While it learns, a row of weights is its own part plus a part for each of its three numbers.

    So a rare combination starts from what its numbers mean elsewhere.
    """

    def __init__(self, tables: Tables, is_policy: bool, scale: int, generator: np.random.Generator) -> None:
        self._is_policy, self._scale, self._generator = is_policy, scale, generator
        rows, parts, count = [np.arange(tables.rows)], [np.arange(tables.rows)], tables.rows
        for start, *ranges in tables:
            for numbers, size in zip(np.indices(ranges).reshape(3, -1), ranges, strict=True):
                rows.append(start + np.arange(len(numbers)))
                parts.append(count + numbers)
                count += size
        self._rows, self._parts = np.concatenate(rows), np.concatenate(parts)
        self._parameters, self._slopes, self._means, self._squares = np.zeros((4, count, LANES), np.float32)
        if not is_policy:
            self._parameters[tables.rows :] = generator.normal(0.002, 0.02, (count - tables.rows, LANES))
        self._decay = np.where(np.arange(count) < tables.rows, _OWN_DECAY, _SHARED_DECAY)
        self._size = tables.rows
        self._generations: deque[Packed] = deque(maxlen=5)

    def weights(self) -> Array:
        weights = np.zeros((self._size, LANES), np.float32)
        gradients.add_rows(weights, self._rows, self._parameters, self._parts)
        return weights

    def quantised(self) -> Array:
        return np.clip(np.rint(self.weights() * self._scale), -(2**15), 2**15 - 1).astype(np.int16)

    def learn(self, parts: Sequence[Packed]) -> float:
        """Train on these samples and the last few generations'. Returns the loss on them beforehand."""
        generation = tuple(map(np.concatenate, zip(*parts, strict=True)))
        self._generations.append(generation)
        stream, lengths, targets, target_lengths = map(np.concatenate, zip(*self._generations, strict=True))
        data = stream, np.append(0, np.cumsum(lengths)), targets, np.append(0, np.cumsum(target_lengths))
        slopes, fresh = (
            np.zeros((self._size, LANES), np.float32),
            np.arange(len(lengths) - len(generation[1]), len(lengths)),
        )
        loss = gradients.add_slopes(self._is_policy, self.weights(), slopes, *data, fresh) / len(fresh)

        order = np.concatenate([self._generator.permutation(len(lengths)) for _ in range(_EPOCHS)])
        batches = np.array_split(order, max(len(order) // _BATCH, 4 * _WARM_UP))
        for step, batch in enumerate(batches):
            slopes[:] = 0
            gradients.add_slopes(self._is_policy, self.weights(), slopes, *data, batch)
            gradients.add_rows(self._slopes, self._parts, slopes, self._rows)
            rate = _RATE * min(1, (step + 1) / _WARM_UP) * (1 + math.cos(math.pi * step / len(batches))) / 2
            rate *= 3 if self._is_policy else 1
            gradients.adam(self._parameters, self._slopes, self._means, self._squares, self._decay, rate)
        return loss


def pack(samples: list[Sample]) -> Packed:
    streams, targets = zip(*samples, strict=True)
    lengths, target_lengths = (np.array([len(each) for each in arrays]) for arrays in (streams, targets))
    return np.concatenate(streams), lengths, np.concatenate(targets).astype(np.float32), target_lengths
