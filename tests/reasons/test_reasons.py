import random
import re

import pytest

import sheepsearch
from sheepsearch import parse
from sheepsearch.games.sheep_collapse.forecast import forecast_of
from sheepsearch.games.sheep_collapse.notation import chain_of
from sheepsearch.games.sheep_collapse.reasons import _of_head_start
from sheepsearch.position import game_of

from .audit import GAMES, audit, fresh_positions, reasons_in

LAST_WATCH = "sheep-collapse phase=buy day=12 sheep=c3,r11 wolf=r12 coins=16,16 houses=6+0,0+7 shop=0,0,0,1"


def best(line, **options):
    return sheepsearch.best(parse(line), **{"nodes": 3000, "threads": 1, **options})


@pytest.mark.parametrize("game", GAMES)
def test_no_statement_is_false(game):
    statements, faults = audit(game, 40, seed=0)
    assert statements > 40
    assert faults == []


@pytest.mark.parametrize("game", GAMES)
def test_the_checker_finds_a_wrong_figure(game):
    luck, positions, tried = random.Random(0), fresh_positions(game, seed=0), 0
    while tried < 8:
        position = next(positions)
        for move, reason in reasons_in(position, luck):
            wrong = re.sub(r"(?<=instead of )\d", lambda figure: str(int(figure[0]) + 1), reason.text, count=1)
            if wrong != reason.text:
                tried += 1
                assert list(GAMES[game][0](position, move, reason.compared).false_statements(wrong))


def test_a_card_that_is_denied():
    assert best(LAST_WATCH).reason.startswith("Compared with buy:none, no watch is left for B.")


def test_a_block_that_is_denied():
    found = best("sheep-collapse day=12 round=4 ap=1 sheep=c3,k11 wolf=j6 items=k6:b sprints=0,0 houses=5+0,5+0")
    assert "the wolf on k6 keeps that block from B" in found.reason
    assert "k6" in found.candidates[0].reason_cells


def test_a_turn_that_takes_more_blocks_is_ahead_even_if_they_are_others():
    game = game_of(parse("sheep-collapse sheep=f4,r11 items=f3:b,f2:b,g4:b"))
    more, fewer = (forecast_of(game, line) for line in (["n", "n", "end"], ["e", "end"]))
    (ahead,), (behind,) = _of_head_start(0, more, fewer), _of_head_start(0, fewer, more)
    assert (ahead.clause, ahead.gain > 0) == ("A takes the blocks on f2 and f3 in this turn", True)
    assert (behind.clause, behind.gain < 0) == ("A leaves the blocks on f2 and f3 in this turn", True)


def test_a_loss_on_the_flocks_names_them():
    found = sheepsearch.review(parse(sheepsearch.examples()["short-game"].text), nodes=20_000, threads=1)
    (blunder,) = [move for move in found.moves if move.number == 13]
    assert "level on hexes with a largest flock of" in blunder.reason
    assert "B can answer" in blunder.reason
    assert 13 in found.moments
    assert any(words.startswith("Move 13: A's d4-d3:1 turned a proven win into a loss.") for words in found.story)


def test_a_users_move_is_compared_with_the_engines():
    board = "battle-sheep board=5A..4B/.--- turn=A"
    assert f"Compared with {best(board).move}," in best(board, only=["a1-a2:4"]).reason


def test_the_only_move():
    assert best("battle-sheep board=2A.1B").reason == "It is the only move."


@pytest.mark.parametrize("game", GAMES)
def test_reasons_keep_within_the_nodes(game):
    position = next(each for each in fresh_positions(game, seed=1) if len(each.moves()) > 5)
    assert sheepsearch.best(position, nodes=5000, threads=1).nodes <= 5000 * 1.05


def test_a_days_move_has_its_own_code():
    game = game_of(parse("sheep-collapse sheep=j8,r11"))
    assert {move: chain_of(move) for move in game.moves} == game.moves


def test_pictures_mark_the_cells():
    for line in ("battle-sheep board=5A..4B/.---", "sheep-collapse sheep=c3,r11", "mont-saint-michel"):
        position = parse(line)
        assert position.picture(cells=["c1"]) == position.picture()
        assert re.search(r"[\[;]4m", position.picture(colour=True, cells=["c1"]))
        assert not re.search(r"[\[;]4m", position.picture(colour=True))
        assert position.svg(cells=["b1", "c1"]).count("<circle") == position.svg().count("<circle") + 2
        with pytest.raises(sheepsearch.MalformedError, match="not a cell"):
            position.svg(cells=["z99"])


def test_an_expected_line_says_who_moves(cli):
    shown = cli("best", "sheep-collapse day=12 round=4 sheep=c3,r11 items=p11:b houses=5+0,5+0", "--nodes", "5000")
    assert re.search(r"Expected line: A: [^;]+; B: ", shown.stdout)
