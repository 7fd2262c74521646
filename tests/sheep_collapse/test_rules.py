import random

import pytest

import sheepsearch
from tests.conftest import suite

from .twin import FOREST, Twin, name

FULL_FOREST = "items=" + ",".join(f"{name(at)}:1" for at in sorted(FOREST)[3:])


@pytest.mark.parametrize("case", suite("sheep-collapse-perft"))
def test_perft_suite(case):
    position = sheepsearch.parse(case["position"])
    assert str(position) == case["position"]
    for depth, count in enumerate(case["perft"], 1):
        assert sheepsearch.perft(position, depth, threads=1).nodes == count
        assert sheepsearch.perft(position, depth, bulk=False, threads=1).nodes == count


@pytest.mark.parametrize("case", suite("sheep-collapse-games"))
def test_games_suite(case):
    assert list(sheepsearch.parse(case["position"]).winners) == case["winners"]


@pytest.mark.parametrize(
    "fields",
    [
        "players=2 days=3 houses=2+9,5+0 coins=30,9",
        "players=3 days=3 sprint=straight houses=0+8,1+1,4+3 coins=20,20,20 shop=1,0,1,1 damaged=B",
        "players=4 days=2 supply=9 coins=7,16,40,3 houses=1+0,0+1,0+12,3+3",
        f"players=2 supply=0 coins=9,9 {FULL_FOREST}",
        "sheep=c2,r11 wolf=c3 round=4 houses=1+7,1+7 items=c3:b,c2:b,d2:8 days=2",
    ],
)
def test_random_games_agree_with_the_twin(fields):
    generator = random.Random(fields)
    position = sheepsearch.parse(f"sheep-collapse {fields}")
    twin = Twin(str(position))
    while moves := twin.moves():
        chances = position.probabilities() or [1 / len(moves)] * len(moves)
        assert dict(zip(position.moves(), chances, strict=True)) == {
            move: weight / sum(moves.values()) for move, weight in moves.items()
        }
        assert position.turn == ("chance" if twin.phase in ("scatter", "night") else "ABCD"[twin.turn])
        move = "end" if "end" in moves and generator.random() < 0.4 else generator.choice(sorted(moves))
        assert position.describe(move)
        assert sheepsearch.parse(position.picture([move], colour=True)) == position == sheepsearch.parse(str(position))
        position, twin = position.play(move), twin.play(move)
        assert Twin(str(position)) == twin
    assert position.winners == twin.winners()
    assert sheepsearch.parse(position.picture(unicode=False)) == position
