"""The command line's contract and its habits."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import sheepsearch
from sheepsearch_cli.main import main

COMMAND = [sys.executable, "-m", "sheepsearch_cli"]
SMALL = "battle-sheep board=3A../..2B"
OVER = "battle-sheep board=1A1A/1B"


def answer(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_json_keys(cli):
    assert answer(cli("show", SMALL, "a1-c1:2", "--json")) == {
        "position": "battle-sheep board=1A.2A/..2B turn=B",
        "turn": "B",
        "winners": None,
    }
    assert answer(cli("show", OVER, "--json")) == {"position": OVER, "turn": None, "winners": ["A"]}
    assert sorted(answer(cli("moves", SMALL, "--json"))["moves"]) == ["a1-a2:1", "a1-a2:2", "a1-c1:1", "a1-c1:2"]
    assert answer(cli("moves", "mont-saint-michel", "--json"))["probabilities"] == [0.25] * 4
    counted = answer(cli("perft", SMALL, "--depth", "2", "--divide", "--json"))
    assert counted["nodes"] == sum(counted["divide"].values()) == 6 and counted["seconds"] > 0
    best = answer(cli("best", SMALL, "--nodes", "200", "--threads", "1", "--top", "2", "--json"))
    assert best.keys() >= {"move", "player", "win_chance", "proven", "line", "candidates", "nodes", "seconds"}
    assert len(best["candidates"]) == 2 and best["candidates"][0].keys() >= {"move", "win_chance"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["show", "battle-sheep board=17A."], "17A on a1"),
        (["show", "battle-sheep", "player=3"], "did you mean players?"),
        (["show", SMALL, "a1-b1:1"], "stops short"),
        (["show", "battle-sheep board=" + "." * 65], "64 hexes"),
        (["show", "battle-sheep " + "x" * 3_000_000], "longer than the limit"),
        (["show", "missing.txt"], "cannot read missing.txt: No such file"),
        (["show", "."], "cannot read ."),
        (["show", "midgmae"], "did you mean midgame?"),
        (["show", "collapse"], "did you mean sheep-collapse?"),
        (["shwo"], "Did you mean 'show'?"),
        (["best", OVER], "A won"),
        (["best", "mont-saint-michel"], "seed="),
        (["show", "dawn", "--format", "solver"], "for battle-sheep"),
        (["show", "midgame", "--svg", "nowhere/a.svg"], "no folder nowhere"),
        (["show", "midgame", "--svg", "a.svg", "--batch"], "cannot go with --batch"),
        (["review", "midgame"], "no player's move"),
        (["play", "midgame", "--seats", "human,begginer"], "did you mean beginner?"),
        (["play", "midgame", "--seats", "human,easy,easy"], "3 seats are named for 2 players"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_one_message_and_leaves_nothing(cli, arguments, words):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr and len(result.stderr) < 400
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", [["Battle Sheep"], ["Battle", "Sheep"], ["BattleSheep"], ["battle_sheep"]])
def test_the_name_on_the_box(cli, name):
    assert answer(cli("show", *name, "players=3", "--json"))["position"] == "battle-sheep players=3 tiles=12 turn=A"


def test_a_batch_goes_on_after_bad_lines(cli):
    lines = [SMALL, "", "# note", "battle-sheep board=17A", "x" * 3_000_000, "0,0|1,0|0,1|1,1|t", OVER]
    result = cli("show", "-", "--batch", input="\n".join(lines))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 2
    assert [each.get("turn", "error") for each in answers] == ["A", "error", "error", "B", None]
    assert cli("show", "-", "--batch", input=SMALL).exit_code == 0


def test_a_batch_answers_each_line_at_once_and_ends_quietly_on_a_closed_pipe():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "show", "-", "--batch"], text=True, **pipes) as process:
        print(SMALL, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["turn"] == "A"
        process.stdout.close()
        print(SMALL, file=process.stdin, flush=True)
        process.stdin.close()
        assert [line for line in process.stderr if not line.startswith("Compiling")] == []


@pytest.mark.parametrize("notation", ["line", "record", "softserve", "solver"])
def test_show_writes_what_it_reads(cli, notation):
    written = cli("show", SMALL, "a1-c1:1", "c2-a2:1", "--format", notation).stdout
    assert answer(cli("show", "-", "--json", input=written))["position"] == "battle-sheep board=2A.1A/1B.1B turn=A"


def test_no_file_is_replaced_unasked(cli):
    Path("mine").write_text("keep")
    for arguments in (
        ["show", SMALL, "--svg"],
        ["review", SMALL, "a1-c1:1", "--nodes=9", "--html"],
        ["play", SMALL, "--save"],
    ):
        result = cli(*arguments, "mine")
        assert result.exit_code == 2 and "--force" in result.stderr
        assert Path("mine").read_text() == "keep"
    assert cli("show", SMALL, "--svg", "mine", "--force").exit_code == 0
    assert Path("mine").read_text().startswith("<svg") and os.listdir() == ["mine"]  # noqa: PTH208


@pytest.mark.parametrize("name", main.commands)
def test_each_help_has_examples_that_parse(cli, name):
    examples = re.findall(rf"sheepsearch {name}\b([^>|)\n]*)", cli(name, "--help").stdout.partition("Example")[2])
    assert examples
    for example in examples:
        main.commands[name].make_context(name, shlex.split(example))


def modules_after(*arguments):
    script = f"import sys, atexit; atexit.register(lambda: print(*sys.modules)); sys.argv[1:] = {list(arguments)}\n"
    script += "from sheepsearch_cli.launch import launch; launch()"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()


def test_start_up_imports_only_what_it_needs():
    assert not {"numba", "numpy"} & {*modules_after("--help"), *modules_after("play", "--help")}
    loaded = " ".join(modules_after("best", SMALL, "--nodes", "10"))
    assert "sheepsearch.engine" in loaded
    assert not re.search(r"sheepsearch\S*\.(sitting|reviewing|matches|sheep_collapse|mont_|prompt_loop)", loaded)


def test_version(cli):
    assert sheepsearch.__version__ in cli("--version").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rev", "review"),
        ("best midg", "midgame"),
        ("play mont", "mont-saint-michel"),
        ("show battle-sheep d4+", "d4+e4+d5+e5"),
    ],
)
def test_shell_completion(cli, typed, offered):
    assert "_SHEEPSEARCH_COMPLETE=bash_complete" in cli("completion", "bash").stdout
    words = {"COMP_WORDS": f"sheepsearch {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = CliRunner().invoke(main, env={"_SHEEPSEARCH_COMPLETE": "bash_complete", **words}, prog_name="sheepsearch")
    assert f"plain,{offered}" in result.stdout.split()


def on_a_terminal(*arguments, **environment):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "COLUMNS": "100", **environment}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, env=environment):
        os.close(theirs)
        chunks = []
        try:
            while chunk := os.read(ours, 4096):
                chunks.append(chunk)
        except OSError:  # how Linux ends a terminal
            pass
    os.close(ours)
    return b"".join(chunks).decode()


def test_colour_and_narrow_terminals():
    assert "\x1b[" in on_a_terminal("show", "midgame")
    narrow = on_a_terminal("show", "midgame", NO_COLOR="1", COLUMNS="36")
    assert "\x1b" not in narrow and max(map(len, narrow.splitlines())) <= 36
    assert sheepsearch.parse(narrow) == sheepsearch.parse(sheepsearch.examples()["midgame"].text)
    strips = re.sub("\x1b.*?m", "", on_a_terminal("show", "dawn", COLUMNS="40"))
    assert max(map(len, strips.splitlines())) <= 40 and "r  s  t" in strips
