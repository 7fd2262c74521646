import itertools
import random

import pytest

import sheepsearch
from sheepsearch.position import game_of
from tests.conftest import suite

from .twin import Twin

VARIANTS = ["players=2", "players=3", "players=4 variant=solo", "variant=teams", "variant=twin"]
MOVES_A_GAME = 150  # the twin is slow
ODD_RULES = (
    "turns_per_player = 30\n[tiles]\nI = 2\nL = 3\nT = 5\nX = 4\nM = 8\n[die]\nnumbers = [1, 1, 7, 12]\nwave = 0"
)
ODD_TWIN = {
    "mix": {"I": 2, "L": 3, "T": 5, "X": 4, "M": 8},
    "die": ["1", "1", "7", "12", "quicksand"],
    "turns_per_player": 30,
}


def random_game(fields, seed, rules=None):
    """Each position with the move played from it. It rolls often, or else the pawns would hardly move."""
    generator, position = random.Random(seed), sheepsearch.parse(f"mont-saint-michel {fields}", rules)
    while moves := sorted(position.moves()):
        move = "roll" if "roll" in moves and generator.random() < 0.55 else generator.choice(moves)
        yield position, move
        position = position.play(move)


@pytest.mark.parametrize("case", suite("mont-saint-michel-perft"))
def test_perft_suite(case):
    position = sheepsearch.parse(case["position"])
    for depth, count in enumerate(case["perft"], 1):
        assert sheepsearch.perft(position, depth).nodes == count
        assert sheepsearch.perft(position, depth, bulk=False, threads=1).nodes == count


@pytest.mark.parametrize("case", suite("mont-saint-michel-games"))
def test_games_suite(case):
    assert list(sheepsearch.parse(case["position"]).winners) == case["winners"]


@pytest.mark.parametrize(
    ("fields", "rules"),
    [(fields, None) for fields in [*VARIANTS, "blocking=allowed"]] + [("variant=twin", ODD_RULES)],
)
def test_random_games_agree_with_the_twin(fields, rules):
    settings = ODD_TWIN if rules else {}
    for position, move in itertools.islice(random_game(fields, fields, rules), MOVES_A_GAME):
        twin = Twin(str(position), **settings)
        assert sorted(position.moves()) == sorted(twin.moves()), position
        if odds := twin.odds():
            assert position.probabilities() == pytest.approx([odds[each] for each in position.moves()])
        assert Twin(str(position.play(move)), **settings).facts() == twin.play(move).facts(), (position, move)


@pytest.mark.parametrize("case", suite("mont-saint-michel-games"))
def test_views_follow_whole_games(case):
    record = sheepsearch.parse(case["position"])
    position = record.start
    views = [position] * len(position.players)
    for move in record.history:
        views = [view.play(*game_of(position).seen_as(move, player)) for player, view in enumerate(views)]
        position = position.play(move)
        assert [*map(str, views)] == [str(position.view(letter)) for letter in position.players], move


@pytest.mark.parametrize("fields", VARIANTS)
def test_lines_and_pictures_read_back(fields):
    for number, (position, move) in enumerate(random_game(fields, 1)):
        if number < 3 or number % 7 == 0:
            shown = position.view("B") if number % 2 else position
            assert sheepsearch.parse(str(shown)) == shown == sheepsearch.parse(shown.picture())
            assert sheepsearch.parse(position.picture([move], colour=True)) == position
            assert sheepsearch.parse(plain := position.picture([move], unicode=False)) == position
            assert plain.isascii()
            assert position.describe(move)
