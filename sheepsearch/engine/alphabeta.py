"""Running the alpha-beta kernel."""

from functools import partial
from typing import Any

import numpy as np

from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Record
from sheepsearch_kernels.search import alphabeta, transposition

from ..game import Game
from .analysis import Analysis, Ranked, Tuning
from .candidates import as_estimate
from .run import Run

_ENTRY_BYTES = 8 * transposition.ENTRY_WORDS
_ENTRIES_A_SECOND = 1e6


def search(game: Game, tuning: Tuning, run: Run, top: int, *, exact: bool = False, share: float = 1.0) -> Analysis:
    """With `exact`, no choice is left out or reduced. `share` is the part of the run's limits that it may use."""
    entries = np.zeros(
        run.table_bytes(_ENTRY_BYTES, _ENTRIES_A_SECOND) // _ENTRY_BYTES * transposition.ENTRY_WORDS, np.uint64
    )
    all_counters = run.all_counters(share)
    all_counters["random"] = all_counters["random"][0]  # all threads see the same worlds
    jobs = [jit.new(alphabeta.JOB) for _ in all_counters]
    for thread, job in enumerate(jobs):
        job["exact"], job["top"], job["reduction"] = exact, top, tuning.reduction
        job["depth_limit"] = run.limits.depth or alphabeta.MAX_DEPTH
        job["entries"] = len(entries) // transposition.ENTRY_WORDS
        job["depth"] = min(thread % 2, job["depth_limit"] - 1)  # out of step, threads repeat less of each other's work
        if exact and not tuning.deepen_proofs:
            job["depth"] = job["depth_limit"] - 1

    def arguments(thread: int) -> tuple[Any, ...]:
        worlds = np.zeros(1 if exact else tuning.worlds, game.state.dtype)
        return game.rules, jit.copy(game.state), worlds, jobs[thread], all_counters[thread], entries

    def deepen(thread: int) -> None:
        alphabeta.deepen(*arguments(thread))
        if not all_counters[thread]["stop"]:
            run.halt()

    def describe() -> dict[str, Any]:
        job = _furthest(jobs)
        if exact or not job["ranked"]:
            return {"depth": int(job["depth"])}
        choice, chance, _ = _ranking(job, tuning)[0]
        return {"depth": int(job["depth"]), "move": game.spell(choice)[0], "win_chance": chance}

    jit.prepare(alphabeta.deepen, *arguments(0))
    run.together([partial(deepen, thread) for thread in range(len(jobs))], describe, share)
    job = _furthest(jobs)
    line = job["line"][: job["line_length"]].tolist()
    ranking = _ranking(job, tuning)
    is_won = ranking[0].proven and ranking[0].win_chance == 1 and not exact
    return Analysis("alphabeta", ranking, line, bool(job["proven"]) or is_won, int(job["depth"]))


def _furthest(jobs: list[Record]) -> Record:
    """The first thread has an answer at every depth; another only once it has finished one."""
    return max(jobs, key=lambda job: (job["proven"], job["depth"] - (job is not jobs[0]) / 2 if job["ranked"] else -1))


def _ranking(job: Record, tuning: Tuning) -> list[Ranked]:
    count, ranking = job["ranked"], []
    for choice, value in zip(job["ranked_moves"][:count].tolist(), job["ranked_values"][:count].tolist(), strict=True):
        share = (value + 1) / 2
        if job["proven"] or (abs(value) == alphabeta.WIN and not job["has_secrets"]):
            ranking.append(Ranked(choice, share, proven=True))
        else:
            ranking.append(Ranked(choice, tuning.win_chance(as_estimate(share))))
    return ranking
