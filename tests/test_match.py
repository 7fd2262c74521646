import itertools
import json
import os
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import sheepsearch
from sheepsearch.engine.child import split_command
from sheepsearch.matches import statistics
from sheepsearch.matches.tally import Outcome, Tally
from sheepsearch_cli.console import inputs

SMALL = "battle-sheep tiles=4 sheep=5"
FORCED = "battle-sheep board=2A./-/2B."  # each player has one move


def test_log_likelihood_ratio():
    assert statistics.log_likelihood_ratio([365, 16618, 36229, 16974, 390], 0, 2) == pytest.approx(2.25, abs=0.005)


def test_the_test_accepts_after_about_150_won_pairs():
    llr = statistics.log_likelihood_ratio
    assert llr([0, 0, 0, 0, 140], 0, 5) < statistics.LLR_BOUND < llr([0, 0, 0, 0, 150], 0, 5)
    assert llr([0, 0, 0, 0, 0], 0, 5) == 0
    ratios = [llr([0, 0, 100 - won, 0, won], 0, 5) for won in range(0, 101, 10)]
    assert ratios == sorted(ratios)


@pytest.mark.parametrize("bounds", [(0, 5), (-100, 100), (0, 300), (-1000, 1000)])
@pytest.mark.parametrize("pairs", [[3, 10, 40, 20, 9], [1, 2, 3, 4, 90], [30, 1, 1, 1, 1], [1, 1, 1, 60, 1]])
def test_the_ratio_agrees_with_a_general_optimiser(pairs, bounds):
    optimize = pytest.importorskip("scipy.optimize")
    scores = np.linspace(0, 1, 5)

    def best_likelihood(elo):
        def miss(odds):
            deviation = np.sqrt(abs(odds @ scores**2 - (odds @ scores) ** 2))
            return [odds.sum() - 1, odds @ scores - 0.5 - deviation * elo * 2**0.5 * np.log(10) / 800]

        settings = {"bounds": [(1e-9, 1)] * 5, "constraints": {"type": "eq", "fun": miss}, "tol": 1e-10}
        fits = [
            optimize.minimize(lambda odds: -(pairs @ np.log(odds)) / 100, start, **settings)
            for start in [*np.eye(5) * 0.95 + 0.01, *np.random.default_rng(0).dirichlet([0.5] * 5, 10)]
        ]
        return -100 * min(fit.fun for fit in fits if fit.success)

    expected = best_likelihood(bounds[1]) - best_likelihood(bounds[0])
    assert statistics.log_likelihood_ratio(pairs, *bounds) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_elo():
    assert statistics.elo(0.75, 2) == pytest.approx(190.85, abs=0.01)
    assert statistics.elo(0.25, 4) == pytest.approx(0)


def test_the_interval_is_wilsons_for_independent_games():
    assert statistics.score_interval([1.0] * 700 + [0.0] * 300, 1) == pytest.approx((0.6709, 0.7276), abs=1e-3)
    assert statistics.score_interval([1.0] * 5, 2) == pytest.approx((0.7225, 1), abs=1e-3)


def test_each_opening_is_played_from_every_seat_and_saved(cli):
    result = cli("match", f"{SMALL} players=3", "mcts:nodes=200", "random", "--rounds=2", "--records=games", "--json")
    summary, files = json.loads(result.stdout), sorted(Path("games").iterdir())
    assert summary["games"] == len(files) == 6
    shares = []
    for file, letter in zip(files, "ABCABC", strict=True):
        assert f"# {letter}: mcts:nodes=200" in file.read_text()
        winners = sheepsearch.load(file).winners
        shares.append((letter in winners) / len(winners))
    assert summary["score"] == pytest.approx(sum(shares) / 6)
    assert cli("match", SMALL, "random", "random", "--records=games").exit_code == 2


def test_the_sequential_test_stops_early():
    openings = [sheepsearch.parse(f"{SMALL} seed={seed}") for seed in range(300)]
    result = sheepsearch.match(openings, ["random", "mcts"], nodes=200, sprt=(0, 100), parallel=1)
    assert result.verdict == "H0"
    assert result.games < 200


def program(source):
    return "run:" + shlex.join([sys.executable, "-c", source])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise SystemExit(1)", "ended without a move"),
        ("import time; time.sleep(60)", "gave no move in 0.5 s"),
        ("""input(); print('{"move": "@z99"}')""", "illegal"),
        ("input(); print('[]')", "not JSON with a move"),
    ],
)
def test_a_failing_program_loses_and_the_match_goes_on(source, cause):
    games, openings = [], [sheepsearch.parse(f"{SMALL} seed={seed}") for seed in range(2)]
    timeout = 0.5 if "sleep" in source else 30
    result = sheepsearch.match(
        openings, ["random", program(source)], timeout=timeout, on_game=lambda game, _: games.append(game)
    )
    assert (result.games, result.wins, result.forfeits) == (4, 4, 4)
    assert all(cause in game.forfeit for game in games)


def test_our_own_batch_mode_can_play():
    engine = "run:" + shlex.join([sys.executable, "-m", "sheepsearch_cli", "best", "--batch", "-", "--nodes", "500"])
    result = sheepsearch.match([sheepsearch.parse(f"{SMALL} seed=1")], [engine, "random"], parallel=1, timeout=300)
    assert (result.games, result.forfeits) == (2, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mtcs", "random"], "did you mean mcts"),
        (["mcts:tiem=1", "random"], "did you mean time"),
        (["mcts:time=-1", "random"], "above 0"),
        (["mcts:exploration=nan", "random"], "from 0 to 100"),
        (["run:no-such-program", "random"], "no program"),
        (["ugi:", "random"], "no program"),
        (["random"], "name 2 players"),
        (["random", "random", "--clock", "fast"], "as in 10+0.1"),
        (["random", "random", "--clock", "0+1"], "seconds above 0"),
        (["random", "random", "--clock", "1+nan"], "an increment from 0"),
        (["random", "random", "--resume"], "give it with --records"),
        (["random", "random", "--sprt", "5", "0"], "first Elo bound below"),
    ],
)
def test_bad_matches_are_refused(cli, arguments, message):
    result = cli("match", SMALL, *arguments, "--rounds=1")
    assert result.exit_code == 2
    assert message in result.stderr


