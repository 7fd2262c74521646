"""The tutor, the user's own mistakes, and puzzles."""

import random

import pytest
from playwright.sync_api import expect

import sheepsearch
from sheepsearch import parse
from sheepsearch.games.battle_sheep.puzzles import LEVELS, new_puzzle
from tests.battle_sheep import twin
from tests.table.test_tutor import LAST_BLOCK

from .cases import BATTLE_SHEEP
from .test_session import open_text


def winning_moves(position):
    return [each.move for each in sheepsearch.solve(position, all_moves=True).candidates if each.result == "win"]


@pytest.mark.parametrize("level", LEVELS)
def test_exactly_one_move_wins_a_puzzle(level):
    puzzles = [new_puzzle(LEVELS[level], random.Random(seed)) for seed in range(3)]
    assert len(set(puzzles)) == 3
    for position in puzzles:
        assert len(position.moves()) >= LEVELS[level].least_moves
        assert len(winning_moves(position)) == 1


def test_the_twin_agrees_on_an_easy_puzzle():
    for seed in range(3):
        mover, moves = twin.Twin.read(str(new_puzzle(LEVELS["easy"], random.Random(seed)))).options()
        assert [twin.result(after, mover) for after in moves.values()].count("win") == 1


def try_move(tab, move):
    tab.play(move)
    tab.wait(lambda: tab.last("game")["retry"]["state"] != "judging")
    return tab.last("game")["retry"]


def test_a_puzzle_is_defended_to_the_end(tab, store):
    tab.do("practise", kind="medium", game="battle-sheep")
    start = parse(tab.shown["position"])
    (right,) = winning_moves(start)
    assert "leave off" in tab.send("type", text="set sheep=15")
    retry = try_move(tab, next(move for move in start.moves() if move != right))
    assert retry["state"] == "wrong" and "a winning move" in retry["words"] and right not in retry["words"]
    tab.do("retry", end=retry["end"])
    tab.do("reveal")
    assert tab.last("game")["retry"]["words"] == f"{right} wins."
    tab.do("retry", end=retry["end"])
    while (position := parse(tab.shown["position"])).turn:
        assert position.turn == start.turn
        retry = try_move(tab, winning_moves(position)[0])
    assert (retry["state"], position.winners) == ("right", (start.turn,))
    assert store.names() == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "mistakes"}, "press Review"),
        ({"kind": "huge", "game": "battle-sheep"}, "no puzzle"),
        ({"kind": "easy", "game": "sheep-collapse"}, "no puzzle"),
        ({"kind": "easy"}, "game"),
    ],
)
def test_practice_that_is_not_there(tab, fields, cause):
    assert cause in tab.send("practise", **fields)


def test_only_the_users_own_mistakes_come_again(new_tab, store):
    tab = new_tab()
    open_text(tab, f"{BATTLE_SHEEP.ending} moves={BATTLE_SHEEP.blunder}")
    tab.do("review")
    tab.wait(lambda: tab.last("tree")["findings"])
    (judgement,) = tab.last("tree")["findings"]["judgements"]
    assert judgement["reason"] == "" and tab.last("tree")["findings"]["moments"]
    later = new_tab()
    for _ in range(2):
        later.do("practise", kind="mistakes")
        assert BATTLE_SHEEP.blunder in later.last("game")["retry"]["words"]
    words = try_move(later, BATTLE_SHEEP.blunder)["words"]
    assert "Compared with the best move" in words and BATTLE_SHEEP.remedy not in words

    (name,) = store.names()
    document = store.load(name)
    document.game.seats = ["easy", "human"]
    store.save(name, document)
    assert "press Review" in later.send("practise", kind="mistakes")


def with_tutor(tab, line):
    open_text(tab, line)
    tab.do("seat", seats=["human", "human"])
    tab.do("tutor", is_wanted=True)


def warning_of(tab, *moves):
    tab.play(*moves)
    tab.wait(lambda: (tutor := tab.last("game")["tutor"]) is None or tutor["warning"])
    return tab.last("game")["tutor"]


def test_a_blunder_waits_for_the_players_word(tab):
    with_tutor(tab, BATTLE_SHEEP.ending)
    start = tab.shown["position"]
    assert BATTLE_SHEEP.remedy not in warning_of(tab, BATTLE_SHEEP.blunder)["warning"]
    assert "waiting for the tutor" in tab.send("play", moves=[BATTLE_SHEEP.remedy])
    tab.do("withdraw")
    assert (tab.shown["position"], tab.last("tree")["rows"]) == (start, [])
    assert warning_of(tab, BATTLE_SHEEP.remedy) is None
    tab.do("takeback")
    assert warning_of(tab, BATTLE_SHEEP.blunder)
    tab.do("insist")
    assert tab.shown["position"] == str(parse(start).play(BATTLE_SHEEP.blunder))
    assert "no move is waiting" in tab.send("insist").lower()


def test_the_tutor_sees_a_move_in_any_spelling(tab):
    with_tutor(tab, BATTLE_SHEEP.ending)
    assert "blunder" in warning_of(tab, BATTLE_SHEEP.blunder.upper())["warning"]


def test_the_tutor_takes_back_a_whole_turn(tab):
    with_tutor(tab, LAST_BLOCK)
    start = tab.shown["position"]
    assert warning_of(tab, "s") is None
    assert warning_of(tab, "end")
    tab.do("withdraw")
    assert tab.shown["position"] == start


def test_the_page_has_the_tutor_and_the_puzzles(user):
    user.open(BATTLE_SHEEP.ending)
    user.press("Play from here")
    user.press("Start")
    user.page.get_by_label("Tutor", exact=True).click()
    expect(user.page.get_by_label("Tutor", exact=True)).to_be_checked()
    user.page.get_by_label("Type a move").fill(BATTLE_SHEEP.blunder)
    user.page.keyboard.press("Enter")
    expect(user.find(".tutor")).to_contain_text("blunder")
    user.press("Take it back")
    expect(user.find(".tutor")).to_have_count(0)

    user.visit()
    user.press("Easy puzzle")
    expect(user.find(".retry")).to_contain_text("only one move wins")
    first = user.position()
    user.press("Show the answer")
    expect(user.find(".retry.shown")).to_be_visible()
    user.press("Next puzzle")
    expect(user.find(".retry")).to_contain_text("only one move wins")
    assert user.position() != first
    user.click(user.find(".brand"))
    expect(user.find(".kinds")).to_be_visible()
