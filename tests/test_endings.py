"""How the process ends when a signal comes or the machine lets it down."""

import json
import os
import select
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals, limits and a shell")

FORCED = "battle-sheep board=2A./-/2B."  # each player has one move
COMMAND = [sys.executable, "-m", "sheepsearch_cli"]
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(line, **settings):
    """`sheepsearch` in the line stands for the command."""
    line = line.replace("sheepsearch", shlex.join(COMMAND))
    return subprocess.run(line, shell=True, text=True, **{"capture_output": True} | settings)


def launched(prelude, *arguments):
    script = f"{prelude}\nfrom sheepsearch_cli.launch import launch\nlaunch()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sheepsearch examples >&-", "it is closed"),
        ("echo ugi | sheepsearch ugi >&-", "it is closed"),
        pytest.param("sheepsearch --help >/dev/full", "No space left on device", marks=needs_full_device),
    ],
)
def test_a_result_that_cannot_be_written_is_an_error(line, cause):
    result = shell(line)
    assert (result.returncode, result.stderr) == (1, f"Error: cannot write to standard output: {cause}\n")


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=needs_full_device), "<&-"])
def test_other_lost_streams_leave_the_status_as_it_was(redirection):
    assert shell(f"sheepsearch show nonsense {redirection}").returncode == 2


def test_a_match_goes_on_when_nobody_reads_its_notices():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "match", FORCED, "random", "run:false", "--rounds=2", "--json"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    assert (result.returncode, json.loads(result.stdout)["forfeits"]) == (0, 4)


def test_a_full_disk_leaves_no_part_of_a_record_and_the_score_is_printed():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))"
    result = launched(limit, "match", FORCED, "random", "random", "--records=games")
    assert result.returncode == 2
    assert "Error: cannot write games/game-000" in result.stderr
    assert "Score" in result.stdout
    assert list(Path().iterdir()) == []


# It leaves the first two games at once. In the third it starts a child, and both hold the pipe `alive` and sleep.
SLOW_PROGRAM = """
echo >> starts
[ $(wc -l < starts) -le 2 ] && exit
exec 3> alive
sleep 60 &
echo >&3
wait
"""


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGHUP", -1)])
def test_a_signal_ends_the_programs_and_prints_the_score(name, status):
    number = getattr(signal, name)
    Path("slow.sh").write_text(SLOW_PROGRAM)
    os.mkfifo("alive")
    command = [*COMMAND, "match", FORCED, "random", "run:sh slow.sh", "--parallel=1", "--json", "--records=games"]
    previous = signal.signal(number, signal.SIG_DFL)  # under nohup, the match would inherit ignoring it
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        signal.signal(number, previous)
        alive = os.open("alive", os.O_RDWR)
        assert select.select([alive], [], [], 200)[0]
        os.read(alive, 1)
        watcher = os.open("alive", os.O_RDONLY)
        os.close(alive)
        process.send_signal(number)
        summary = json.loads(process.communicate(timeout=30)[0])
    assert (process.returncode, summary["games"]) == (status, 2)
    assert select.select([watcher], [], [], 10)[0], "a program still holds the pipe"
    os.close(watcher)


@pytest.mark.parametrize("module", ["sheepsearch_cli.console.streams", "click", "numpy"])
def test_ctrl_c_during_start_up(module):
    prelude = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finder)
"""
    result = launched(prelude, "show", FORCED)
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")


def test_a_disabled_compiler_is_named():
    result = shell("sheepsearch show endgame", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert result.returncode == 2
    assert result.stderr.startswith("Error: NUMBA_DISABLE_JIT") and result.stderr.count("\n") == 1


@pytest.mark.parametrize("arguments", [["perft", "battle-sheep", "--depth=4"], ["match", FORCED, "random", "random"]])
def test_a_thread_that_cannot_start(cli, arguments):
    previous = threading.stack_size(1 << 60)  # more than any machine can map
    try:
        result = cli(*arguments)
    finally:
        threading.stack_size(previous)
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: this machine cannot start another thread")


def test_a_file_that_cannot_be_written_is_refused_before_the_work(cli):
    Path("loop").symlink_to("loop")
    for name in ("x" * 300, "loop"):
        result = cli("show", FORCED, "--svg", name)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "cannot write" in result.stderr
