"""Forecast a cluster's speed-up from a finished proof's jobs: `python -m benchmarks.forecast POSITION CHECKPOINT`

It replays the real scheduler with the recorded times. A job that the proof never needed keeps a core busy for as
long as the largest job, and settles nothing. Network delays, and workers having tables of their own, are left out.
"""

import contextlib
import heapq
import itertools
import sys
from pathlib import Path

import sheepsearch
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver.checkpoint import Checkpoint
from sheepsearch.games.battle_sheep.solver.jobs import Outcome
from sheepsearch.games.battle_sheep.solver.proof import Node, Proof
from sheepsearch.position import Position, game_of


def replay(game: BattleSheep, recorded: dict[str, Outcome], target: int, cores: int) -> float:
    rank = {position: place for place, position in enumerate(recorded)}
    longest = max(outcome.seconds for outcome in recorded.values())

    def order(game: BattleSheep) -> list[str]:
        return sorted(game.moves, key=lambda move: rank.get(str(Position(game.play(move)[1], None)), len(rank)))

    proof, now, tickets = Proof(game, game.turn.mover, target, order, None), 0.0, itertools.count()
    running: list[tuple[float, int, Node]] = []
    started: set[Node] = set()
    while proof.root.score is None:
        for node in itertools.islice((node for node in proof.jobs() if node not in started), cores - len(running)):
            started.add(node)
            seconds = recorded[node.position].seconds if node.position in recorded else longest
            heapq.heappush(running, (now + seconds, next(tickets), node))
        now, _, node = heapq.heappop(running)
        if node.position in recorded and proof.is_needed(node):
            proof.finish(node, recorded[node.position])
    return now


if __name__ == "__main__":
    example = sheepsearch.examples().get(sys.argv[1])
    start = sheepsearch.parse(example.text if example else sys.argv[1])
    with contextlib.closing(Checkpoint(Path(sys.argv[2]), str(start))) as checkpoint:
        first = next(iter(checkpoint.jobs.values()))[0][0]  # the target of the first test
        tested = {line: [job for target, job in jobs if target == first] for line, jobs in checkpoint.jobs.items()}
    outcomes = {line: jobs[0] for line, jobs in tested.items() if jobs}
    total = sum(outcome.seconds for outcome in outcomes.values())
    print(f"{sum(outcome.nodes > 0 for outcome in outcomes.values())} jobs, {total:.0f} s in all")
    for count in (2, 16, 256):
        speed_up = total / replay(game_of(start), outcomes, first, count)
        print(f"{count:4} cores: {speed_up:.1f} times as fast as one (forecast)")
