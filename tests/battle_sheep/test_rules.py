import random

import pytest

import sheepsearch
from tests.conftest import suite

from .twin import Twin

ODD_BOARDS = [
    "board=" + "." * 64,
    "board=" + "/".join("." * 64) + " players=4",
    "board=" + "." * 56 + " tiles=2 turn=B",
    "board=.." + "-" * 90 + "../" + "/" * 80 + "... tiles=3 players=3 sheep=5",
    "board=." + "/" * 196 + "-" * 196 + ". tiles=4 sheep=2",  # as wide and high as a board may be
    "board=---..../--.---./-.----./.--.--./.----./.---./.... sheep=3",  # an island in a hole has no border
    "board=-2A./.-./.3B players=4 sheep=4",
    "board=. players=3",
]


@pytest.mark.parametrize("case", suite("battle-sheep-perft"))
def test_perft_suite(case):
    position = sheepsearch.parse(case["position"])
    for depth, count in enumerate(case["perft"], 1):
        assert sheepsearch.perft(position, depth).nodes == count
        if count < 10**7:
            assert sheepsearch.perft(position, depth, bulk=False, threads=1).nodes == count


@pytest.mark.parametrize("case", suite("battle-sheep-games"))
def test_games_suite(case):
    assert list(sheepsearch.parse(case["position"]).winners) == case["winners"]


@pytest.mark.parametrize("fields", [f"players={players}" for players in (2, 2, 3, 3, 4, 4)] + ODD_BOARDS)
def test_random_games_agree_with_the_twin(fields, request):
    generator = random.Random(request.node.name)
    position = sheepsearch.parse(f"battle-sheep {fields}")
    twin = Twin.read(str(position))
    while True:
        mover, moves = twin.options()
        assert sorted(position.moves()) == sorted(moves)
        assert sheepsearch.parse(position.picture()) == position == sheepsearch.parse(str(position))
        if mover is None:
            break
        assert position.turn == "ABCD"[mover]
        move = generator.choice(sorted(moves))
        assert sheepsearch.parse(position.picture([move], colour=True)) == position
        position, twin = position.play(move), moves[move]
    assert position.winners == twin.winners()


def test_perft_runs_on_from_the_last_tile():
    def count(twin, depth):
        return sum(count(after, depth - 1) for after in twin.options()[1].values()) if depth else 1

    position = sheepsearch.parse("battle-sheep board=.. tiles=1 sheep=3")
    for threads in (1, 2):
        assert sheepsearch.perft(position, 5, threads=threads).nodes == count(Twin.read(str(position)), 5)


@pytest.mark.parametrize(
    ("fields", "turn"),
    [
        ("players=3 tiles=10 board=../..", "C"),
        ("board=2A1A.2B.", "B"),  # the fewest hexes
        ("board=2A.1A.1B", "A"),  # of those who can move
        ("board=2A.1B turn=B", "A"),
        ("board=16A...", "B"),
        ("board=1A1B", None),
    ],
)
def test_whose_turn(fields, turn):
    assert sheepsearch.parse(f"battle-sheep {fields}").turn == turn
