"""Compare the solver's margins and flock margins with plainer searches, on random positions.

python -m tests.battle_sheep.soundness 30000

The positions are of several kinds, each of which works some prunings harder than the others do. Each is solved in all
twelve orientations, for those number the hexes differently. Some of each kind, and all the huge ones, also get a proof
file, which `verify` must accept.
"""

import itertools
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import sheepsearch
from sheepsearch.engine.run import MAX_COUNT, Limits, Run
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver.certificate import write_into
from sheepsearch.games.battle_sheep.solver.jobs import Solver, name_of
from sheepsearch.games.battle_sheep.solver.scores import Bounds, Scorer
from sheepsearch.verifying.claims import Claim
from sheepsearch_kernels.battle_sheep.solver import root
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, CEILINGS, SURE_MOVES, TABLE, Job
from sheepsearch_kernels.cores import all_cores
from sheepsearch_kernels.lowlevel.records import new
from sheepsearch_kernels.search.counters import Counters

from .sketches import ORIENTATIONS, Kind, plain_score, sketches

LARGE, HUGE, PAIRED = "large", "huge", "zugzwangs in parts"
KINDS = {
    "cramped": Kind(),
    "pools": Kind(hexes=range(9, 18), free=range(6, 10), heights=(1, 1, 1, 3, 4, 5, 6, 8), moves_left=range(6, 11)),
    "parts": Kind(hexes=range(20, 33), free=range(8, 12), heights=(1, 1, 1, 1, 2, 2, 3), moves_left=range(8, 13)),
    "level hexes": Kind(moves_left=range(5, 11), is_level=True),
    "zugzwang": Kind(hexes=range(8, 15), heights=(1, 2, 2, 3, 4, 5), moves_left=range(6, 10), is_zugzwang=True),
    "open boards": Kind(hexes=range(40, 65), free=range(34, 60), heights=(1, 1, 2, 2, 3), moves_left=range(2, 7)),
    "three players": Kind(players=3),
    "four players": Kind(players=4),
    # Threads share a node from 14 moves left, and the proof network orders its moves from 19.
    LARGE: Kind(hexes=range(26, 36), free=range(18, 26), heights=(1, 2, 3, 4, 5, 7), moves_left=range(16, 23)),
    HUGE: Kind(hexes=range(27, 33), free=range(21, 25), heights=(3, 4, 5, 6), moves_left=range(20, 23)),
    PAIRED: Kind(hexes=range(7, 12), heights=(1, 2, 2, 3), moves_left=range(4, 7), is_zugzwang=True, is_paired=True),
}
# Positions of each kind in the tests' sample. A long run repeats it with other seeds.
SAMPLE = {"cramped": 500, "pools": 500, "parts": 200, "level hexes": 400, "zugzwang": 1000, "open boards": 150}
SAMPLE |= {PAIRED: 300, "three players": 200, "four players": 200, LARGE: 15, HUGE: 10}
CERTIFIED = 30  # of each sample
REFEREE_NODES = 1_000_000
HUGE_NODES = 1_000_000  # a few positions of this size would take hours


def solved_score(board, state, prunings, entries, attempt=None, nodes=MAX_COUNT):
    """None if it takes more nodes."""
    job, counters, bounds = new(Job), new(Counters), Bounds()
    job["prunings"], job["buckets"], job["root_player"] = prunings, len(entries) // 8, state["turn"]
    counters["node_limit"] = nodes
    attempt = attempt or (root.attempt_two_player if board["players"] == 2 else root.attempt_paranoid)
    entries[:] = 0
    while bounds.lower < bounds.upper:
        target = bounds.next_target()
        attempt(board, state, job, counters, entries, target)
        assert not job["contradicted"], name_of(BattleSheep(board, state))
        if not job["finished"]:
            return None
        setattr(bounds, "lower" if job["score"] >= target else "upper", int(job["score"]))
    assert bounds.is_exact, name_of(BattleSheep(board, state))
    return bounds.lower


