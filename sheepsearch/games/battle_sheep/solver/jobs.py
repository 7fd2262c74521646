"""A job: testing one position's score against a target, within a budget of nodes, on this machine's threads."""

import contextlib
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sheepsearch.engine.run import Describe, Run
from sheepsearch.engine.tables import scope_of
from sheepsearch.errors import ContradictionError
from sheepsearch.position import Position
from sheepsearch_kernels.battle_sheep.solver import placing, root, transposition
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, Job
from sheepsearch_kernels.battle_sheep.solver.sharing import Marks
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.search.counters import Counters

from ..game import BattleSheep
from .table import BUCKET_BYTES, NODES_A_BYTE, Table

QUICK_NODES = 1000  # tried on the calling thread, for starting others takes about as long
TOP_SHARE = 1 / 16  # of the memory, for the tree above the jobs and for what it remembers

_TABLE_GROWTH = 4
_LEAST_BUCKET_BITS, _MOST_FIRST_BUCKET_BITS = 6, 17
_PASTURE_BUCKET_BITS = 14  # at most, before the stacks. A proof from the tiles starts a table for each of its pastures.
_MOVES_WITHOUT_TABLE = 7  # each further move that is left doubles the first table
_NODES_A_SECOND = 5e6  # at the very most
_FULL_TABLE_SHARE = 7 / 8  # of the other memory; the rest is for planning, or for the old table while it grows


class Outcome(NamedTuple):
    score: int | None  # a bound on the same side of the target as the true score; None if the job was too large
    move: str | None  # for a job that was too large, its plan
    nodes: int
    seconds: float


def name_of(game: BattleSheep) -> str:
    return str(Position(game, None))


def is_job(game: BattleSheep) -> bool:
    """Whether a kernel can search it to the end."""
    return game.is_sliding or not game.turn.codes or (game.players == 2 and not game.tiles_left)


def contradiction(position: str) -> ContradictionError:
    cause = "That is a fault in sheepsearch or in this machine's memory, and not in the position."
    return ContradictionError(f"two proofs contradict each other in {position!r}, so there is no answer. {cause}")


