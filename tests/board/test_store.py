"""The folder of saved games, and what is kept in it."""

import errno
import json
import os
import shutil
import subprocess
import sys

import msgspec
import pytest

from sheepsearch import best, parse
from sheepsearch.board import advice
from sheepsearch.board.editor import Draft
from sheepsearch.board.findings import keep_review
from sheepsearch.board.hooks import board_hooks
from sheepsearch.board.stored import Findings, Judgement, Proof
from sheepsearch.board.study import Study
from sheepsearch.position import game_of

from .cases import BATTLE_SHEEP
from .test_session import FIRST_VERSION, NAME, open_text

# It saves one change to the same game again and again, and prints where each went.
WRITER = """
import sys
from pathlib import Path
from sheepsearch.board.store import Store
store = Store(Path(sys.argv[1]))
print(flush=True), sys.stdin.readline()
for number in range(100):
    document = store.load(sys.argv[2])
    document.summary += f" {sys.argv[3]}{number}"
    print(store.save(sys.argv[2], document), document.summary.split()[-1])
"""


def test_two_servers_on_one_folder_lose_nothing(store):
    name = store.save(None, Study.of(parse(BATTLE_SHEEP.line)).document())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, store.folder, name, each], **pipes) for each in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    saved = [line.split() for writer in writers for line in writer.communicate()[0].splitlines()]
    assert len(saved) == 200
    assert all(change in store.load(place).summary.split() for place, change in saved)


def test_viewing_changes_no_file_of_a_game(tab, store):
    path = store.folder / f"{NAME}.json"
    path.write_text(json.dumps(FIRST_VERSION))
    before = path.read_bytes(), path.stat().st_mtime_ns
    tab.do("resume", name=NAME)
    for to in ("start", "forward"):
        tab.do("go", to=to)
    tab.do("resume", name=NAME)
    assert tab.shown["node"] == 1
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_a_full_disk_leaves_no_draft_and_a_deleted_folder_is_made_again(tab, store, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    open_text(tab, BATTLE_SHEEP.line)
    before = sorted(store.folder.iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        tab.play(BATTLE_SHEEP.one.text)
    assert "No space left" in tab.last("notice") and tab.last("game")["is_unsaved"]
    assert sorted(store.folder.iterdir()) == before
    shutil.rmtree(store.folder)
    tab.play(tab.shown["offer"]["options"][0]["move"])
    assert len(store.load(tab.last("game")["name"]).game.moves) == 2
    assert not tab.last("game")["is_unsaved"]


def judgement(start, end, move):
    return Judgement(start, end, end, "A", [move], {"A": 0.5, "B": 0.5}, "blunder", ["a1-a2:1"], "blunder")


def test_a_stopped_review_does_not_replace_a_finished_one():
    study = Study.of(parse("battle-sheep"))
    whole = Findings(None, [judgement(0, 1, "x"), judgement(1, 2, "y")], "")
    assert keep_review(study, whole, is_complete=True)
    assert not keep_review(study, Findings(None, whole.judgements[:1], ""), is_complete=False)
    assert keep_review(study, Findings(None, [judgement(0, 3, "z")], ""), is_complete=True)
    assert study.reviews[0] is whole


def test_a_mark_of_the_first_version_that_had_slipped_to_another_move_is_dropped(tab, store):
    marks = [[0, 1, "c6-f6:5"], [0, 2, "c6-f6:1"]]
    findings = {"viewer": None, "verdict": "", "judgements": [msgspec.to_builtins(judgement(*each)) for each in marks]}
    saved = FIRST_VERSION | {"game": FIRST_VERSION["game"] | {"findings": findings}}
    (store.folder / f"{NAME}.json").write_text(json.dumps(saved))
    tab.do("resume", name=NAME)
    assert [each["end"] for each in tab.last("tree")["findings"]["judgements"]] == [1]


def test_advice_is_held_to_a_proof():
    position = parse(BATTLE_SHEEP.line)
    found = best(position, top=3, nodes=30, threads=1)
    shown = advice.advice_of(position, found, Proof(0, "Proven", ["c6-b7:1"], chance=0.0, lead=-2))
    assert (shown.lines[0].turn, shown.lines[0].lead, shown.chances) == (["c6-b7:1"], -2, {"A": 0, "B": 1})
    assert all(line.proven and line.chance == 0 and line.lead <= -2 for line in shown.lines)


def test_every_line_quotes_the_engines_own_beliefs():
    road = "tiles=b1:ew,c1:ew,d1:ew,e2:ns,e3:ns,e4:ns,f1:ew,g1:ew,h1:ew pawns=e4,e3 hands=ILLTX,????? seen=-,n turn=B"
    position = parse(f"mont-saint-michel {road} moves=roll,die:2,e3-e1,roll,die:1")
    found = best(position, top=3, nodes=200, threads=1)
    north = f"is {max(1, round(100 * found.beliefs['n']))}% likely"
    reasons = [line.reason for line in advice.advice_of(position, found, None).lines]
    assert len(reasons) > 1 and found.beliefs["n"] < 0.2
    assert all(north in reason for reason in reasons)


@pytest.mark.parametrize("moves", ["roll", "b1:ew", "roll,die:1,d1-e1", "roll,die:wave"])
def test_the_editor_keeps_a_turn_that_is_under_way(moves):
    position = parse(f"mont-saint-michel tiles=d1:ew pawns=d1,i9 hands=IILTX,????? moves={moves}")
    editor = board_hooks(position.game).editor(Draft(position.game)).take(game_of(position), "A")
    assert parse(editor.line()) == position