def scored(kind, seed, score_of):
    """Sketches with their scores."""
    pairs = ((sketch, score_of(*sketch.set_up())) for sketch in sketches(kind, seed))
    return ((sketch, score) for sketch, score in pairs if score is not None)


def compare(kind, count, seed, prunings=ALL_PRUNINGS, orientations=ORIENTATIONS):
    """With plain alpha-beta."""
    entries = np.zeros(1024, np.uint64)
    for sketch, score in itertools.islice(scored(kind, seed, plain_score), count):
        for board, state in map(sketch.set_up, orientations):
            assert solved_score(board, state, prunings, entries) == score, name_of(BattleSheep(board, state))


def referee(board, state):
    """The solver for three players, which has no waits, pools or network."""
    entries = np.empty(1 << 20, np.uint64)
    return solved_score(board, state, TABLE | CEILINGS | SURE_MOVES, entries, root.attempt_paranoid, REFEREE_NODES)


def compare_large(count, seed):
    """The whole solver on two threads, with the referee."""
    for sketch, score in itertools.islice(scored(KINDS[LARGE], seed, referee), count):
        for game in (BattleSheep(*sketch.set_up(each)) for each in ORIENTATIONS):
            assert whole_solver(game, game.turn.mover, MAX_COUNT).lower == score, name_of(game)


def compare_huge(count, seed):
    """Beyond any plainer search. The best move must keep the score, when the position after it is solved afresh."""
    for sketch, orientation in zip(sketches(KINDS[HUGE], seed), itertools.cycle(ORIENTATIONS)):
        game = BattleSheep(*sketch.set_up(orientation))
        bounds = whole_solver(game, game.turn.mover, HUGE_NODES)
        if bounds.is_exact:
            after = whole_solver(game.play(bounds.move)[1], game.turn.mover, MAX_COUNT)
            assert after.lower == bounds.lower, name_of(game)
            if not (count := count - 1):
                return


def scorer_for(root_player, nodes=None):
    return Scorer(Solver(Run(Limits(nodes=nodes, threads=2, memory=16)), root_player))


def whole_solver(game, root_player, nodes):
    """The bounds on the score that it finds within so many nodes."""
    return scorer_for(root_player, nodes).narrow(game, Bounds(), margin=True)


def verification_of(game, score):
    """Of the proof file that is written for this score, true or not."""
    verdict = Bounds(score, score).verdict(None, margin=True)
    claim = Claim(name_of(game), verdict.result, verdict.margin, verdict.flock_margin)
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "proof").open("wb") as file:
            write_into(file, claim, game, scorer_for(game.turn.mover))
        return sheepsearch.verify(Path(folder, "proof"))


def verifications(kind, seed):
    """Of the whole solver's claims, without end."""
    for sketch, orientation in zip(sketches(kind, seed), itertools.cycle(ORIENTATIONS)):
        game = BattleSheep(*sketch.set_up(orientation))
        bounds = whole_solver(game, game.turn.mover, HUGE_NODES)
        if bounds.is_exact:
            yield verification_of(game, bounds.lower)


def certify(kind, count, seed):
    for found in itertools.islice(verifications(kind, seed), count):
        assert found.valid, f"{found.position}: {found.error}"


def check_sample(name, seed):
    seed = [seed, list(KINDS).index(name)]
    if name == LARGE:
        compare_large(SAMPLE[name], seed)
    elif name == HUGE:
        compare_huge(SAMPLE[name], seed)
    else:
        compare(KINDS[name], SAMPLE[name], seed)
    if KINDS[name].players == 2:
        certify(KINDS[name], min(CERTIFIED, SAMPLE[name]), seed)
    return name


if __name__ == "__main__":
    seeds = range(1, 1 + -(-int(sys.argv[1]) // sum(SAMPLE.values())))
    done = Counter()
    with ProcessPoolExecutor(all_cores()) as pool:
        for name in pool.map(check_sample, *zip(*itertools.product(SAMPLE, seeds), strict=True)):
            done[name] += SAMPLE[name]
            print(f"\r{done.total():,} positions agree", end="", flush=True)
    print(":", ", ".join(f"{count:,} {name}" for name, count in done.most_common()))
