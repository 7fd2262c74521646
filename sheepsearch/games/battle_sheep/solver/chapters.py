"""Writing chapters of a proof on this machine's threads."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sheepsearch.engine.run import Describe
from sheepsearch.position import game_of, parse
from sheepsearch.verifying.rules import Table
from sheepsearch_kernels.battle_sheep.solver import certifying
from sheepsearch_kernels.checker.positions import Position
from sheepsearch_kernels.checker.steps import MAX_CHAPTER_BYTES, MAX_LATER, Kept
from sheepsearch_kernels.lowlevel import jit, records

from ..game import BattleSheep
from .jobs import Solver

MOST_BUDGET = MAX_CHAPTER_BYTES // 2
_BUDGET_SHARE = 1 / 32  # of the memory. The memo and its log take some three times as much again.
_KEPT_SHARE = 1 / 2  # of the memory, so that the same --memory is enough for `verify`
_BYTES_A_BUCKET = 32  # of a chapter, for each bucket of the memo
_NODES_A_BUCKET = 32  # of the search
_LEAST_BUCKETS = 1 << 12


class Note(NamedTuple):
    """A move that the top of a long proof has found. It may have been dear to find, and the table does not know it."""

    position: str
    move: str
    held: int  # the mover's hexes


class Order(NamedTuple):
    """For one chapter. It can be sent to another machine."""

    start: bytes  # the checker's Position
    least_score: int
    notes: Sequence[Note]
    nodes: int  # that the search took, as a guide to the size of the tables


class Chapter(NamedTuple):
    steps: bytes
    kept: int
    later: bytes  # the checker's Positions
    is_broken: bool = False

    @property
    def left(self) -> np.ndarray:
        return np.frombuffer(self.later, Position)


def write_chapters(
    solver: Solver, game: BattleSheep, table: Table, orders: Sequence[Order], describe: Describe = dict
) -> list[Chapter] | None:
    """One on each thread. `game` and `table` give the board. None if a limit ran out."""
    run, pasture = solver.run, table.pasture()
    with solver.lent(game, max(order.nodes for order in orders)) as (jobs, all_counters, entries):
        own = jobs[0], all_counters[0], entries
        jit.prepare(certifying.note_result, game.rules, game.state, *own, 0, 0)
        for order in orders:
            for note in order.notes:
                noted = game_of(parse(note.position))
                certifying.note_result(game.rules, noted.state, *own, order.least_score, noted.moves[note.move])
        desks = [_Desk(order, run.most_bytes // len(orders)) for order in orders]
        arguments = [
            (game.rules, pasture, jobs[thread], all_counters[thread], entries, *desk.arguments())
            for thread, desk in enumerate(desks)
        ]
        jit.prepare(certifying.write_chapter, *arguments[0])
        run.together([partial(certifying.write_chapter, *each) for each in arguments], describe)
    return [desk.chapter() for desk in desks] if all(desk.record["is_finished"] for desk in desks) else None


class _Desk:
    """Pages that are never written take no memory."""

    def __init__(self, order: Order, most_bytes: int) -> None:
        self.record = records.new(certifying.Desk)
        self.record["start"] = np.frombuffer(order.start, Position)[0]
        self.record["budget"] = budget = min(MOST_BUDGET, int(most_bytes * _BUDGET_SHARE))
        self.record["most_kept"] = int(most_bytes * _KEPT_SHARE) // Kept.dtype.itemsize
        buckets = min(budget // _BYTES_A_BUCKET, order.nodes // _NODES_A_BUCKET)
        self.record["buckets"] = buckets = _LEAST_BUCKETS + buckets
        self._steps = np.empty(MAX_CHAPTER_BYTES, np.uint8)
        self._memo = np.zeros(buckets * certifying.WAYS, certifying.Entry)
        self._log = np.empty(MAX_CHAPTER_BYTES, np.int32)
        self._later = np.empty(MAX_LATER, Position)

    def arguments(self) -> tuple[certifying.Desk, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return self.record, self._steps, self._memo, self._log, self._later

    def chapter(self) -> Chapter:
        record = self.record
        steps, later = self._steps[: record["length"]].tobytes(), self._later[: record["later"]].tobytes()
        return Chapter(steps, min(int(record["kept"]), len(steps)), later, bool(record["is_broken"]))
