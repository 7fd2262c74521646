"""The board's logic, without a browser: whole games, secrets, limits and the engine's turns."""

import base64
import json
import random

import msgspec
import pytest

import sheepsearch
from sheepsearch import parse
from sheepsearch.board import advice
from sheepsearch.board.editor import Draft
from sheepsearch.board.hooks import board_hooks
from sheepsearch.board.tree import MAX_MOVES
from sheepsearch.position import game_of
from tests.conftest import suite

from .cases import BATTLE_SHEEP, MONT_SAINT_MICHEL, each_game

SECRETS = "mont-saint-michel hands=IILTX,{} green={}"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def open_text(tab, text):
    tab.do("open", data=encoded(text))


@pytest.mark.parametrize("start", ["battle-sheep players=3", "sheep-collapse players=2 days=1", "mont-saint-michel"])
def test_a_game_can_be_clicked_through(start):
    """Each offer reaches all that the legal moves do, by cells that are on the board."""
    generator, position = random.Random(1), parse(start)
    hooks = board_hooks(position.game)
    while position.turn and len(position.history) < 150:
        game = game_of(position)
        offer, cells = hooks.offer(game), {cell.id for cell in hooks.scene(game).cells}
        assert {cell for option in offer.options for cell in option.clicks} <= cells
        assert all(option.clicks or option.label for option in offer.options)
        if len(offer.options) != len(position.moves()) and len(position.history) % 4 == 0:
            assert {position.play(each.move) for each in offer.options} == set(map(position.play, position.moves()))
        move = generator.choice(offer.options).move
        position = position.play(move)
        marked = {cell for mark in hooks.marks_after(game, move) for cell in mark.cells}
        assert marked <= {cell.id for cell in hooks.scene(game_of(position)).cells}


@pytest.mark.parametrize("game", ["sheep-collapse", "mont-saint-michel"])
def test_the_editor_gives_back_the_position_that_it_took(game):
    positions = [parse(case["position"]) for case in suite(f"{game}-perft")]
    for position in (each for each in positions if each.turn in each.players):
        view = position.view(position.turn)
        editor = board_hooks(game).editor(Draft(game)).take(game_of(view), position.turn)
        assert parse(editor.line()) == view


@pytest.mark.parametrize("name", sheepsearch.examples())
def test_every_example_opens(tab, name):
    open_text(tab, name)
    assert parse(tab.shown["position"]).game == parse(sheepsearch.examples()[name].text).game


def test_games_that_differ_only_in_secrets_look_the_same(new_tab):
    def transcript(hand, green):
        tab = new_tab()
        open_text(tab, f"{SECRETS.format(hand, green)} moves=b1:ew,draw:L,h9:ew,draw:{hand[1]}")
        tab.do("seat", seats=["human", "human"])
        tab.do("go", to="start")
        for _ in range(4):
            tab.do("go", to="forward")
            tab.do("preview", moves=["roll", "die:1", "draw:M"])
            tab.send("type", text="i8 m")
            tab.send("play", node=tab.shown["node"], moves=["draw:M"])
        tab.send("solve")
        for kind in ("record", "line", "svg", "link"):
            tab.do("download", kind=kind, marked=[])
        tab.do("edit")
        told = [(kind, data) for kind, data in tab.messages if kind != "check"]  # that comes when it is ready
        return [(kind, data | {"name": ""} if kind in ("game", "editor") else data) for kind, data in told]

    assert transcript("IXXXX", "n") == transcript("ITLLL", "w")


def test_a_table_can_be_walked_back_through_what_was_not_seen(tab):
    tab.do("start", game="mont-saint-michel", table="2 players", me="B")
    labels = set()
    while tab.shown["node"]:
        tab.do("go", to="back")
        labels |= {option["label"] for option in tab.shown["offer"]["options"]}
    assert "Not seen" in labels


