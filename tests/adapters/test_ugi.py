import queue
import random
import subprocess
import sys
import threading

import pytest

import sheepsearch
from sheepsearch_cli.protocols.ugi import Session

from ..conftest import suite

OPENING = "battle-sheep seed=7"
PATIENCE = 200  # seconds; only so that a hang fails


class Runner:
    """The other end of a session."""

    def __init__(self):
        self._commands, self._answers = queue.SimpleQueue(), queue.SimpleQueue()
        self.thread = threading.Thread(target=Session(self._answers.put).run, args=[iter(self._commands.get, None)])
        self.thread.start()

    def send(self, *lines):
        for line in lines:
            self._commands.put(line)

    def until(self, word):
        """The lines up to the first that starts with this word."""
        lines = [self._answers.get(timeout=PATIENCE)]
        while lines[-1].split()[0] != word:
            lines.append(self._answers.get(timeout=PATIENCE))
        return lines

    def ask(self, command, word):
        self.send(command)
        _, answer = self.until(word)[-1].split()  # cutegames takes only two words
        return answer

    def query(self, *questions):
        return [self.ask(f"query {question}", "response") for question in questions]


@pytest.fixture
def runner():
    runner = Runner()
    yield runner
    runner.send("quit")
    runner.thread.join(PATIENCE)
    assert not runner.thread.is_alive()


def answers(*commands):
    lines = []
    Session(lines.append).run(commands)
    return lines


def test_handshake():
    lines = answers("ugi")
    assert lines[0] == f"id name sheepsearch {sheepsearch.__version__}"
    assert "option name Hash type spin default 256 min 1 max 65536" in lines
    assert lines[-1] == "ugiok"


