"""Forecast a cluster's speed-up from a finished proof: `python -m benchmarks.forecast POSITION CHECKPOINT`

It replays the real scheduler with the recorded times, which should come from workers or from `--threads 1`. With more
cores the scheduler also starts positions that the proof never needed. Each of those keeps cores busy for as many jobs
as its predicted size calls for, and then turns out badly for the proof. Network delays are left out.

More workers also share less of their tables. So some jobs are run again with empty ones, to show the worst case.
"""

import contextlib
import heapq
import itertools
import math
import random
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterator

import sheepsearch
from sheepsearch.engine.run import MAX_COUNT, Limits, Run
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver.jobs import Outcome, Solver
from sheepsearch.games.battle_sheep.solver.outcomes import DearOutcomes
from sheepsearch.games.battle_sheep.solver.planning import JOB_NODES, Task
from sheepsearch.games.battle_sheep.solver.proof import Node, Proof
from sheepsearch.position import game_of

CORES = (1, 2, 16, 256)
COLD_JOBS = 60
UNDERESTIMATE = 3  # A position that was never run is taken to be so many times as large as predicted.


class Replay:
    """Of the test of one target."""

    def __init__(self, game: BattleSheep, target: int, jobs: dict[str, Outcome], is_reached: bool, cores: int) -> None:
        self.proof = Proof(game, game.turn.mover, target, DearOutcomes(math.inf))
        self.seconds = 0.0
        self.wasted_seconds = 0.0
        self.finished: list[tuple[Task, Outcome]] = []
        self._jobs = jobs
        self._cores = cores
        self._bad_news = Outcome(target - 1 if is_reached else target, None, 0, 0.0)
        self._seconds_a_node = sum(job.seconds for job in jobs.values()) / sum(job.nodes for job in jobs.values())
        self._started: Counter[Node] = Counter()
        self._ended: Counter[Node] = Counter()

    def run(self) -> "Replay":
        running: list[tuple[float, int, Node]] = []
        tickets = itertools.count()
        while self.proof.root.score is None:
            for node in itertools.islice(self._start_jobs(), self._cores - len(running)):
                heapq.heappush(running, (self.seconds + self._seconds_of(node), next(tickets), node))
            self.seconds, _, node = heapq.heappop(running)
            self._ended[node] += 1
            recorded = self._jobs.get(node.name)
            if not (recorded and self.proof.is_needed(node)):
                self.wasted_seconds += self._seconds_of(node)
            if self.proof.is_needed(node) and self._ended[node] == self._pieces(node):
                if recorded:
                    self.finished.append((self.proof.task(node), recorded))
                self.proof.finish(node, recorded or (Outcome(None, None, 0, 0.0) if node.splits else self._bad_news))
        return self

    def _start_jobs(self) -> Iterator[Node]:
        for node in self.proof.jobs():
            while self._started[node] < self._pieces(node):
                self._started[node] += 1
                yield node

    def _pieces(self, node: Node) -> int:
        return 1 if node.name in self._jobs else math.ceil(UNDERESTIMATE * node.size / JOB_NODES)

    def _seconds_of(self, node: Node) -> float:
        if node.name in self._jobs:
            return self._jobs[node.name].seconds
        return UNDERESTIMATE * node.size * self._seconds_a_node / self._pieces(node)


def read_tests(path: str, root: str) -> Iterator[tuple[int, dict[str, Outcome], bool]]:
    """Each target that was settled, with its jobs and whether it was reached."""
    with contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        query = "SELECT position, target, score, move, nodes, seconds FROM jobs ORDER BY rowid"
        rows = [(name, target, Outcome(*outcome)) for name, target, *outcome in database.execute(query)]
    for name, target, result in rows:
        if name == root and result.score is not None:
            # What an earlier test had settled costs nothing.
            jobs = {
                name: job._replace(nodes=0, seconds=0.0)
                for name, tested, job in rows
                if tested != target and job.score is not None and (job.score >= tested) == (job.score >= target)
            }
            jobs |= {name: job for name, tested, job in reversed(rows) if tested == target and job.seconds}
            yield target, jobs, result.score >= target


def cost_of_empty_tables(finished: list[tuple[Task, Outcome]], root_player: int) -> float:
    """How many times the nodes a job takes. The jobs are drawn by their nodes, so this holds for the total."""
    solved = [(task, job) for task, job in finished if job.score is not None and job.nodes]
    drawn = random.Random(0).choices(solved, [job.nodes for _, job in solved], k=COLD_JOBS)
    ratios = []
    for (game, target, pooled), job in drawn:
        again = Solver(Run(Limits(threads=1)), root_player).attempt(game, target, MAX_COUNT, pooled=pooled)
        ratios.append(again.nodes / job.nodes)
    return sum(ratios) / len(ratios)


if __name__ == "__main__":
    example = sheepsearch.examples().get(sys.argv[1])
    start = sheepsearch.parse(example.text if example else sys.argv[1])
    game = game_of(start)
    assert isinstance(game, BattleSheep)
    tests = list(read_tests(sys.argv[2], str(start)))
    replays = {cores: [Replay(game, *test, cores).run() for test in tests] for cores in CORES}
    finished = [job for replay in replays[1] for job in replay.finished]
    alone = sum(job.seconds for _, job in finished)
    print(f"{len(finished):,} jobs, {sum(job.nodes for _, job in finished):,} nodes, {alone:.0f} s on one core")
    for cores in CORES[1:]:
        seconds = sum(replay.seconds for replay in replays[cores])
        wasted = sum(replay.wasted_seconds for replay in replays[cores]) / (cores * seconds)
        print(
            f"{cores:4} cores: {seconds:7.1f} s, {alone / seconds:5.1f} times as fast, {wasted:.0%} wasted (forecast)"
        )
    print(f"With empty tables, the jobs take {cost_of_empty_tables(finished, game.turn.mover):.2f} times the nodes.")
