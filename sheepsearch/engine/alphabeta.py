"""Running the alpha-beta kernel."""

from functools import partial
from typing import Any, ClassVar

import numpy as np

from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.search import alphabeta, deepening, transposition
from sheepsearch_kernels.search.alphabeta import Job

from .root_move import RootMove
from .searcher import G, Searcher
from .tables import scope_of

_ENTRY_BYTES = 8 * transposition.ENTRY_WORDS
_ENTRIES_A_SECOND = 1e6
_SALT_STRIDE = 0x9E3779B97F4A7C15


class _Table:
    """Each store replaces what was there, so the entries of earlier questions give way by themselves."""

    def __init__(self, size: int) -> None:
        self.nbytes = self.size = size
        self.entries = np.zeros(size // _ENTRY_BYTES * transposition.ENTRY_WORDS, np.uint64)


class AlphaBeta(Searcher[G]):
    name = "alphabeta"
    is_paranoid = True
    share: ClassVar[float] = 1.0  # of the run's limits, that it may use

    def rank(self, top: int) -> list[RootMove]:
        self._job = job = self._deepen(top)
        self.depth = int(job["depth"])
        moves = self._ranking(job, _line_in(job))
        is_won = moves[0].is_proven and moves[0].win_chance == 1 and not self.is_exact
        self.is_proven = bool(job["proven"]) or is_won
        return moves

    def line_from(self, choice: int) -> list[int]:
        deepening.trace_from(self.game.rules, self.game.state, choice, self._job, self._entries)
        return _line_in(self._job)

    def _deepen(self, top: int) -> Job:
        """Returns the job of the thread that has the answer."""
        game, run = self.game, self.run
        size = run.table_bytes(_ENTRY_BYTES, _ENTRIES_A_SECOND)
        self._entries = run.tables.fetch(_Table, scope_of(game), size, run.most_bytes, _Table).entries
        all_counters = run.all_counters(self.share)
        all_counters["random"] = all_counters["random"][0]  # all threads see the same worlds
        jobs = [self._new_job(thread, top) for thread in range(run.threads)]
        finished: list[Job] = []  # those that nothing cut short

        def arguments(thread: int) -> tuple[Any, ...]:
            return game.rules, records.copy(game.state), jobs[thread], all_counters[thread], self._entries

        def deepen(thread: int) -> None:
            deepening.deepen(*arguments(thread))
            if not all_counters[thread]["stop"]:
                finished.append(jobs[thread])
                run.halt()

        def describe() -> dict[str, Any]:
            job = _furthest(jobs)
            if self.is_exact or not job["ranked"]:
                return {"depth": int(job["depth"])}
            best = self._ranking(job, [])[0]
            return {"depth": int(job["depth"]), "move": best.move, "win_chance": best.win_chance}

        jit.prepare(deepening.deepen, *arguments(0))
        run.together([partial(deepen, thread) for thread in range(run.threads)], describe, self.share)
        return _furthest([job for job in finished if job["proven"]] or jobs)

    def _new_job(self, thread: int, top: int) -> Job:
        job = records.new(Job)
        job["exact"] = self.is_exact
        job["top"] = top
        job["reduction"] = self.tuning.reduction
        job["breadth"] = self.tuning.breadth
        job["worlds"] = 1 if self.is_exact else self.tuning.worlds
        # A value is the root player's against all others, and an exact search must not see the other kind's.
        job["salt"] = (2 * self.game.turn.mover + self.is_exact) * _SALT_STRIDE % 2**64
        job["entries"] = len(self._entries) // transposition.ENTRY_WORDS
        job["depth_limit"] = self.run.limits.depth or alphabeta.MAX_DEPTH
        job["depth"] = min(thread % 2, job["depth_limit"] - 1)  # out of step, threads repeat less of each other's work
        if self.is_exact and not self.tuning.deepen_proofs:
            job["depth"] = job["depth_limit"] - 1
        return job

    def _ranking(self, job: Job, line: list[int]) -> list[RootMove]:
        columns = (job[name][: job["ranked"]].tolist() for name in ("ranked_moves", "ranked_values", "ranked_nodes"))
        moves = []
        for choice, value, nodes in zip(*columns, strict=True):
            share = (value + 1) / 2
            if job["proven"] or (abs(value) == alphabeta.WIN and not job["has_secrets"]):
                moves.append(self.root_move(choice, share, [self.game.turn.mover], nodes, line))
            else:
                moves.append(self.root_move(choice, self.tuning.win_chance(share), (), nodes, line))
        return moves


class ExactAlphaBeta(AlphaBeta[G]):
    """No choice is left out or reduced."""

    is_exact = True

    def rank(self, top: int) -> list[RootMove]:
        moves = super().rank(top)
        return moves if self.is_proven else []


def _line_in(job: Job) -> list[int]:
    return job["line"][: job["line_length"]].tolist()


def _furthest(jobs: list[Job]) -> Job:
    """The first thread has an answer at every depth; another only once it has finished one."""

    def progress(job: Job) -> tuple[bool, float]:
        if not job["ranked"]:
            return job["proven"], -1
        return job["proven"], job["depth"] if job is jobs[0] else job["depth"] - 0.5

    return max(jobs, key=progress)