def test_repeated_games_are_no_evidence(cli):
    def summary(rounds):
        arguments = [FORCED, "random", program("raise SystemExit"), "--sprt", "0", "100", "--json"]
        result = cli("match", *arguments, f"--rounds={rounds}")
        return json.loads(result.stdout), result.stderr

    (once, quiet), (often, warning) = summary(1), summary(12)
    assert (once["games"], once["distinct_games"], often["games"], often["distinct_games"]) == (2, 2, 24, 2)
    assert (often["score_interval"], often["llr"]) == (once["score_interval"], once["llr"])
    assert often["verdict"] is None
    assert "Distinct games: 2 of 24" in warning and "Distinct" not in quiet


def tallied(*rounds):
    """Each round is a pair of games, and each game its moves and its score."""
    tally = Tally({"A": 0, "B": 1}, (0, 100))
    for number, (moves, score) in enumerate(itertools.chain(*rounds), 1):
        shares = [score, 1 - score] if number % 2 else [1 - score, score]
        tally.add(Outcome(number, "opening", moves, shares, len(moves)))
    return tally.result()


def test_repeats_move_the_score_but_not_the_test():
    varied = [[(f"a{index}", 1.0), (f"b{index}", index % 2)] for index in range(4)]
    plain, padded = tallied(*varied), tallied(*varied, *[varied[1]] * 96)
    assert (padded.games, padded.distinct_games, padded.score, padded.pairs) == (200, 8, 0.99, (0, 0, 2, 0, 98))
    assert (padded.llr, padded.verdict) == (plain.llr, None)
    assert padded.score_interval == (plain.score_interval[0], 0.99)


def test_a_round_with_one_new_game_counts_as_half():
    halves = tallied([("a", 1), ("b", 1)], [("a", 1), ("c", 1)], [("a", 1), ("d", 1)])
    wholes = tallied([("a", 1), ("b", 1)], [("c", 1), ("d", 1)])
    assert (halves.llr, halves.score_interval) == (wholes.llr, wholes.score_interval)


def test_openings_are_set_up_only_as_they_are_reached(cli, monkeypatch):
    read, original = [], inputs.read_position
    monkeypatch.setattr(inputs, "read_position", lambda *given: read.append(given) or original(*given))
    arguments = ["random", program("raise SystemExit"), "--sprt", "0", "300", "--parallel=1", "--json"]
    summary = json.loads(cli("match", SMALL, *arguments, "--rounds=100000").stdout)
    assert summary["verdict"] == "H1"
    assert len(read) < summary["games"] / 2 + 10


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ("sys.exit(3)", "exit status 3"),
        pytest.param("os.kill(os.getpid(), 9)", "SIGKILL", marks=pytest.mark.skipif(os.name == "nt", reason="signals")),
    ],
)
def test_a_crash_is_explained(ending, told):
    source = (
        f"import os, sys; print('chatter\\n' * 50_000, '\\x1bno ' + 'weights', file=sys.stderr, flush=True); {ending}"
    )
    games = []
    sheepsearch.match(
        [sheepsearch.parse(FORCED)], [program(source), "random"], on_game=lambda game, _: games.append(game)
    )
    cause = games[0].forfeit.partition("ended without a move")[2]
    assert told in cause
    assert cause.endswith("chatter |  no weights") and len(cause) < 200


def test_a_record_carries_its_rules(cli):
    rules = "[shepherd.fence]\nprice = 1"
    Path("rules.toml").write_text(rules)
    result = cli("match", "sheep-collapse", "random", "random", "--rounds=1", "--rules=rules.toml", "--records=games")
    assert result.exit_code == 0
    for file in (Path("games/game-0001.txt"), Path("games/game-0002.txt")):
        assert sheepsearch.load(file) == sheepsearch.parse(file.read_text().splitlines()[-1], rules)


@pytest.mark.parametrize("name", ["x" * 300, "new/" + "x" * 300, "file/games"], ids=["long", "nested", "in a file"])
def test_a_folder_that_cannot_be_made_is_refused_before_play(cli, name):
    Path("file").touch()
    result = cli("match", FORCED, "random", "random", "--records", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: cannot write")
    assert list(Path().iterdir()) == [Path("file")]


@pytest.mark.parametrize(
    ("text", "windows", "words"),
    [
        (r"C:\bots\bot.exe --book D:\a#1\ ", True, [r"C:\bots\bot.exe", "--book", "D:\\a#1\\"]),
        (r'"C:\My Bots\bot.exe" --in="\\host\a b"', True, [r"C:\My Bots\bot.exe", r"--in=\\host\a b"]),
        (r"C:\O'Neil\bot.exe", True, [r"C:\O'Neil\bot.exe"]),
        (r"wine C:\bots\..\bot.exe 'D:\a b'", False, ["wine", r"C:\bots\..\bot.exe", r"D:\a b"]),
        (r'./my\ bot\(1\) "it\"s" a\\b', False, ["./my bot(1)", 'it"s', r"a\b"]),
    ],
)
def test_a_command_keeps_its_paths(text, windows, words):
    assert split_command(text, windows) == words
