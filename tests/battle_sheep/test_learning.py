"""The networks against plain twins, and their training."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sheepsearch
from sheepsearch.games.battle_sheep import weights
from sheepsearch.games.battle_sheep.training import stages
from sheepsearch.position import game_of
from sheepsearch_kernels import jit, steps
from sheepsearch_kernels.battle_sheep import policy, regions, value
from sheepsearch_kernels.battle_sheep.learning import gradients, samples

from .twin import Twin, around, joined

NETWORK = weights.load(weights.SHIPPED)[0]


def positions(players):
    generator = random.Random(players)
    for seed in range(3):
        position = sheepsearch.parse(f"battle-sheep players={players} seed={seed}")
        while position.turn:
            if game_of(position).is_sliding:
                yield position
            position = position.play(generator.choice(sorted(position.moves())))


def value_stream(game):
    stream = np.zeros(value.MAX_STREAM + 2, np.uint16)
    return stream[: samples.describe_value(game.rules, game.state, stream)]


def policy_stream(game):
    stream = np.zeros(2048, np.uint16)
    return stream[: samples.describe_play(game.rules, game.state, jit.new(regions.SIDE), stream)]


def by_player(stream):
    """Each player's own rows, and a list of rows for each of their stacks."""
    rest = stream[2:].astype(int)
    for _ in range(stream[0]):
        end = 1 + value.PLAYER_FEATURES + rest[0] * value.STACK_FEATURES
        yield (
            rest[1 : 1 + value.PLAYER_FEATURES],
            rest[1 + value.PLAYER_FEATURES : end].reshape(-1, value.STACK_FEATURES),
        )
        rest = rest[end:]


def softmax(logits):
    odds = np.exp(logits - np.max(logits))
    return odds / odds.sum()


def plain_value(table, stream):
    summaries = [table[own].sum(0) + table[stacks].sum(1).clip(0).sum(0) for own, stacks in by_player(stream)]
    summaries = np.array(summaries).clip(0)
    return softmax(summaries @ table[stream[1]]), summaries @ table[value.HEXES_ROW]


def plain_policy(table, stream):
    slides = [(table[slide[:-1]].sum(0), int(slide[-1])) for slide in stream.reshape(-1, samples.SLIDE_WORDS)]
    return softmax([lanes[k] + lanes[16 + splits - 1 - k] for lanes, splits in slides for k in range(splits)])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_inference_agrees_with_plain_arithmetic(players):
    shares, codes, priors = np.zeros(4), np.zeros(200, np.uint32), np.zeros(200, np.float32)
    for game in map(game_of, positions(players)):
        steps.evaluate(game.rules, game.state, shares)
        expected = plain_value(NETWORK["value"] / value.SCALE, value_stream(game))[0]
        assert shares[:players] == pytest.approx(expected, abs=0.033)  # a little goes to the lead in hexes
        count = steps.choices(game.rules, game.state, codes, priors, False)
        assert codes[:count].tolist() == game.turn.codes
        expected = plain_policy(NETWORK["playing"] / policy.SCALE, policy_stream(game))
        assert priors[:count] / priors[:count].sum() == pytest.approx(expected, rel=0.07, abs=1e-9)


def numbers(tables, feature, row):
    start, *ranges = tables[feature]
    return tuple(int(each) for each in np.unravel_index(row - start, ranges))


@pytest.mark.parametrize("players", [2, 4])
def test_room_and_exit_features_agree_with_the_twin(players):
    for position in positions(players):
        twin = Twin.read(str(position))
        free = twin.hexes - {cell for cell, _, _ in twin.stacks}
        stacks = sorted(twin.stacks, key=lambda stack: stack[0][::-1])
        live = [
            (cell, owner, sheep - 1) for cell, owner, sheep in stacks if sheep > 1 and free.intersection(around(cell))
        ]
        rooms = {cell: joined(cell, free.__contains__) - {cell} for cell, _, _ in live}
        for player, (_, rows) in enumerate(by_player(value_stream(game_of(position)))):
            rivals = set().union(*(rooms[cell] for cell, owner, _ in live if owner != player))
            for (cell, _, spare), stack in zip([each for each in live if each[1] == player], rows, strict=True):
                exits, _, _, room, private = (
                    numbers(value.TABLES, value.PLAYER_FEATURES + n, stack[n]) for n in range(5)
                )
                assert exits == (spare, len(free.intersection(around(cell))) - 1, (player - twin.due) % players)
                assert (room[1], private[1]) == (min(len(rooms[cell]) - 1, 19), min(len(rooms[cell] - rivals), 13))


@pytest.mark.parametrize("is_policy", [False, True])
def test_slopes_agree_with_finite_differences(is_policy):
    generator, game = np.random.default_rng(1), game_of(list(positions(3))[6])
    stream = policy_stream(game) if is_policy else value_stream(game)
    table = generator.normal(0, 0.1, ((policy if is_policy else value).TABLES.rows, 32)).astype(np.float32)
    targets = generator.dirichlet(np.ones(len(game.moves))) if is_policy else np.array([0.2, 0.3, 0.5, 9, 12, 7])

    def loss(table):
        if is_policy:
            return -targets @ np.log(plain_policy(table, stream))
        chances, hexes = plain_value(table, stream)
        return -targets[:3] @ np.log(chances) + 0.05 * 3 * np.var(hexes - targets[3:])

    slopes, ends = np.zeros_like(table), np.array([0, len(stream)])
    gradients.add_slopes(is_policy, table, slopes, stream, ends, targets.astype(np.float32), ends, np.array([0]))
    for direction in generator.normal(0, 1e-7, (5, *table.shape)):
        assert loss(table + direction) - loss(table - direction) == pytest.approx(
            2 * np.sum(slopes * direction), rel=1e-3
        )


def test_training_from_nothing_learns(monkeypatch, tmp_path):
    monkeypatch.setattr(stages, "_GAMES_A_TASK", 16)
    monkeypatch.setattr(stages, "_PROOFS_A_TASK", 2)
    network = weights.blank()
    with ThreadPoolExecutor(1) as pool:
        (problems,) = stages.learn_to_play(network, 1, pool)
        list(stages.learn_to_prove(network, problems, 1, pool))
    weights.save(network, tmp_path / "weights.npz")
    learned = weights.load(tmp_path / "weights.npz")[0]
    assert (learned["proving"] != learned["playing"]).any()
    streams = [value_stream(game_of(position)) for position in positions(2)]
    guesses = [
        [plain_value(each["value"] / value.SCALE, stream)[0][0] for stream in streams] for each in (learned, NETWORK)
    ]
    assert np.corrcoef(guesses)[0, 1] > 0.5
