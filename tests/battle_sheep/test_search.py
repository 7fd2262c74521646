"""The shared searchers on Battle Sheep."""

import pytest

import sheepsearch
from tests.conftest import suite

from . import twin
from .test_solver import late_position
from .twin import Twin

SEARCHERS = ["alphabeta", "mcts"]


def example(name):
    return sheepsearch.parse(sheepsearch.examples()[name].text)


@pytest.mark.parametrize("searcher", ["auto", *SEARCHERS])
@pytest.mark.parametrize("players", [2, 4])
def test_plays_a_whole_game(searcher, players):
    position = sheepsearch.parse(f"battle-sheep players={players} tiles={players + 2}")
    while position.turn:
        found = sheepsearch.best(position, searcher=searcher, nodes=60, top=2)
        assert found.player == position.turn
        assert 0 <= found.win_chance <= 1
        assert found.move == found.line[0] == found.candidates[0].move
        position.play(*found.line)
        position = position.play(found.move)


@pytest.mark.parametrize("searcher", SEARCHERS)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_proofs_agree_with_the_twin(searcher, players):
    proofs = 0
    for position in filter(lambda each: each.turn, (late_position(players, seed) for seed in range(12))):
        mover, moves = Twin.read(str(position)).options()
        found = sheepsearch.best(position, searcher=searcher, nodes=50_000, threads=2)
        truth = {move: twin.result(after, mover) for move, after in moves.items()}
        claimed = {1: "win", 0: "loss"}.get(found.win_chance, "draw")
        if found.proven:
            proofs += 1
            assert truth[found.move] == claimed == max(truth.values(), key=["loss", "draw", "win"].index)
        else:
            assert 0 < found.win_chance < 1
    assert proofs >= 4


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_proves_the_small_endgames(searcher):
    for case in suite("battle-sheep-endgames")[:24]:
        found = sheepsearch.best(sheepsearch.parse(case["position"]), searcher=searcher, nodes=500_000)
        assert found.proven or (searcher, case["result"]) == ("mcts", "draw")
        assert found.win_chance == pytest.approx({"win": 1, "draw": 0.5, "loss": 0}[case["result"]], abs=0.02)


@pytest.mark.parametrize("searcher", ["auto", *SEARCHERS])
@pytest.mark.parametrize("limit", [{"nodes": 3000}, {"depth": 3}])
def test_one_thread_always_answers_the_same(searcher, limit):
    def answer():
        found = sheepsearch.best(example("midgame"), searcher=searcher, threads=1, top=3, **limit)
        return found.candidates, found.line, found.nodes

    first = answer()
    sheepsearch.best(example("opening"), searcher=searcher, nodes=500)
    assert answer() == first
    chances = [each.win_chance for each in first[0]]
    assert chances == sorted(chances, reverse=True)
    assert len({each.move for each in first[0]}) == 3


def test_mcts_goes_on_when_its_memory_is_full():
    found = sheepsearch.best(example("opening"), searcher="mcts", nodes=40_000, memory=1)
    assert found.nodes >= 40_000


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_one_node_gives_a_move(searcher):
    assert sheepsearch.best(example("opening"), searcher=searcher, nodes=1).move in example("opening").moves()


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_beats_random_play(searcher):
    openings = [sheepsearch.parse(f"battle-sheep seed={seed}") for seed in range(5)]
    assert sheepsearch.match(openings, [searcher, "random"], nodes=1000).score >= 0.9
