import json
import shlex
import sys
from pathlib import Path

import pytest

import sheepsearch
from sheepsearch.matches import statistics

SMALL = "battle-sheep tiles=4 sheep=5"


def test_log_likelihood_ratio():
    assert statistics.log_likelihood_ratio([365, 16618, 36229, 16974, 390], 0, 2) == pytest.approx(2.25, abs=0.005)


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
        (["random"], "name 2 players"),
        (["random", "random", "--sprt", "5", "0"], "first Elo bound below"),
    ],
)
def test_bad_matches_are_refused(cli, arguments, message):
    result = cli("match", SMALL, *arguments, "--rounds=1")
    assert result.exit_code == 2
    assert message in result.stderr
