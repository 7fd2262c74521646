"""A network and a quick policy while they learn."""

import math
from typing import NamedTuple

import numpy as np

from sheepsearch_kernels.battle_sheep.network import forward, graph, policy
from sheepsearch_kernels.battle_sheep.training import samples as batches
from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.jit import Array, Record

from .parameters import Matrix, Table
from .tape import Rows, Tape

_BATCH = 32  # samples at once: as many as stay in the processor's cache
_BATCHES_A_STEP = 16
_WARM_UP = 20  # steps
_TESTS = 200  # batches
_LOSSES = "quick policy", "policy", "winner", "hexes", "flock"
_OUTPUT_WEIGHTS = np.array([0.05, 0.02], np.float32)  # of the errors, against the log loss of the winner
_MAX_ERROR = 2  # beyond this, an error's gradient grows no more
_POLICY_WEIGHT = 0.5
_OWNER_WEIGHT = 0.03
_TINY = 1e-9  # keeps a logarithm finite


class Dataset(NamedTuple):
    boards: Array
    samples: Array


class Outputs(NamedTuple):
    outputs: Rows  # for each player
    splits: Rows  # for each slide
    quick_splits: Rows
    owners: Rows  # for each node. Only training asks who takes each hex, which teaches more than the result alone.


def some_of(dataset: Dataset, count: int, generator: np.random.Generator) -> Dataset:
    """With only the boards that they need."""
    samples = dataset.samples[generator.integers(len(dataset.samples), size=count)]
    boards, samples["board"] = np.unique(samples["board"], return_inverse=True)
    return Dataset(dataset.boards[boards], samples)


def joined(parts: list[Dataset]) -> Dataset:
    boards, samples = map(np.concatenate, zip(*parts, strict=True))
    firsts = np.cumsum([0, *(len(part.boards) for part in parts[:-1])])
    samples["board"] += np.repeat(firsts, [len(part.samples) for part in parts])
    return Dataset(boards, samples)


class QuickPolicy:
    def __init__(self, generator: np.random.Generator, table: Table | None = None) -> None:
        self._generator = generator
        self.quick = table or Table(policy.TABLES, 0, generator)
        self._all: list[Table | Matrix] = [self.quick]
        self._lists = np.zeros((batches.LISTS, 2, _BATCH * batches.MAX_ITEMS), np.int64)

    def learn(self, dataset: Dataset, count: int, rate: float) -> None:
        """Train on `count` samples, at a rate that falls to nothing."""
        steps = math.ceil(count / _BATCH / _BATCHES_A_STEP)
        order = np.resize(self._generator.permutation(len(dataset.samples)), (steps, _BATCHES_A_STEP, _BATCH))
        for step in range(steps):
            for picks in order[step]:
                tape = Tape()
                self.loss(Dataset(dataset.boards, dataset.samples[picks]), tape)
                tape.rewind()
            share = min((step + 1) / _WARM_UP, 1 - step / steps)
            for each in self._all:
                each.step(float(rate) * share)

    def test(self, dataset: Dataset) -> str:
        picks = self._generator.integers(len(dataset.samples), size=(_TESTS, _BATCH))
        losses = np.mean([self.loss(Dataset(dataset.boards, dataset.samples[some]), Tape()) for some in picks], axis=0)
        return ", ".join(f"{name} {loss / _BATCH:.4f}" for name, loss in zip(_LOSSES, losses, strict=False))

    def _gather(self, batch: Dataset) -> tuple[list[Array], tuple[int, int, int]]:
        """The lists, and the numbers of nodes, players and slides."""
        lengths = np.zeros(batches.LISTS, np.int64)
        counts = batches.gather(*batch, self._lists, lengths)
        return [each[:, :length] for each, length in zip(self._lists, lengths, strict=True)], counts

    def loss(self, batch: Dataset, tape: Tape) -> list[float]:
        """Set the outputs' gradients, and return the losses."""
        lists, (_, _, slides) = self._gather(batch)
        return [_policy_loss(tape.sums(self.quick, lists[batches.SLIDE_ROWS], slides), lists)]


