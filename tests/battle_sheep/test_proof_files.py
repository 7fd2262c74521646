"""`solve --proof` and `verify`."""

import contextlib
import gzip
import json
import sqlite3
import subprocess
import sys
import threading

import pytest

import sheepsearch
from sheepsearch.games.battle_sheep.solver import certificate, planning
from tests.conftest import suite

HARD = suite("battle-sheep-hard")[4]
SMALL = "battle-sheep board=3A../.../..3B turn=A"
FALSE_LOSS = "battle-sheep board=--2A./..../--./5B../-2B/-/1A1A-2B.-3A.. turn=A"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.proof"


def prove(line, path, **options):
    solved = sheepsearch.solve(sheepsearch.parse(line), proof=path, **options)
    checked = sheepsearch.verify(path, memory=options.get("memory", 256))
    assert checked.valid, checked.error
    assert solved.proof == str(path) and checked.position == str(sheepsearch.parse(line))
    assert (checked.result, checked.margin, checked.flock_margin) == (solved.result, solved.margin, solved.flock_margin)
    return solved


def parts_of(path):
    line, _, packed = path.read_bytes().partition(b"\n")
    return line.decode(), gzip.decompress(packed)


def error_of(path, line, body):
    path.write_bytes(line.encode() + b"\n" + gzip.compress(body))
    found = sheepsearch.verify(path)
    assert not found.valid
    return found.error


@pytest.mark.parametrize("margin", [False, True])
def test_the_endgames_have_proofs(path, margin):
    cases = [case for case in suite("battle-sheep-endgames") if case["free"] <= 18 and "C" not in case["position"]]
    assert {prove(case["position"], path, margin=margin).result for case in cases} >= {"win", "loss"}


@pytest.mark.parametrize("margin", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        FALSE_LOSS,
        "battle-sheep tiles=2 sheep=4",
        "battle-sheep board=../.. tiles=1 sheep=3 turn=B",
        "battle-sheep board=..../..../... sheep=5",
        "battle-sheep board=4A.../.... sheep=4",
        "battle-sheep board=1B2A./-..3A turn=B",
        "battle-sheep board=1A1A1A/1A.2A/1A1A1A sheep=9",  # B has no place for a stack
    ],
)
def test_every_phase_has_proofs(path, line, margin):
    prove(line, path, margin=margin)


def test_a_small_memory_gives_many_chapters_on_two_threads(path):
    assert prove(HARD["position"], path, memory=2, threads=2).result == HARD["result"]
    assert parts_of(path)[1].count(b"chapter ") > 2


def test_a_checkpoint_keeps_the_chapters(path, tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "JOB_NODES", 50_000)
    options = {"checkpoint": tmp_path / "a.db", "memory": 4, "threads": 1}
    stop, write = threading.Event(), certificate.write_chapters

    def write_once(*arguments):
        written = write(*arguments)
        stop.set()
        return written

    path.write_text("older")
    monkeypatch.setattr(certificate, "write_chapters", write_once)
    stopped = sheepsearch.solve(sheepsearch.parse(HARD["position"]), proof=path, stop=stop, **options)
    assert (stopped.result, stopped.proof, path.read_text()) == (HARD["result"], None, "older")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.db", "a.proof"]
    with contextlib.closing(sqlite3.connect(tmp_path / "a.db")) as database:
        assert database.execute("SELECT count(*) FROM chapters").fetchone() == (1,)
    prove(HARD["position"], path, **options)


def test_plain_python_checks_the_same_positions(path):
    prove(FALSE_LOSS, path, margin=True)
    plain = sheepsearch.verify(path, plain=True)
    assert plain.valid and plain.nodes == sheepsearch.verify(path).nodes > 20
    line, body = parts_of(path)
    compiled = error_of(path, line.replace("margin=1", "margin=2"), body)
    assert sheepsearch.verify(path, plain=True).error == compiled


def test_a_proof_that_is_written_by_hand_from_the_manual(path):
    body = b"chapter 2 0 0\n" + bytes([16, 0])
    path.write_bytes(b"sheepsearch-proof 1 result=win battle-sheep board=2A.2B turn=A\n" + gzip.compress(body))
    assert sheepsearch.verify(path).valid