class Solver:
    """Keeps its table from job to job, and leaves it with the run for the next question."""

    def __init__(self, run: Run, root_player: int, prunings: int = ALL_PRUNINGS) -> None:
        self.run, self.root_player = run, root_player
        self.share = 1.0  # of the run's limits, at which jobs stop
        self.prunings = prunings
        room = min(run.table_bytes(1 / NODES_A_BYTE, _NODES_A_SECOND), run.most_bytes * (1 - TOP_SHARE))
        self._most_bytes = int(room * _FULL_TABLE_SHARE)
        self._board: object = None
        self._scope: Hashable = None
        self._table = Table(0)
        self._jobs = np.zeros(run.threads, Job)  # kept, for what they remember of good moves
        self._marks = np.zeros(1, Marks)

    def attempt(
        self, game: BattleSheep, target: int, budget: int, describe: Describe = dict, pooled: str | None = None
    ) -> Outcome:
        """For a position that `is_job`.

        With a `pooled` move it tries only the pool of that slide. Then a score that is good for the mover is a guess.
        """
        kernel = self._kernel_for(game)
        self._jobs["pooled"] = game.moves[pooled] if pooled else 0
        nodes, seconds, threads = self.run.nodes, self.run.seconds, 0
        while (left := nodes + budget - self.run.nodes) > 0 and not self.run.is_spent(self.share):
            if not self._can_grow:
                self._table.age()
            else:
                if self._table.is_full:
                    self._grow()
                left = min(left, self._table.capacity) if self._can_grow else left
            job = self._search(kernel, target, left, threads, describe)
            self._check(game)
            if job["finished"]:
                move = game.move_name(int(job["move"])) if game.turn.codes else None
                return Outcome(int(job["score"]), move, self.run.nodes - nodes, self.run.seconds - seconds)
            threads = self.run.threads
        return Outcome(None, None, self.run.nodes - nodes, self.run.seconds - seconds)

    @contextlib.contextmanager
    def lent(self, game: BattleSheep, nodes: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The threads' jobs and counters, and the table, for a kernel that searches about so many nodes by itself."""
        self._kernel_for(game)
        while self._can_grow and (self._table.capacity < nodes or self._table.is_full):
            self._grow()
        self._table.age()
        self._set_up(self._jobs)
        all_counters = self.run.all_counters()
        yield self._jobs, all_counters, self._table.entries
        self._table.nodes_seen += int(all_counters["nodes"].sum())
        self._check(game)

    def _check(self, game: BattleSheep) -> None:
        if self._jobs["contradicted"].any():
            self._forget()
            raise contradiction(name_of(game))

    def _set_up(self, jobs: np.ndarray) -> None:
        jobs["finished"], jobs["marks"] = False, 0
        jobs["prunings"] = self.prunings
        jobs["root_player"] = self.root_player
        jobs["buckets"] = self._table.nbytes // BUCKET_BYTES

    def take_census(self, address: int) -> None:
        """Of the first thread. The caller keeps the Census alive."""
        self._jobs["census"][0] = address

    def _forget(self) -> None:
        """The next job starts with an empty table."""
        self._jobs["contradicted"] = False
        self._board = self._scope = None
        self.run.tables.drop(Table)

    @property
    def _can_grow(self) -> bool:
        return self._table.nbytes < self._most_bytes - BUCKET_BYTES

    def _kernel_for(self, game: BattleSheep) -> Callable[..., None]:
        if game.rules is not self._board:
            self._board = game.rules
            self._choose_table(game)
        kernel = root.attempt_two_player if game.players == 2 else root.attempt_paranoid
        if game.turn.codes and not game.is_sliding:
            kernel = placing.attempt
        jit.prepare(transposition.copy_entries, self._table.entries, self._table.entries)
        jit.prepare(transposition.age, self._table.entries)
        jit.prepare(kernel, game.rules, game.state, records.new(Job), records.new(Counters), self._table.entries, 0)
        return partial(kernel, game.rules, game.state)

    def _choose_table(self, game: BattleSheep) -> None:
        """Keys do not tell boards apart. With two players a score is the mover's, and with more the root player's."""
        scope = scope_of(game), self.root_player if game.players > 2 else None
        if scope == self._scope:
            return
        self._scope = scope
        most_bits = _MOST_FIRST_BUCKET_BITS if game.is_sliding else _PASTURE_BUCKET_BITS
        bits = min(max(_LEAST_BUCKET_BITS, game.moves_left - _MOVES_WITHOUT_TABLE), most_bits)
        size = self._fitted(BUCKET_BYTES << bits)
        self._table = Table(0)  # the old table goes first
        self._use(self.run.tables.fetch(Table, scope, size, self.run.most_bytes, Table))

    def _allocate(self, size: int) -> None:
        self._use(Table(0))  # the old table goes first
        self._use(Table(min(size, self._most_bytes)))

    def _fitted(self, size: int) -> int:
        """A table that may still grow must fit beside the largest one."""
        return size if size <= self._most_bytes * (1 - _FULL_TABLE_SHARE) else self._most_bytes

    def _grow(self) -> None:
        size = self._fitted(self._table.nbytes * _TABLE_GROWTH)
        is_small = self._table.nbytes < transposition.LEAST_TO_COPY * BUCKET_BYTES
        if is_small or self._table.nbytes + size > self.run.most_bytes:
            self._allocate(size)
        else:
            self.run.tables.drop(Table)
            self.run.make_room(self._table.nbytes + size)
            self._use(self._table.grown(size))

    def _use(self, table: Table) -> None:
        self.run.tables.drop(Table)
        self.run.make_room(int(table.nbytes / _FULL_TABLE_SHARE))
        self.run.tables.keep(table, self._scope)
        self._table = table

    def _search(
        self, kernel: Callable[..., None], target: int, budget: int, threads: int, describe: Describe = dict
    ) -> Job:
        """A thread's job, a finished one if any. With no threads it is a quick try on this one."""
        all_counters, jobs = self.run.all_counters(self.share), self._jobs[: max(1, threads)]
        self._set_up(jobs)
        all_counters["node_limit"] = np.minimum(
            all_counters["node_limit"], budget // threads + 1 if threads else min(budget, QUICK_NODES)
        )

        def search(thread: int) -> None:
            kernel(jobs[thread], all_counters[thread], self._table.entries, target)
            self.run.halt()

        if threads:
            jobs["marks"] = self._marks.ctypes.data if threads > 1 else 0
            self.run.together([partial(search, thread) for thread in range(threads)], describe, self.share)
        else:
            search(0)
        self._table.nodes_seen += int(all_counters["nodes"].sum())
        return jobs[jobs["finished"].argmax()]