class Model(QuickPolicy):
    """With a network too."""

    def __init__(self, generator: np.random.Generator) -> None:
        super().__init__(generator)
        self._tables = {
            "rows": Table(graph.TABLES, 0.05, generator),
            "slide_rows": Table(policy.TABLES, 0.02, generator),
        }
        self._matrices = {
            "pooling": Matrix([1 / 3, 1 / 3, 1 / 8, 1 / 12], generator),
            "summary": Matrix([1], generator),
            "outputs": Matrix([1], generator),
            "slide": Matrix([1, 1], generator),
            "splits": Matrix([1], generator),
        }
        self._layers = [Matrix([1, 1 / 3, 1 / 3, 1 / 3], generator) for _ in range(forward.LAYERS)]
        self._owners = Matrix([1], generator)
        self._all += [*self._tables.values(), *self._matrices.values(), *self._layers, self._owners]

    def export_network(self, weights: Record) -> None:
        for name, each in (self._tables | self._matrices).items():
            weights[name] = each.quantised()
        weights["layers"] = [layer.quantised() for layer in self._layers]

    def think(self, batch: Dataset, tape: Tape) -> tuple[Outputs, list[Array]]:
        """What `network` does, for a batch. Also returns its lists."""
        lists, (nodes, players, slides) = self._gather(batch)
        tables, matrices = self._tables, self._matrices

        def advance(before: Rows, inputs: Rows, matrix: Matrix) -> Rows:
            return tape.rectified(before, tape.times(inputs, matrix))

        states = tape.rectified(tape.sums(tables["rows"], lists[batches.NODE_ROWS], nodes))
        for layer in self._layers:
            states = advance(states, tape.sums(states, lists[batches.LINKS], graph.INPUTS * nodes), layer)
        pools = tape.sums(states, lists[batches.POOLS], graph.INPUTS * players)
        summary = advance(tape.sums(tables["rows"], lists[batches.PLAYER_ROWS], players), pools, matrices["pooling"])
        ends = tape.sums(states, lists[batches.ENDS], 2 * slides)
        slide = advance(tape.sums(tables["slide_rows"], lists[batches.SLIDE_ROWS], slides), ends, matrices["slide"])
        outputs = Outputs(
            outputs=tape.times(advance(summary, summary, matrices["summary"]), matrices["outputs"]),
            splits=tape.times(slide, matrices["splits"]),
            quick_splits=tape.sums(self.quick, lists[batches.SLIDE_ROWS], slides),
            owners=tape.times(states, self._owners),
        )
        return outputs, lists

    def loss(self, batch: Dataset, tape: Tape) -> list[float]:
        outputs, lists = self.think(batch, tape)
        value_losses = _value_losses(outputs.outputs, batch)
        _set_owner_gradients(outputs.owners, lists)
        return [_policy_loss(outputs.quick_splits, lists), _policy_loss(outputs.splits, lists), *value_losses]


def _value_losses(head: Rows, batch: Dataset) -> list[float]:
    """Set the value head's gradients, and return its losses for the winner, the hexes and the flock."""
    players = batch.boards["players"][batch.samples["board"], None]
    sample_of, player = np.nonzero(np.arange(MAX_PLAYERS) < players)
    wanted = batch.samples["outputs"][sample_of, player]
    winner_loss, winner_gradients = _softmax_loss(head.values[:, forward.WINNING], wanted[:, 0], sample_of)
    head.gradients[:, forward.WINNING] = winner_gradients
    errors = head.values[:, 1 : batches.OUTPUTS] - wanted[:, 1:]
    head.gradients[:, 1 : batches.OUTPUTS] = _OUTPUT_WEIGHTS * np.clip(errors, -_MAX_ERROR, _MAX_ERROR)
    error_losses = np.abs(errors).sum(axis=0) / 2
    return [winner_loss, *error_losses]


def _set_owner_gradients(owners: Rows, lists: list[Array]) -> None:
    nodes, seats = lists[batches.OWNERS]
    classes = MAX_PLAYERS + 1
    odds = np.exp(owners.values[nodes, :classes])
    chances = odds / odds.sum(axis=1, keepdims=True)
    wanted = seats[:, None] == np.arange(classes)
    owners.gradients[nodes, :classes] = _OWNER_WEIGHT * (chances - wanted)


def _policy_loss(splits: Rows, lists: list[Array]) -> float:
    sample_of, moved = lists[batches.MOVED]
    policy_targets, stayed = lists[batches.STAYED]
    logits = splits.values.flat[moved] + splits.values.flat[stayed]
    loss, gradients = _softmax_loss(logits, policy_targets, sample_of)
    splits.gradients.flat[moved] = splits.gradients.flat[stayed] = _POLICY_WEIGHT * gradients
    return loss


def _softmax_loss(logits: Array, weights: Array, groups: Array) -> tuple[float, Array]:
    """The divergence of a softmax in each group from that group's weights, and its gradients."""
    odds = np.exp(logits.astype(np.float64))
    chances = odds / np.bincount(groups, odds)[groups]
    wanted = weights / np.bincount(groups, weights)[groups]
    divergence = wanted @ np.log((wanted + _TINY) / (chances + _TINY))
    return float(divergence), chances - wanted
