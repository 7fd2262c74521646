"""The numbering and the observations that OpenSpiel and PettingZoo share."""

import random
import re

import numpy as np
import pytest

import sheepsearch
from sheepsearch.environments.episode import Episode, flatten

SETUPS = [
    ("battle-sheep", {}),
    ("battle-sheep", {"players": 4}),
    ("battle-sheep", {"board": "-..../..../.-..", "sheep": 5, "players": 3}),
    ("battle-sheep", {"board": "../..", "tiles": 2}),
    ("sheep-collapse", {"days": 2}),
    ("sheep-collapse", {"players": 2, "days": 3, "sprint": "straight"}),
    ("mont-saint-michel", {"variant": "twin"}),
    ("mont-saint-michel", {"players": 3, "blocking": "allowed"}),
    ("mont-saint-michel", {"variant": "teams"}),
]


def random_game(name, parameters, seed=0):
    episode, rng = Episode.begin(name, parameters), random.Random(seed)
    yield episode
    while episode.moves:
        episode = episode.after(rng.choice(list(episode.moves)))
        yield episode


def at(name, line, **parameters):
    return Episode(Episode.begin(name, parameters).encoding, sheepsearch.parse(f"{name} {line}"))


@pytest.mark.parametrize(("name", "parameters"), SETUPS, ids=str)
def test_every_move_has_its_own_number_and_every_view_its_own_observation(name, parameters):
    views, shapes = {}, set()
    for length, episode in enumerate(random_game(name, parameters)):
        position, encoding = episode.position, episode.encoding
        assert sorted(episode.moves.values()) == sorted(position.moves())
        limit = encoding.outcomes if position.turn == "chance" else encoding.actions
        assert all(0 <= number < limit for number in episode.moves)
        assert length <= encoding.max_length
        if position.turn != "chance":
            player = length % len(position.players)
            tensor, view = flatten(episode.observe(player)), str(position.view(position.players[player]))
            assert 0 <= tensor.min() <= tensor.max() <= 1
            assert views.setdefault(tensor.tobytes(), view) == view
            shapes.add(tensor.shape)
    assert len(shapes) == 1
    assert sum(episode.returns()) == pytest.approx(0)


@pytest.mark.parametrize("axis", [0, 1])
def test_the_longest_pasture_fits(axis):
    def reach(move):
        cells = [sheepsearch.text.cells.parse_cell(name)[axis] for name in move.split("+")]
        return max(cells), -min(cells)

    episode = Episode.begin("battle-sheep", {"players": 4})
    for _ in range(16):
        assert len(episode.moves) == len(episode.position.moves())
        assert max(episode.moves) < episode.encoding.actions
        episode = episode.after(episode.number(max(episode.position.moves(), key=reach)))
        pasture = episode.observe(0)["pasture"][0]
    assert pasture.sum() == 64
    assert pasture.any(axis=axis).sum() > 40


@pytest.mark.parametrize(
    ("name", "line", "move", "number"),
    [
        ("battle-sheep", "", "d4+e4+d5+e5", 32 + 32 * 6 * 15 + 3 * 27 + 3),
        ("battle-sheep", "board=../..", "@a2", 2),
        ("battle-sheep", "board=.9A/.1B", "b1-a2:4", 32 + (1 * 6 + 2) * 15 + 3),
        ("sheep-collapse", "seed=1", "@c1", 521 + 2),
        ("sheep-collapse", "sheep=c3,r3,r11,c11", "shoo:nnne", 260 + 4 + 1),
        ("mont-saint-michel", "hands=I,I green=n", "b1:ew", 2 + 12 + 1),
        ("mont-saint-michel", "hands=I,I green=n tiles=b1:ew phase=walk pips=1", "a1-b1", 982 + 4),
        ("mont-saint-michel", "hands=I,I green=n tiles=b1:ew phase=wave", "wave:b1-a2:ns", 1630 + (81 + 9) * 4),
    ],
)
def test_numbers_are_as_documented(name, line, move, number):
    assert at(name, line).number(move) == number


def test_twin_pawns_menhirs_and_entrances_are_told_apart():
    tiles = "c3:m,c4:ns,c5:m,d5:ew,c6:ns,g7:m"
    line = f"variant=twin hands=I,I green=n tiles={tiles} pawns=c4,i1,d5,a9 phase=walk pips=1 blocking=allowed"
    episode = at("mont-saint-michel", line, variant="twin")
    assert len(episode.moves) == len(episode.position.moves()) == 7


def test_an_observation_holds_no_secret():
    def observed(hands, green, seen="-,-"):
        return flatten(at("mont-saint-michel", f"hands={hands} green={green} seen={seen}").observe(0))

    assert np.array_equal(observed("IILTX,LLLLM", "n", "w,ns"), observed("IILTX,ITTXX", "e", "w,ns"))
    assert not np.array_equal(observed("IILTX,LLLLM", "n"), observed("IILTT,LLLLM", "n"))
    assert not np.array_equal(observed("IILTX,LLLLM", "n", "n,-"), observed("IILTX,LLLLM", "e", "n,-"))


@pytest.mark.parametrize(
    ("name", "line", "returns"),
    [
        ("battle-sheep", "board=1A1A1B", [1, -1]),
        ("battle-sheep", "board=1A1B", [0, 0]),
        ("battle-sheep", "board=1A1B1B1C", [-0.5, 1, -0.5]),
        ("battle-sheep", "board=1A1A1B1B1C", [0.25, 0.25, -0.5]),
        ("mont-saint-michel", "variant=teams phase=over winners=BD green=n", [-1, 1, -1, 1]),
        ("mont-saint-michel", "phase=over turns=200 green=n", [0, 0]),
    ],
)
def test_returns(name, line, returns):
    assert at(name, line).returns() == returns


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("battle-ship", {}, "did you mean battle-sheep?"),
        ("battle-sheep", {"player": 3}, "did you mean players?"),
        ("battle-sheep", {"players": 5}, "not from 2 to 4"),
        ("battle-sheep", {"board": "1A1B"}, "over before it starts"),
        ("mont-saint-michel", {"variant": "solo hands=?,?"}, "not a value of variant"),
    ],
)
def test_bad_parameters(name, parameters, cause):
    with pytest.raises(sheepsearch.InputError, match=re.escape(cause)):
        Episode.begin(name, parameters)