def test_nothing_is_loaded_before_isready_or_compiled_after_it():
    script = """
import sys
import sheepsearch
from sheepsearch_cli.protocols.ugi import Session

def commands():
    yield from ["ugi", "setoption name hash value 16", "setoption name threads value 2"]
    assert "numba" not in sys.modules
    yield "isready"
    from sheepsearch_kernels.compiler.linking import KernelCache
    load = KernelCache.load_overload
    KernelCache.load_overload = lambda cache, *rest: print("loaded", cache._function) or load(cache, *rest)
    for game in sys.argv[1:]:
        moves = sheepsearch.parse(game).history
        for count in range(len(moves)):
            yield f"position startpos moves {' '.join(moves[:count])}"
            yield from ["go p1time 200 p2time 200", "go depth 2", "go nodes 3000"]

Session(print).run(commands())
"""
    position, rng = sheepsearch.parse("battle-sheep"), random.Random(1)
    while position.turn:
        position = position.play(rng.choice(position.moves()))
    done = subprocess.run([sys.executable, "-c", script, position.record()], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("bestmove") == 3 * len(position.history)
    assert "loaded" not in done.stdout


def test_a_whole_game_as_cutegames_asks_for_it(runner):
    position = sheepsearch.parse("battle-sheep")
    runner.send("uginewgame")
    while True:
        runner.send(f"position startpos moves {' '.join(position.history)}")
        assert runner.query("p1turn", "gameover") == [str(position.turn == "A").lower(), str(not position.turn).lower()]
        if not position.turn:
            break
        assert runner.query("result") == ["none"]
        position = position.play(runner.ask("go p1time 100 p2time 100 p1inc 0 p2inc 0", "bestmove"))
    assert runner.ask("go movetime 10", "bestmove") == "0000"


def test_results():
    games = [sheepsearch.parse(game["position"]) for game in suite("battle-sheep-games")]
    ends = [sheepsearch.parse(f"battle-sheep board={board}") for board in ("1A1A1B", "1A1B1B", "1A1B")]
    for end in [*ends, *(game for game in games if len(game.players) == 2)]:
        expected = {"A": "p1win", "B": "p2win", "AB": "draw"}["".join(end.winners)]
        command = f"position fen {end.start} moves {' '.join(end.history)}"
        assert answers(command, "query result") == [f"response {expected}"]


def test_a_position_may_go_back_or_elsewhere(runner, monkeypatch):
    asked, best = [], sheepsearch.Engine.best
    monkeypatch.setattr(
        sheepsearch.Engine, "best", lambda *both, **limits: asked.append(both[1]) or best(*both, **limits)
    )
    start = sheepsearch.parse(OPENING)
    first, other = start.moves()[:2]
    for moves in ([first, other], [first], [other], [], [other, first]):
        runner.send(f"position fen seed=7 moves {' '.join(moves)}")
        assert runner.ask("go nodes 200", "bestmove") in start.play(*moves).moves()
        assert asked[-1] == start.play(*moves)


def test_a_new_game_forgets_the_last(runner):
    start = sheepsearch.parse(OPENING)
    for move in start.moves()[:5]:
        runner.send("position fen seed=7")
        runner.ask("go nodes 2000", "bestmove")
        runner.send("uginewgame")
        runner.send(f"position fen seed=7 moves {move}")
        assert runner.ask("go nodes 20", "bestmove") == sheepsearch.best(start.play(move), nodes=20, threads=1).move


def test_info_gives_the_score_and_a_legal_line():
    *_, info, last = answers(f"position fen {OPENING}", "go depth 2")
    words = info.split()
    assert words[:5] == ["info", "depth", "2", "score", "cp"]
    assert words[6:13:2] == ["time", "nodes", "nps", "pv"]
    assert last == f"bestmove {words[13]}"
    sheepsearch.parse(OPENING).play(*words[13:])
    assert "score cp 10000 " in answers("position fen board=2A.1B", "go nodes 100")[0]


@pytest.mark.parametrize("position", [OPENING, "battle-sheep board=2A.1B"], ids=["open", "proven at once"])
def test_infinite_answers_isready_and_waits_for_stop(runner, position):
    runner.send(f"position fen {position}", "go infinite")
    assert "nodes" in runner.until("info")[-1]
    runner.send("isready")
    assert not any(line.startswith("bestmove") for line in runner.until("readyok"))
    assert runner.ask("stop", "bestmove") in sheepsearch.parse(position).moves()


@pytest.mark.parametrize("end", [["quit", "go depth 1"], []], ids=["quit", "end of input"])
def test_an_endless_search_ends_with_the_session(end):
    assert sum(line.startswith("bestmove") for line in answers("go", *end)) == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("castle", "unknown command 'castle'"),
        ("setoption name ownbook value false", "unknown option 'ownbook'"),
        ("setoption name hash value 0", "Hash must be a whole number from 1 to 65536"),
        ("setoption hash", "write setoption name"),
        ("position", "write position startpos"),
        ("position startpos moves @z9", "'@z9' is illegal"),
        ("position fen battle-sheep players=3", "two-player"),
        ("position startpos moves " + "x" * sheepsearch.MAX_TEXT, "longer than the limit"),
        ("query weather", "unknown query"),
        ("go ponder nodes 5", "skipped 'ponder'"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_commands_are_explained(command, cause):
    lines = answers(command, "ugi")
    assert lines[0].startswith("info string ")
    assert cause in lines[0]
    assert "ugiok" in lines


def test_a_refused_position_is_never_searched():
    lines = answers("position startpos moves @z9", "query gameover", "query result", "go nodes 5")
    assert [line for line in lines if not line.startswith("info")] == [
        "response true",
        "response none",
        "bestmove 0000",
    ]


def test_every_go_and_query_is_answered_among_garbage():
    rng = random.Random(3)
    words = "startpos fen moves seed=7 d4+e4+d5+e5 name value hash depth nodes p1time p2inc movetime 0 -5 1 é \0 ="
    verbs = ["position", "setoption", "query", "go nodes 20", "stop", "uginewgame", "isready", ""]
    commands = [" ".join([rng.choice(verbs), *rng.choices(words.split(), k=rng.randrange(5))]) for _ in range(400)]
    lines = answers(*commands)
    for verb, answer in [("go", "bestmove"), ("query", "response"), ("isready", "readyok")]:
        assert sum(line.startswith(answer) for line in lines) == sum(line.startswith(verb) for line in commands)


@pytest.mark.parametrize(("base", "increment"), [(1, 0), (0.3, 0.02), (60, 0), (0.1, 1)])
def test_the_clock_lasts_though_every_move_takes_the_whole_overhead(base, increment):
    overhead, rng = 0.02, random.Random(base)
    position, left = sheepsearch.parse("battle-sheep"), dict.fromkeys("AB", base)
    while position.turn:
        left[position.turn] -= sheepsearch.allot_time(position, left[position.turn], increment, overhead) + overhead
        assert left[position.turn] > 0
        left[position.turn] += increment
        position = position.play(rng.choice(position.moves()))
    assert increment or min(left.values()) < base / 2  # and it is used


def test_the_command(cli):
    result = cli("ugi", input=b"ugi\r\n\xff\xfe\nposition startpos\ngo nodes 10\n")
    assert result.exit_code == 0
    assert result.stdout.split()[-1] in sheepsearch.parse("battle-sheep").moves()


def lines_of(said):
    """The last report's line for each rank."""
    infos = [line.split() for line in said if " multipv " in line and " pv " in line]
    return {int(words[words.index("multipv") + 1]): words[words.index("pv") + 1 :] for words in infos}


def test_multipv_reports_several_lines():
    *said, last = answers("setoption name MultiPV value 3", f"position fen {OPENING}", "go nodes 500")
    lines = lines_of(said)
    assert list(lines) == [1, 2, 3]
    assert len({line[0] for line in lines.values()}) == 3
    assert last == f"bestmove {lines[1][0]}"
    for line in lines.values():
        sheepsearch.parse(OPENING).play(*line)


def test_an_endless_search_reports_all_its_lines_as_it_goes(runner):
    runner.send("setoption name MultiPV value 2", f"position fen {OPENING}", "go infinite")
    while " multipv 2 " not in runner.until("info")[-1]:
        pass
    assert runner.ask("stop", "bestmove") in sheepsearch.parse(OPENING).moves()


@pytest.mark.parametrize("go", ["go searchmoves {} nodes 300", "go nodes 300 searchmoves {}", "go searchmoves {}"])
def test_searchmoves_limits_the_choice(go):
    moves = sheepsearch.parse(OPENING).moves()[:2]
    *said, last = answers(
        "setoption name MultiPV value 5", f"position fen {OPENING}", go.format(" ".join([*moves, "@z9"]))
    )
    assert said[0].startswith("info string searchmoves: '@z9' is illegal")
    assert sorted(line[0] for line in lines_of(said).values()) == sorted(moves)
    assert last.split()[1] in moves
