"""Battle Sheep's training, and the JAX model that the network's kernels must agree with."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sheepsearch.games.battle_sheep import weights
from sheepsearch.games.battle_sheep.prospects import prospects_of
from sheepsearch.games.battle_sheep.training import boards, calibration, proofs, selfplay, tasks, upgrade
from sheepsearch.games.battle_sheep.training.__main__ import BattleSheepCourse
from sheepsearch.games.battle_sheep.training.dataset import Dataset, Packer, packed
from sheepsearch.games.battle_sheep.training.searching import Player, Searcher
from sheepsearch.learning import driver
from sheepsearch.position import game_of
from sheepsearch_kernels import steps
from sheepsearch_kernels.battle_sheep.network import forward, proving
from sheepsearch_kernels.battle_sheep.prospects import Prospects
from sheepsearch_kernels.battle_sheep.solver import policy
from sheepsearch_kernels.battle_sheep.solver.forecast import forecast
from sheepsearch_kernels.battle_sheep.solver.node import Node
from sheepsearch_kernels.battle_sheep.training import lessons, samples
from sheepsearch_kernels.battle_sheep.training.proofs import restore
from sheepsearch_kernels.battle_sheep.training.selfplay import Ply
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.memory import address, blank
from tests.battle_sheep import twin
from tests.battle_sheep.test_network import positions

SHIPPED = weights.STORE.load(weights.STORE.shipped)


def needs_jax():
    pytest.importorskip("optax", reason="the extra `train` is not installed")
    import jax

    jax.config.update("jax_disable_most_optimizations", True)  # these runs are shorter than their compiling
    return jax


def softmax(logits):
    odds = np.exp(logits - np.max(logits, axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def batch_of(games):
    """With targets of zero, so that its leads and shortfalls show the ceilings."""
    rows = np.zeros(len(games), samples.Sample)
    for index, game in enumerate(games):
        rows[index]["state"], rows[index]["board"], rows[index]["context"] = game.state, index, game.players
        rows[index]["policy_targets"][: len(game.moves)] = 1
    batch, count = packed(Dataset(np.array([game.rules for game in games]), rows), np.arange(len(games)))
    assert count == len(games)
    return batch


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_kernel_agrees_with_the_trained_model(players):
    jax = needs_jax()
    from sheepsearch.games.battle_sheep.training import model, parameters

    games = [game_of(each) for each in positions(players, with_placements=True)][::3]
    batch = batch_of(games)
    values = parameters.values_in(SHIPPED[0], int(SHIPPED["network"]["depth"][0]))
    outputs = jax.device_get(jax.jit(model.think, static_argnums=2)(values, batch, players))
    split_logits = np.asarray(model.split_logits(outputs.splits, batch["splits"]))
    codes, priors = np.zeros(200, np.uint32), np.zeros(200, np.float32)
    for number, game in enumerate(games, 1):
        found, seats = prospects_of(game), outputs.players[number]
        by_seat = (game.turn.mover + np.arange(players)) % players
        assert found["chances"][by_seat] == pytest.approx(softmax(seats[:, forward.WINNING]), abs=0.02)
        assert found["draw"] == pytest.approx(1 / (1 + np.exp(-seats[:, forward.DRAWING].sum())), abs=0.02)

        leads = seats[:, forward.HEX_LEAD] - batch["leads"][number, :players]
        assert found["leads"][by_seat] == pytest.approx((leads - leads[::-1]) / 2 if players == 2 else leads, abs=0.06)
        hexes = batch["shortfalls"][number, :players] - seats[:, forward.SHORTFALL].clip(min=0)
        held = [game.hexes_of(player) for player in by_seat]
        assert found["hexes"][by_seat] == pytest.approx(np.maximum(hexes, held), abs=0.06)

        is_hex = (batch["node_sample"] == number) & (batch["can_own"][:, forward.NOBODY] == 1)
        claims = outputs.claims[is_hex]
        owners = softmax(np.where(batch["can_own"][is_hex], claims[:, : forward.NOBODY + 1], -np.inf))[:, :players]
        free = found["owners"][[(int(game.state["free"]) >> cell) & 1 == 1 for cell in range(64)]]
        assert free[free.any(axis=1)][:, by_seat] == pytest.approx(owners, abs=0.02)

        if game.phase == "stacks":
            logits = claims[batch["can_place"][is_hex] == 1, forward.PLACING]
        else:
            logits = split_logits[(batch["slide_sample"] == number)[:, None] & (batch["split_targets"] > 0)]
        count = steps.choices(game.rules, game.state, codes, priors, False)
        assert codes[:count].tolist() == game.turn.codes
        assert priors[:count] / priors[:count].sum() == pytest.approx(softmax(logits), rel=0.15, abs=1e-6)


@jit.kernel
def ask_solver(board, lesson, moves, scores):
    found = blank(Node)
    restore(board, lesson.specimen, found)
    return policy.score_moves(board, found, address(moves), address(scores)), forecast(board, found)


def test_the_solvers_kernels_agree_with_their_trained_models():
    jax = needs_jax()
    from sheepsearch.games.battle_sheep.training import model, parameters

    learned = weights.STORE.from_bytes(SHIPPED.tobytes())
    problems = proofs.problems_in(selfplay.play(learned, 2, 3, 10, 0.75, seed=1))
    taught = proofs.prove(learned, problems, 3000, seed=1)[0]
    picks = np.flatnonzero(taught.samples["policy_targets"].any(axis=1))[::7][:40]
    assert set(taught.samples["specimen"]["favoured"][picks]) == {-1, 0, 1}
    quick, _ = packed(taught, picks, Packer(lessons.pack_for_policy, lessons.QuickBatch))
    logits, hopes = jax.device_get(jax.jit(model.think_quickly)(parameters.proof_policy_values(learned[0]), quick))
    network = learned[0]["proving"]["network"]
    batch, _ = packed(taught, picks, Packer(lessons.pack_for_network, samples.Batch))
    think = jax.jit(model.think, static_argnums=2)
    seats = jax.device_get(think(parameters.network_values(network, int(network["depth"])), batch, 2).players)
    moves, scores = np.zeros(200, np.uint32), np.zeros(200, np.float32)
    for number, lesson in enumerate(taught.samples[picks], 1):
        (count, hope), expected = ask_solver(taught.boards[lesson["board"]], lesson, moves, scores)
        is_move = (quick["slide_sample"] == number)[:, None] & (np.arange(15) < quick["splits"][:, None])
        assert scores[:count] / forward.SCALE == pytest.approx(logits[is_move], abs=0.02)
        assert hope / forward.SCALE == pytest.approx(hopes[number], abs=0.02)
        own, other = seats[number]
        costs = (own + other)[[proving.COST_IF_REACHED, proving.COST_IF_MISSED]]
        assert expected == pytest.approx([(own - other)[forward.WINNING], *costs], abs=0.15)


def test_the_weights_come_back_from_the_learners_parameters():
    jax = needs_jax()
    from sheepsearch.games.battle_sheep.training import parameters

    values = parameters.values_in(SHIPPED[0], int(SHIPPED["network"]["depth"][0]))
    again = weights.STORE.blank()
    parameters.export(jax.jit(parameters.values_of)(parameters.parameters_for(values)), again[0])
    assert np.abs(again["network"]["rows"] - SHIPPED["network"]["rows"]).max() <= 1
    for name in forward.Matrices.dtype.names:
        assert np.abs(again["network"]["matrices"][name] - SHIPPED["network"]["matrices"][name]).max() <= 2


def test_a_training_from_nothing_learns_and_goes_on_after_an_interruption(monkeypatch, tmp_path, capsys):
    needs_jax()
    from sheepsearch.games.battle_sheep.training import stages

    def interrupt(*_):
        raise KeyboardInterrupt

    output = tmp_path / "new.npz"
    monkeypatch.setattr(sys, "argv", ["training", str(output), "--generations", "1", "--rounds", "1", "--layers", "1"])
    monkeypatch.setattr(driver, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(stages, "PLAYER_COUNTS", range(2, 3))
    monkeypatch.setattr(stages, "_PROBLEMS", 40)
    monkeypatch.setattr(stages, "_PROBLEM_BOARDS", 3)
    monkeypatch.setattr(tasks, "_PROOF_NODES", 10_000)
    for name, small in {"BOARDS": 30, "_SIMULATIONS": 30, "_GATE_BOARDS": 4, "_CALIBRATION_BOARDS": 40}.items():
        monkeypatch.setattr(tasks, name, {2: small})
    monkeypatch.setattr(tasks, "_CALIBRATION_SIMULATIONS", 20)
    with monkeypatch.context() as first_run:
        first_run.setattr(tasks, "prove", interrupt)
        with pytest.raises(SystemExit, match="130"):
            BattleSheepCourse().main("training")
    assert "goes on" in capsys.readouterr().err

    monkeypatch.setattr(tasks, "play", interrupt)  # those games must not be played again
    BattleSheepCourse().main("training")
    assert [path.name for path in tmp_path.iterdir()] == ["new.npz"]
    learned = weights.STORE.load(output)
    assert learned["proving"]["splits"].any()
    assert (learned["proving"]["network"]["rows"] != learned["network"]["rows"]).any()
    assert learned["sharpness"][0, 0] != 1

    def guess(game, stored):
        game.rules["weights"] = stored.ctypes.data
        return prospects_of(game)["chances"][0]

    guesses = [[guess(game_of(each), stored) for each in positions(2)] for stored in (learned, SHIPPED)]
    assert np.corrcoef(*guesses)[0, 1] > 0.5
    with pytest.raises(SystemExit, match="2"):
        BattleSheepCourse().main("training")
    assert "exists" in capsys.readouterr().err


def test_a_generation_that_loses_its_match_is_not_kept(tmp_path, monkeypatch):
    needs_jax()
    monkeypatch.setattr(tasks, "_GATE_BOARDS", {2: 4, 3: 2, 4: 1})
    from sheepsearch.games.battle_sheep.training.stages import Playing

    output, blank = tmp_path / "best.npz", weights.STORE.blank()
    for best, challenger in [(SHIPPED, blank), (blank, SHIPPED)]:
        weights.STORE.save(best, output)
        driver.Training(weights.STORE, output, None)._gate(Playing(challenger), 2)
        assert weights.STORE.load(output).tobytes() == SHIPPED.tobytes()


def test_the_command_names_its_extra(tmp_path):
    script = (
        f"import runpy, sys; sys.modules['jax'] = None; runpy.run_module({tasks.__package__!r}, run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "new.npz"], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[train]"' in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_calibration_finds_the_power_that_made_the_results():
    generator = np.random.default_rng(0)
    chances = generator.dirichlet([1, 1, 1], 20_000)
    true = chances**1.4 / (chances**1.4).sum(axis=1, keepdims=True)
    pairs = np.stack([chances, generator.multinomial(1, true)], axis=1)
    assert calibration.fitted_sharpness(pairs) == pytest.approx(1.4, abs=0.08)


def test_targets_look_back_but_not_past_a_random_move_or_a_proof():
    prospects, plies = np.zeros(5, Prospects), np.zeros(4, Ply)
    prospects["leads"][:, 0] = [0, 8, 0, 0, 4]
    plies["is_random"][1] = plies["is_exact"][2] = True
    assert selfplay.looked_back(prospects, plies, 0.5)["leads"][:, 0].tolist() == [4, 8, 0, 2]


def test_the_boards_are_of_many_kinds():
    generator = np.random.default_rng(0)
    laid = [boards.fresh_board(SHIPPED, 2, generator) for _ in range(60)]
    for game in laid:
        cells = frozenset(game.cells)
        box = {(q, r) for q in range(-1, 40) for r in range(-1, 40)} - cells
        gaps = box - twin.joined((-1, -1), box.__contains__)
        assert boards.holes(game) == len({frozenset(twin.joined(gap, gaps.__contains__)) for gap in gaps})
    assert {boards.holes(game) > 0 for game in laid} == {False, True}
    assert len({len(game.cells) for game in laid}) > 1


def test_solved_plies_carry_the_twins_exact_margins():
    games = selfplay.play(weights.STORE.from_bytes(SHIPPED.tobytes()), 2, 3, 30, 0.75, seed=1)
    checked = 0
    for sample in games.samples:
        game = selfplay.BattleSheep(games.boards[sample["board"]], sample["state"].copy())
        if game.is_sliding and game.moves_left <= 5:
            line = " ".join(["battle-sheep", *(f"{name}={value}" for name, value in game.fields().items())])
            assert (sample["leads"][0], sample["flock_leads"][0]) == twin.margins(twin.Twin.read(line), 0)
            checked += 1
    assert checked > 20


def test_weights_of_the_first_version_keep_their_meaning(tmp_path):
    first = np.zeros((), upgrade._FIRST_NETWORK)
    first["layers"][1].reshape(-1, 32, 2)[3, 5, 1] = 4096  # 1.0, from input 7 to lane 5
    np.savez(tmp_path / "old.npz", judge=first, playing=SHIPPED["playing"][0], proving=SHIPPED["playing"][0])
    learned = upgrade.load_any(tmp_path / "old.npz")[0]
    layers = learned["network"]["matrices"]["layers"]
    assert np.argwhere(layers == forward.LAYER_SCALE).tolist() == [[players, 1, 7, 5] for players in range(3)]
    assert (learned["playing"] == SHIPPED["playing"][0]).all()


def test_a_player_whose_tree_is_full_still_chooses_legal_moves():
    player = Player(SHIPPED, 50)
    player.searcher = Searcher(10, seed=0)
    for position in positions(4, with_placements=True):
        game = game_of(position)
        if game.phase == "stacks" and not game.hexes_of(0):
            player.searcher.new_board()
        assert player.choose(game) in game.turn.codes
