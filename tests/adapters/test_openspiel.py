import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import sheepsearch

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import observation, rl_environment  # noqa: E402
from open_spiel.python.algorithms import generate_playthrough, minimax  # noqa: E402

from sheepsearch.openspiel import Bot  # noqa: E402

SHORT_GAMES = ["battle_sheep(tiles=2,sheep=3)", "sheep_collapse(days=1,players=2)", "mont_saint_michel"]


def after(name, moves):
    state = pyspiel.load_game(name).new_initial_state()
    for move in moves.split():
        state.apply_action(state.string_to_action(move))
    return state


@pytest.mark.parametrize(
    ("name", "serialize"),
    [
        ("battle_sheep", True),
        ("battle_sheep(players=3,board=-..../..../.-..,sheep=5)", True),
        ("sheep_collapse(days=1,players=2)", True),
        ("sheep_collapse(days=2)", False),
        ("mont_saint_michel", False),
    ],
)
def test_openspiels_own_test(name, serialize):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=serialize, verbose=False)


def test_games_and_states_pickle():
    state = after("mont_saint_michel(variant=teams)", "green:n draw:L")
    copy = pickle.loads(pickle.dumps(state))
    assert (copy.position, copy.information_state_string(1)) == (state.position, state.information_state_string(1))
    assert pickle.loads(pickle.dumps(state.get_game())).new_initial_state().position.sides == 2


def test_a_pickled_state_plays_on_in_a_fresh_process():
    states = [after("battle_sheep", ""), after("sheep_collapse", "drop:l6"), after("mont_saint_michel", "green:n")]
    script = """
import gc, pickle, sys
games, states = pickle.load(sys.stdin.buffer)
gc.collect()
for game, state in zip(games, states):
    state = pickle.loads(pickle.dumps(state.child(state.legal_actions()[0])))
    print(game.new_initial_state(), state.get_game().new_initial_state(), state.information_state_string(0))
"""
    pickled = pickle.dumps(([state.get_game() for state in states], states))
    done = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    for state, line in zip(states, done.stdout.decode().splitlines(), strict=True):
        start = state.get_game().new_initial_state()
        assert line == f"{start} {start} {state.child(state.legal_actions()[0]).information_state_string(0)}"


@pytest.mark.parametrize("name", SHORT_GAMES)
def test_openspiel_writes_a_playthrough(name):
    assert "IsTerminal() = True" in generate_playthrough.playthrough(name, None, seed=1)


@pytest.mark.parametrize("name", [*SHORT_GAMES, "battle_sheep(players=3)"])
def test_a_state_can_start_from_the_text_of_another(name):
    state, rng = after(name, ""), random.Random(1)
    while not state.is_terminal() and state.move_number() < 70:
        twin = state.get_game().new_initial_state(str(state))
        assert twin.legal_actions() == state.legal_actions()
        action = rng.choice(state.legal_actions())
        state, twin = state.child(action), twin.child(action)
        assert twin.observation_tensor(1) == state.observation_tensor(1)
        assert sheepsearch.parse(twin.information_state_string(1)) == state.position.view("B")


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("battle_sheep", "sheep-collapse", "not battle-sheep"),
        ("battle_sheep", "battle-sheep players=3", "3 players"),
        ("battle_sheep(sheep=4)", "battle-sheep", "differ in sheep"),
        ("battle_sheep(tiles=2)", "battle-sheep seed=1", "does not fit"),
        ("battle_sheep(board=../..)", "battle-sheep board=....", "does not fit"),
        ("sheep_collapse(days=1)", "sheep-collapse", "differ in days"),
        ("mont_saint_michel", "mont-saint-michel blocking=allowed", "differ in blocking"),
        ("mont_saint_michel", "mont-saint-michel hands=I,? green=n", "an environment"),
        ("mont_saint_michel", "#rules| turns_per_player = 60\nmont-saint-michel", "rules file"),
    ],
)
def test_a_position_of_another_game_is_refused(name, line, cause):
    with pytest.raises(sheepsearch.IllegalError, match=cause):
        pyspiel.load_game(name).new_initial_state(line)


