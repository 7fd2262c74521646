"""Batches of lessons from proofs: for the proof network, and for the quick policy."""

import math

from sheepsearch_kernels.lowlevel.jit import inline, kernel
from sheepsearch_kernels.lowlevel.memory import address, blank
from sheepsearch_kernels.lowlevel.records import Array, Float32, Int32, Matrix, Record, Uint8, shape

from ..network.graph import Graph
from ..network.proving import POSITION_FEATURES, SLIDE_FEATURES
from ..rules.board import Board
from ..rules.moves import State
from ..rules.regions import Land, Side
from ..solver import forecast, policy
from ..solver.node import MOVER, Node
from . import samples
from .proofs import Lesson, restore
from .samples import MAX_SPLITS, MOST_MOVES, SAMPLES, Batch

_SLIDES = 10 * SAMPLES


class QuickBatch(Record):
    """What is not filled in stays 0, and the sample of that number is a dummy that takes it up."""

    is_sample: Array[Float32] = shape(SAMPLES)
    is_reached: Array[Float32] = shape(SAMPLES)
    is_pooled: Array[Uint8] = shape(SAMPLES)
    position_rows: Matrix[Int32] = shape(SAMPLES, POSITION_FEATURES)
    slide_sample: Array[Int32] = shape(_SLIDES)
    slide_rows: Matrix[Int32] = shape(_SLIDES, SLIDE_FEATURES)
    splits: Array[Int32] = shape(_SLIDES)
    split_targets: Matrix[Float32] = shape(_SLIDES, MAX_SPLITS)


@kernel
def pack_for_network(boards: Array[Board], lessons: Array[Lesson], picks: Array[int], batch: Batch) -> int:
    """As `samples.pack`."""
    node = blank(Node)
    state = blank(State)
    side = blank(Side)
    land = blank(Land)
    seen = blank(Graph)
    filled = blank(samples.Filled)
    samples.start_batch(filled)
    for pick in picks:
        specimen = lessons[pick].specimen
        board = boards[lessons[pick].board]
        restore(board, specimen, node)
        forecast.describe(board, node, state, side, land, seen)
        if not samples.has_room(board, seen, filled):
            break
        samples.pack_graph(board, state, side, seen, filled, batch)
        batch.chances[filled.samples, 0 if specimen.is_reached else 1] = 1
        batch.costs[filled.samples] = math.log(1 + specimen.nodes)
        filled.samples += 1
        filled.nodes += seen.nodes
    return filled.samples - 1


@inline
def _total_target(lesson: Lesson) -> int:
    total = 0
    for move in range(MOST_MOVES):
        total += lesson.policy_targets[move]
    return max(1, total)


@kernel
def pack_for_policy(boards: Array[Board], lessons: Array[Lesson], picks: Array[int], batch: QuickBatch) -> int:
    """The same, for a QUICK_BATCH."""
    node = blank(Node)
    slides = blank(policy.Slides)
    outlook = blank(policy.Outlook)
    number = 0
    place = 0
    for pick in picks:
        lesson = lessons[pick]
        board = boards[lesson.board]
        restore(board, lesson.specimen, node)
        policy.list_slides(board, node, slides)
        if number + 1 == SAMPLES or place + slides.count > _SLIDES:
            break
        number += 1
        batch.is_sample[number] = slides.count > 0
        batch.is_reached[number] = lesson.specimen.is_reached
        batch.is_pooled[number] = node.favoured == MOVER
        policy.describe_position(board, node, outlook, address(batch.position_rows[number]))
        total = _total_target(lesson)
        move = 0
        for index in range(slides.count):
            policy.describe_slide(board, node, outlook, slides, index, address(batch.slide_rows[place]))
            batch.slide_sample[place] = number
            batch.splits[place] = policy.splits_of(node, policy.slide_at(slides, index)[1])
            for split in range(batch.splits[place]):
                batch.split_targets[place, split] = lesson.policy_targets[move] / total
                move += 1
            place += 1
    return number