@pytest.mark.parametrize(
    ("claim", "body", "words"),
    [
        ("result=loss battle-sheep board=2A.2B turn=A", b"chapter 1 0 0\n\0", "for B, chapter 1, byte 1: the bounds"),
        ("result=loss battle-sheep board=2A.2B turn=A", b"chapter 3 0 0\n\1\7\0", "after a1-b1:1: the bounds do not"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 2 0 0\n\x11\0", "no such step or slide"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 2 0 0\n\5\0", "no such step or slide"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 3 0 0\n\x10\0\0", "goes on after"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 1 0 1\n\4", "ends too soon"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 99999999 0 0\n", "past the limits"),
        ("result=win battle-sheep board=2A.2B turn=A", b"chapter 16000000 9000000 0\n", "more --memory"),
        ("result=win battle-sheep board=1A1B turn=A", b"", "has no move"),
        ("result=win battle-sheep board=2A.1B1B1B turn=A", b"chapter 199 0 0\n\5" + b"\1\5" * 99, "limit of 100"),
        ("result=loss battle-sheep board=2A.2B turn=A", b"chapter 7 1 0\n\2\7\5\3\3\0\0", "chapter 1"),
        ("result=loss battle-sheep board=... sheep=2 turn=A", b"@b1\n", "the move @a1 is not answered"),
        ("result=win battle-sheep board=... sheep=2 turn=A", b"same\n", "not a legal move"),
        ("result=win battle-sheep board=17A.2B turn=A", b"", "impossible"),
        ("result=win margin=-1 flock_margin=0 battle-sheep board=2A.2B turn=A", b"", "do not agree"),
        ("result=win sheep-collapse", b"", "not one of Battle Sheep"),
    ],
)
def test_a_false_proof_is_refused_with_its_place(path, claim, body, words):
    assert words in error_of(path, f"sheepsearch-proof 1 {claim}", body)


def test_no_changed_proof_is_accepted_for_a_false_claim():
    done = subprocess.run(
        [sys.executable, "-m", "tests.battle_sheep.mutations", "1500"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "refused" in done.stdout and "accepted" in done.stdout, done.stderr


def test_the_commands(cli, tmp_path):
    assert "a.proof" in cli("solve", SMALL, "--margin", "--proof", "a.proof").output
    assert (tmp_path / "a.proof").read_bytes().startswith(b"sheepsearch-proof 1 result=")
    found = json.loads(cli("verify", "a.proof", "--json").stdout)
    assert found["valid"] and found["position"] == SMALL and {"result", "nodes", "seconds"} <= found.keys()
    assert cli("solve", SMALL, "--proof", "a.proof").exit_code == 2
    assert cli("solve", SMALL, "--proof", "a.proof", "--force").exit_code == 0
    (tmp_path / "a.proof").write_bytes((tmp_path / "a.proof").read_bytes()[:-3])
    for name, words in (("a.proof", "cut short"), ("none", "cannot read"), (".", "cannot read")):
        done = cli("verify", name, "--json")
        assert done.exit_code == 2 and words in done.stderr and json.loads(done.stdout)["valid"] is False


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["battle-sheep board=3A../3C../..3B", "--proof", "a"], "for two players"),
        (["sheep-collapse seed=1", "--proof", "a"], "has no proof files"),
        (["mont-saint-michel seed=1", "--proof", "a"], "has no proof files"),
        ([SMALL, "--proof", "a", "--checkpoint", "a"], "two files"),
        ([SMALL, "--proof", "none/a"], "none"),
        (["--batch", "-", "--proof", "a"], "one position"),
    ],
)
def test_what_has_no_proof_file_is_refused(cli, tmp_path, arguments, words):
    done = cli("solve", *arguments)
    assert done.exit_code == 2 and words in done.stderr and not list(tmp_path.iterdir())


def test_each_move_has_its_answering_line():
    position = sheepsearch.parse(SMALL)
    for each in sheepsearch.solve(position, all_moves=True).candidates:
        winners = position.play(*each.line).winners
        assert each.line[0] == each.move and winners == {"win": ("A",), "loss": ("B",), "draw": ("A", "B")}[each.result]
