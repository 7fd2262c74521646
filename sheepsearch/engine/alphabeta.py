"""Running the alpha-beta kernel."""

from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Record
from sheepsearch_kernels.search import alphabeta, deepening, transposition

from ..game import Game
from .analysis import Analysis, Ranked, Tuning
from .chances import as_estimate
from .run import Run
from .tables import scope_of

_ENTRY_BYTES = 8 * transposition.ENTRY_WORDS
_ENTRIES_A_SECOND = 1e6
_SALT_STRIDE = 0x9E3779B97F4A7C15


class _Table:
    """Each store replaces what was there, so the entries of earlier questions give way by themselves."""

    def __init__(self, size: int) -> None:
        self.nbytes = size
        self.entries = np.zeros(size // _ENTRY_BYTES * transposition.ENTRY_WORDS, np.uint64)


def _table_for(game: Game, run: Run) -> _Table:
    """The kept one, if it suits."""
    size = run.table_bytes(_ENTRY_BYTES, _ENTRIES_A_SECOND)
    table = run.tables.take(_Table, scope_of(game))
    if table is None or not run.suits(table.nbytes, size):
        table = _Table(size)
    run.make_room(table.nbytes)
    run.tables.keep(table, scope_of(game))
    return table


def _salt(root_player: int, exact: bool) -> int:
    """A value is the root player's against all others, and an exact search must not see the other kind's."""
    return (2 * root_player + exact) * _SALT_STRIDE % 2**64


def search(game: Game, tuning: Tuning, run: Run, top: int, *, exact: bool = False, share: float = 1.0) -> Analysis:
    """With `exact`, no choice is left out or reduced. `share` is the part of the run's limits that it may use."""
    entries = _table_for(game, run).entries
    all_counters = run.all_counters(share)
    all_counters["random"] = all_counters["random"][0]  # all threads see the same worlds
    jobs = [jit.new(alphabeta.JOB) for _ in all_counters]
    for thread, job in enumerate(jobs):
        job["exact"] = exact
        job["top"] = top
        job["reduction"] = tuning.reduction
        job["breadth"] = tuning.breadth
        job["salt"] = _salt(game.turn.mover, exact)
        job["depth_limit"] = run.limits.depth or alphabeta.MAX_DEPTH
        job["entries"] = len(entries) // transposition.ENTRY_WORDS
        job["depth"] = min(thread % 2, job["depth_limit"] - 1)  # out of step, threads repeat less of each other's work
        if exact and not tuning.deepen_proofs:
            job["depth"] = job["depth_limit"] - 1

    finished: list[Record] = []  # those that nothing cut short

    def arguments(thread: int) -> tuple[Any, ...]:
        worlds = np.zeros(1 if exact else tuning.worlds, game.state.dtype)
        return game.rules, jit.copy(game.state), worlds, jobs[thread], all_counters[thread], entries

    def deepen(thread: int) -> None:
        deepening.deepen(*arguments(thread))
        if not all_counters[thread]["stop"]:
            finished.append(jobs[thread])
            run.halt()

    def describe() -> dict[str, Any]:
        job = _furthest(jobs)
        if exact or not job["ranked"]:
            return {"depth": int(job["depth"])}
        best = _ranking(job, tuning)[0]
        return {"depth": int(job["depth"]), "move": game.spell(best.choice)[0], "win_chance": best.win_chance}

    jit.prepare(deepening.deepen, *arguments(0))
    run.together([partial(deepen, thread) for thread in range(len(jobs))], describe, share)
    job = _furthest([job for job in finished if job["proven"]] or jobs)

    def line_from(choice: int) -> list[int]:
        deepening.trace_from(game.rules, game.state, choice, job, entries)
        return _line_in(job)

    ranking = _ranking(job, tuning)
    is_won = ranking[0].proven and ranking[0].win_chance == 1 and not exact
    return Analysis("alphabeta", ranking, _line_in(job), bool(job["proven"]) or is_won, int(job["depth"]), line_from)


def _line_in(job: Record) -> list[int]:
    return job["line"][: job["line_length"]].tolist()


def _furthest(jobs: list[Record]) -> Record:
    """The first thread has an answer at every depth; another only once it has finished one."""

    def progress(job: Record) -> tuple[bool, float]:
        if not job["ranked"]:
            return job["proven"], -1
        return job["proven"], job["depth"] if job is jobs[0] else job["depth"] - 0.5

    return max(jobs, key=progress)


def _ranking(job: Record, tuning: Tuning) -> list[Ranked]:
    columns = (job[name][: job["ranked"]].tolist() for name in ("ranked_moves", "ranked_values", "ranked_nodes"))
    ranking = []
    for choice, value, nodes in zip(*columns, strict=True):
        share = (value + 1) / 2
        is_proven = bool(job["proven"] or (abs(value) == alphabeta.WIN and not job["has_secrets"]))
        ranking.append(Ranked(choice, share if is_proven else tuning.win_chance(as_estimate(share)), is_proven, nodes))
    return ranking
