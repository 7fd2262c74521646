"""Proofs that start before the slides, and those that `best` and `review` try early."""

import random

import pytest

import sheepsearch
from sheepsearch.engine.run import Limits, Run
from sheepsearch.games.battle_sheep.solver import planning
from sheepsearch.games.battle_sheep.solver.jobs import Solver, name_of
from sheepsearch.games.battle_sheep.solver.scores import Bounds, Scorer
from sheepsearch.position import game_of
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, IMAGES
from tests.conftest import suite

from . import soundness, twin
from .twin import Twin


def cheap_pasture():
    """The first that is predicted to have a small proof."""
    pastures = (sheepsearch.parse(f"battle-sheep seed={seed}") for seed in range(7000, 7100))
    return sheepsearch.parse(str(next(each for each in pastures if planning.nodes_for_result(game_of(each)) < 500)))


def laid(tiles, sheep, count, seed):
    """After so many random moves from the empty table."""
    generator = random.Random(seed)
    position = sheepsearch.parse(f"battle-sheep tiles={tiles} sheep={sheep}")
    for _ in range(count):
        position = position.play(generator.choice(sorted(position.moves())))
    return sheepsearch.parse(str(position))


@pytest.mark.parametrize(("stacks", "threads"), [(0, 1), (0, 2), (1, 1)])
@pytest.mark.parametrize("job_nodes", [planning.JOB_NODES, 3])
def test_every_stack_agrees_with_the_twin(stacks, threads, job_nodes, monkeypatch):
    monkeypatch.setattr(planning, "JOB_NODES", job_nodes)
    for seed in range(3):
        position = laid(2, 3, 2 + stacks, seed)
        mover, moves = Twin.read(str(position)).options()
        found = sheepsearch.solve(position, margin=True, all_moves=True, threads=threads)
        values = {move: twin.margins(after, mover) for move, after in moves.items()}
        assert {each.move: (each.margin, each.flock_margin) for each in found.candidates} == values
        assert (found.margin, found.flock_margin) == values[found.move] == max(values.values())


def test_claims_from_before_the_stacks_are_verified():
    scores = set()
    for seed in range(12):
        game = game_of(laid(4, 5, 3 + seed % 3, seed))
        bounds = soundness.whole_solver(game, game.turn.mover, None)
        found = soundness.verification_of(game, bounds.lower)
        assert found.valid, f"{name_of(game)}: {found.error}"
        scores.add(bounds.lower)
    assert len(scores) > 3


@pytest.mark.parametrize(("tiles", "count", "seed"), [(2, 0, 0), (3, 2, 0), (3, 2, 1), (3, 2, 2)])
def test_images_change_no_score(tiles, count, seed):
    game = game_of(laid(tiles, 4, count, seed))
    with_images, without = (
        Scorer(Solver(Run(Limits(threads=1)), game.turn.mover, prunings)).narrow(game, Bounds(), margin=True)
        for prunings in (ALL_PRUNINGS, ALL_PRUNINGS ^ IMAGES)
    )
    assert with_images.is_exact
    assert with_images.lower == without.lower
    assert count or with_images.nodes < without.nodes / 4


def test_best_proves_a_cheap_pasture_before_the_stacks():
    position = cheap_pasture()
    found = sheepsearch.best(position, nodes=50_000, threads=1)
    assert (found.proven, found.win_chance) == (True, 1)
    assert sheepsearch.solve(position.play(found.move)).result == "loss"


def test_best_spends_nothing_on_a_dear_pasture(monkeypatch):
    monkeypatch.setattr(Solver, "attempt", lambda *_: pytest.fail("it tried a proof"))
    position = sheepsearch.parse(suite("battle-sheep-compact")[0]["pasture"])
    assert sheepsearch.best(position, nodes=2000, threads=1).searcher == "mcts"


def test_a_depth_that_cannot_reach_the_end_gets_no_proof():
    assert not sheepsearch.best(cheap_pasture(), depth=2, threads=1).proven


def test_a_review_names_the_first_move_that_has_a_cheap_proof():
    position = cheap_pasture()
    for _ in range(4):
        position = position.play(sheepsearch.solve(position, threads=1).move)
    found = sheepsearch.review(position, nodes=20_000, threads=1)
    assert (found.decided, found.decided_for) == (1, ("A",))