def test_a_program_that_uses_it_ends_cleanly():
    script = "import pyspiel, sheepsearch.openspiel; state = pyspiel.load_game('battle_sheep').new_initial_state()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_chance_has_the_games_odds():
    state = after("mont_saint_michel", "green:n")
    odds = {state.action_to_string(action): odds for action, odds in state.chance_outcomes()}
    assert odds == {f"draw:{kind}": count / 71 for kind, count in zip("ILTXM", (20, 24, 18, 6, 3), strict=True)}


def test_two_deals_look_the_same_to_a_player_with_the_same_hand():
    def deal(green, hands):
        return after("mont_saint_michel", " ".join([f"green:{green}", *(f"draw:{kind}" for kind in hands), "b1:ew"]))

    one, other = deal("n", "IILTX" + "LLLLM"), deal("w", "IILTX" + "ITTXX")
    for know in ("information_state_string", "observation_string", "observation_tensor"):
        assert getattr(one, know)(0) == getattr(other, know)(0)
        assert getattr(one, know)(1) != getattr(other, know)(1)


def test_an_information_state_is_the_record_of_the_players_view():
    state, rng = after("mont_saint_michel(players=3)", ""), random.Random(2)
    while not state.is_terminal():
        rolls = [action for action in state.legal_actions() if state.action_to_string(action) == "roll"]
        state.apply_action(rng.choice(rolls if rolls and rng.random() < 0.5 else state.legal_actions()))
    assert "sheep:" in state.information_state_string(0)
    for player, letter in enumerate("ABC"):
        for string in (state.information_state_string(player), state.observation_string(player)):
            assert sheepsearch.parse(string) == state.position.view(letter)


def test_observers():
    state = after("mont_saint_michel", "green:n draw:L")
    observer = observation.make_observation(state.get_game())
    observer.set_from(state, 1)
    assert observer.dict["hands"][0].tolist() == pytest.approx([0, 0, 0, 0, 0, 0.2])
    assert observer.tensor.tolist() == state.observation_tensor(1)
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert observation.make_observation(state.get_game(), public) is None
    with pytest.raises(sheepsearch.IllegalError, match="no parameters"):
        observation.make_observation(state.get_game(), params={"colour": True})


def test_the_learning_environment_takes_it():
    step = rl_environment.Environment("sheep_collapse").reset()
    assert len(step.observations["legal_actions"][0]) == 5


def test_an_illegal_action_changes_nothing():
    state = after("battle_sheep", "")
    with pytest.raises(sheepsearch.IllegalError, match="action 5 is not legal"):
        state.apply_action(5)
    assert (state.history(), state.position.history) == ([], ())


def test_openspiels_alphabeta_agrees_with_solve():
    for board in ("..../...", "-.../../..", ".../.-./..."):
        game = pyspiel.load_game("battle_sheep", {"board": board, "sheep": 3})
        result = sheepsearch.solve(game.new_initial_state().position, threads=1).result
        assert minimax.alpha_beta_search(game)[0] == {"win": 1, "draw": 0, "loss": -1}[result]


def test_the_bot_beats_a_random_one():
    game = pyspiel.load_game("battle_sheep")
    bots = [pyspiel.make_uniform_random_bot(0, 1), Bot(nodes=2000, threads=1)]
    scores = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[1] for seed in range(4)]
    assert np.mean(scores) >= 0.5


@pytest.mark.parametrize("name", ["sheep_collapse(days=1,players=2)", "mont_saint_michel"])
def test_the_bot_plays_games_with_chance(name):
    state = pyspiel.load_game(name).new_initial_state()
    pyspiel.evaluate_bots(state, [Bot(nodes=20, threads=1), Bot(nodes=20, threads=1)], 1)
    assert state.position.winners is not None