def test_a_sheep_that_the_rival_saw_stays_unknown(tab):
    open_text(tab, "mont-saint-michel tiles=f9:ew pawns=a1,f9 turn=B hands=IILTX,IILLL green=s")
    tab.do("look", viewer="A")
    tab.do("seat", seats=["human", "human"])
    tab.do("look", viewer="B")
    tab.do("seat", seats=None)
    tab.play("roll", "die:1", "f9-e9")
    assert "green=s " in tab.shown["position"]
    tab.do("look", viewer="A")
    assert "green=nesw seen=-,s" in tab.shown["position"]
    assert "green" not in json.dumps(tab.last("tree"))


def test_the_engines_secrets_cannot_be_asked_for_during_a_game(tab):
    open_text(tab, MONT_SAINT_MICHEL.line)
    tab.do("seat", seats=["human", "easy"])
    assert [tab.send("look", viewer=viewer) for viewer in ("B", None)] == [
        "Those secrets cannot be shown in this game."
    ] * 2


@pytest.mark.parametrize(
    ("command", "fields", "words"),
    [
        ("fly", {}, "cannot read"),
        ("go", {"to": "sideways"}, "cannot read"),
        ("go", {"to": 99}, "no move with the number 99"),
        ("play", {"node": 7, "moves": ["c6-f6:5"]}, "position changed"),
        ("play", {"node": 0, "moves": ["c6-f6:5", "c6-f6:5"]}, "c6"),
        ("play", {"node": 0, "moves": ["x"] * 65}, "length <= 64"),
        ("type", {"text": "x" * 2001}, "length <= 2000"),
        ("resume", {"name": "../../secret"}, "not the name of a saved game"),
        ("takeback", {}, "no move of yours"),
        ("undo", {}, "nothing to undo"),
        ("delete", {"node": 7}, "position changed"),
        ("open", {"data": encoded(__file__)}, "starts with its game"),
        ("open", {"data": encoded("x" * 1_000_001)}, "limit of 1,000,000"),
        ("seat", {"seats": ["human", "eazy"]}, "easy"),
        ("start", {"game": "chess", "table": "2 players"}, "not a game"),
        ("retry", {"end": 1}, "not marked"),
        ("delete", {}, "start cannot be deleted"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(tab, command, fields, words):
    open_text(tab, BATTLE_SHEEP.line)
    before = tab.last("game")
    assert words in tab.send(command, **fields)
    assert tab.last("game") is before


@pytest.mark.parametrize("command", ["forget", "restore"])
def test_only_a_games_name_becomes_a_path(tab, command):
    tab.do("home")
    assert "not the name of a saved game" in tab.send(command, name="../secret")


def test_a_record_past_the_limit_of_moves_is_refused(tab):
    moves = ",".join(["roll,die:quicksand"] * (MAX_MOVES // 2 + 1))
    line = f"{MONT_SAINT_MICHEL.line} moves={moves}"
    refusal = tab.send("open", data=encoded(line), rules=encoded("turns_per_player = 10000"))
    assert "at most 4,000 moves" in refusal


def test_analysis_stops_when_nobody_is_watching(new_tab, monkeypatch):
    stops = []
    run = advice.Analysis.run
    monkeypatch.setattr(advice.Analysis, "run", lambda *arguments: (stops.append(arguments[2]), run(*arguments)))
    tab = new_tab(wants_advice=True)
    open_text(tab, BATTLE_SHEEP.line)
    ways = [
        lambda: tab.do("watch", is_visible=False, wants_advice=True),
        lambda: tab.do("watch", is_visible=True, wants_advice=False),
        lambda: tab.session.close().result(),
    ]
    for number, look_away in enumerate(ways, 1):
        tab.do("watch", is_visible=True, wants_advice=True)
        tab.wait(lambda number=number: len(stops) >= number and not stops[-1].is_set())
        look_away()
        assert all(stop.is_set() for stop in stops)


def test_only_one_proof_or_review_runs_at_a_time(new_tab):
    one, other = new_tab(), new_tab(wants_advice=True)
    open_text(one, "battle-sheep players=4 seed=1")
    one.do("solve")
    one.wait(lambda: "positions" in one.last("proof")["progress"])
    open_text(other, BATTLE_SHEEP.line)
    assert "another tab has one" in other.send("solve")
    assert other.last("waiting") and not other.last("advice")
    one.do("stop")
    other.wait(lambda: other.last("advice"))


@each_game
def test_two_tabs_on_one_game_do_not_overwrite_each_other(new_tab, store, case):
    one, other = new_tab(), new_tab()
    open_text(one, case.line)
    other.do("resume", name=one.last("game")["name"])
    one.play(case.one.text)
    other.play(case.other.text)
    assert "a copy of its own" in other.last("notice")
    firsts = [store.load(tab.last("game")["name"]).game.moves[0].move for tab in (one, other)]
    assert firsts == [case.one.text, case.other.text]


FIRST_VERSION = {
    "version": 1,
    "revision": 3,
    "title": "Battle Sheep",
    "summary": "2 players, 1 turn. B to move.",
    "game": {
        "start": BATTLE_SHEEP.line,
        "moves": [[1, 0, "c6-f6:5", False], [2, 0, "c6-b7:1", False]],
        "cursor": 2,
        "seats": None,
        "viewer": None,
        "table": False,
        "seed": 1,
        "findings": None,
    },
}
NAME = "0123456789ab"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_game_of_the_first_version_opens(tab, store, encoding):
    (store.folder / f"{NAME}.json").write_text(json.dumps(FIRST_VERSION), encoding=encoding)
    tab.do("resume", name=NAME)
    assert parse(tab.shown["position"]) == parse(BATTLE_SHEEP.line).play("c6-b7:1")
    assert [row["depth"] for row in tab.last("tree")["rows"]] == [0, 1]


def draft(**fields):
    return {"version": 1, "draft": {"game": "battle-sheep", **fields}}


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ({"version": 3, "game": []}, "has version 3, and this sheepsearch reads up to version 2"),
        (b'{"version": 1, "ga', "is damaged"),
        ({"version": 1}, "holds no game"),
        (FIRST_VERSION | {"game": FIRST_VERSION["game"] | {"moves": [[1, 0, "a1-a2:1", False]]}}, "is damaged"),
        (FIRST_VERSION | {"game": FIRST_VERSION["game"] | {"cursor": 9}}, "is damaged"),
        (draft(cells={"x": "."}), "is damaged"),
        (draft(values={"sheep": "many"}), "is damaged"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(tab, store, saved, words):
    path, data = store.folder / f"{NAME}.json", saved if isinstance(saved, bytes) else msgspec.json.encode(saved)
    path.write_bytes(data)
    assert words in tab.send("resume", name=NAME)
    tab.do("home")
    assert [entry["name"] for entry in tab.last("home")["saved"]] == [NAME]
    assert path.read_bytes() == data


def test_a_table_takes_a_correction_and_its_record_keeps_it(tab):
    open_text(tab, "sheep-collapse players=2 seed=7")
    tab.do("type", text="set coins=3, 4")
    assert "coins=3,4" in tab.shown["position"]
    assert tab.shown["last_words"] == "The position was corrected."
    tab.do("download", kind="record", marked=[])
    assert parse(tab.last("download")["text"]).history[-1] == "set:coins=3/4"


def test_a_corrected_secret_stays_hidden(tab):
    open_text(tab, f"{SECRETS.format('IILLT', 'n')} moves=set:green=e:hands=IILTX/MMLLT")
    tab.do("download", kind="record", marked=[])
    tab.send("type", text="set green=s")
    assert "needs every secret" in str(tab.messages)
    assert "MM" not in str(tab.messages)
    assert "green=e " not in str(tab.messages)
