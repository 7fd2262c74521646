"""Everything that users stored with version 0.1.0 opens whole.

It wrote the files in `released/0.1.0`, and `released-values.json` is what it read from them. Neither is edited.
"""

import json
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import sheepsearch

FILES = Path(__file__).with_name("released") / "0.1.0"
VALUES = json.loads(Path(__file__).with_name("released-values.json").read_text(encoding="utf-8"))


def text_of(name):
    return (FILES / name).read_text(encoding="utf-8")


def unpickled(name):
    return pickle.loads((FILES / name).read_bytes())


def assert_is(position, expected):
    assert set(expected["position"].split()) <= set(str(position).split())  # a later line may spell more fields
    assert len(position.history) == expected["moves_played"]
    assert position.turn == expected["turn"]
    assert list(position.winners or []) == (expected["winners"] or [])
    assert len(position.moves()) == expected["legal_moves"]


@pytest.mark.parametrize("name", sorted(path.name for path in FILES.glob("*.txt")))
def test_positions_pictures_and_records(name, cli):
    position = sheepsearch.load(FILES / name)
    assert_is(position, VALUES[name])
    assert json.loads(cli("show", str(FILES / name), "--json").stdout)["position"] == str(position)


@pytest.mark.parametrize(
    ("name", "seats", "seed", "me"),
    [
        ("battle-sheep-play.txt", ["human", "easy"], 4068610891, None),
        ("sheep-collapse-play.txt", ["human", "easy"], 3620498326, None),
        ("mont-saint-michel-play.txt", ["human", "easy"], 2916640322, None),
        ("mont-saint-michel-table.txt", ["human", "human"], 150595602, "A"),
    ],
)
def test_a_saved_game_resumes_with_its_settings(name, seats, seed, me):
    settings = sheepsearch.Sitting.settings_in(text_of(name))
    assert settings["seed"] == seed
    sitting = sheepsearch.Sitting(sheepsearch.load(FILES / name), **settings)
    assert sitting.seats == dict(zip("AB", seats, strict=True))
    assert sitting.table == (me is not None)
    assert sitting.me == me
    assert_is(sheepsearch.parse(sitting.record()), VALUES[name])


@pytest.mark.parametrize("game", ["sheep-collapse", "mont-saint-michel"])
def test_a_rules_file_means_the_same_as_its_copy_in_a_record(game):
    recorded = sheepsearch.load(FILES / f"{game}-play.txt")
    assert sheepsearch.parse(str(recorded), text_of(f"{game}-rules.toml")) == recorded
    assert sheepsearch.parse(str(recorded)) != recorded


def test_the_rules_files_take_effect():
    assert "days=2" in str(sheepsearch.parse("sheep-collapse", text_of("sheep-collapse-rules.toml"))).split()
    rolled = sheepsearch.parse("mont-saint-michel seed=1 moves=roll", text_of("mont-saint-michel-rules.toml"))
    odds = dict(zip(rolled.moves(), rolled.probabilities(), strict=True))
    assert odds["die:wave"] == 2 * odds["die:1"]
    assert "die:4" not in odds


def test_a_pickled_position_keeps_its_history_and_rules():
    position = unpickled("position.pickle")
    assert_is(position, VALUES["sheep-collapse-play.txt"])
    assert position == sheepsearch.load(FILES / "sheep-collapse-play.txt")


def test_pickled_openspiel_games_and_states():
    pytest.importorskip("pyspiel")
    histories = []
    for game, state in unpickled("openspiel.pickle").values():
        replayed = game.new_initial_state()
        for action in state.history():
            replayed.apply_action(action)
        action = state.legal_actions()[0]
        assert state.child(action).information_state_string(1) == replayed.child(action).information_state_string(1)
        assert state.observation_tensor(0) == replayed.observation_tensor(0)
        histories.append(state.position.history)
    assert histories == [("@a1",), ("drop:l6",), ("green:n", "draw:L")]


def test_a_pickled_pettingzoo_environment():
    pytest.importorskip("pettingzoo")
    game = unpickled("pettingzoo.pickle")
    game.step(game.action("a1-b1:1"))
    assert game.rewards == {"player_0": 1, "player_1": -1}


def test_the_checkpoint_keeps_its_jobs_and_is_proved_again(tmp_path, caplog):
    def jobs():
        with closing(sqlite3.connect(copy)) as database:
            return database.execute("SELECT position, target, score FROM jobs ORDER BY rowid").fetchall()

    copy = shutil.copyfile(FILES / "checkpoint.db", tmp_path / "checkpoint.db")
    before = jobs()
    found = sheepsearch.solve(sheepsearch.load(FILES / "checkpoint-position.txt"), checkpoint=copy, threads=1)
    after = jobs()
    assert found.result == "win"
    assert after[: len(before)] == before != []
    assert not {job for job in before if job[2] is None} & set(after[len(before) :])  # no plan is made twice
    assert "being proved again" in caplog.text
