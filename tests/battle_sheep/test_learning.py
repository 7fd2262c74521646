"""The networks against plain twins, and their training."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sheepsearch.games.battle_sheep.training.tape import Rows, Tape

import sheepsearch
from sheepsearch.games.battle_sheep import weights
from sheepsearch.games.battle_sheep.training import stages
from sheepsearch.games.battle_sheep.training.model import Dataset, Model, QuickPolicy
from sheepsearch.position import game_of
from sheepsearch_kernels import steps
from sheepsearch_kernels.battle_sheep.network import forward, graph, policy
from sheepsearch_kernels.battle_sheep.rules import regions
from sheepsearch_kernels.battle_sheep.training import samples
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.bits import as_int
from sheepsearch_kernels.lowlevel.vector import MATRIX_SCALE

from .twin import STEPS, Twin, around, joined

SHIPPED = weights.load(weights.SHIPPED)[0]


def positions(players):
    generator = random.Random(players)
    for seed in range(3):
        position = sheepsearch.parse(f"battle-sheep players={players} seed={seed}")
        while position.turn:
            if game_of(position).is_sliding:
                yield position
            position = position.play(generator.choice(sorted(position.moves())))


def lesson_of(game):
    sample = np.zeros(1, samples.SAMPLE)
    sample["state"], sample["context"], sample["policy_targets"] = game.state, game.players, 1
    return Dataset(np.array([game.rules]), sample)


def softmax(logits):
    odds = np.exp(logits - np.max(logits))
    return odds / odds.sum()


def plain_network(stored, game):
    """Each player's outputs, and each move's chance."""
    lists, lengths = np.zeros((samples.LISTS, 2, samples.MAX_ITEMS), np.int64), np.zeros(samples.LISTS, np.int64)
    nodes, players, slides = samples.gather(*lesson_of(game), lists, lengths)
    lists = [each[:, :length] for each, length in zip(lists, lengths, strict=True)]

    def sums(source, kind, count, width=1):
        total = np.zeros((count * width, 32))
        np.add.at(total, lists[kind][0], source[lists[kind][1]])
        return total.reshape(count, -1)

    def times(inputs, matrix):
        return inputs @ matrix.reshape(-1, 32, 2).swapaxes(1, 2).reshape(-1, 32) / MATRIX_SCALE

    rows, slide_rows = stored["rows"] / policy.SCALE, stored["slide_rows"] / policy.SCALE
    states = sums(rows, samples.NODE_ROWS, nodes).clip(0)
    for layer in stored["layers"]:
        states = (states + times(sums(states, samples.LINKS, nodes, 4), layer)).clip(0)
    pooled = times(sums(states, samples.POOLS, players, 4), stored["pooling"])
    summaries = (sums(rows, samples.PLAYER_ROWS, players) + pooled).clip(0)
    outputs = times((summaries + times(summaries, stored["summary"])).clip(0), stored["outputs"])
    ends = times(sums(states, samples.ENDS, slides, 2), stored["slide"])
    splits = times((sums(slide_rows, samples.SLIDE_ROWS, slides) + ends).clip(0), stored["splits"]).ravel()
    return outputs, softmax(splits[lists[samples.MOVED][1]] + splits[lists[samples.STAYED][1]])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_inference_agrees_with_plain_arithmetic(players):
    shares, codes, priors = np.zeros(4), np.zeros(200, np.uint32), np.zeros(200, np.float32)
    for game in map(game_of, positions(players)):
        outputs, chances = plain_network(SHIPPED["network"], game)
        steps.evaluate(game.rules, game.state, shares)
        expected = 0.85 * softmax(outputs[:, forward.WINNING]) + 0.015 * (5 + outputs[:, forward.HEX_LEAD].clip(-5, 5))
        assert shares[:players] == pytest.approx(expected, abs=0.015)
        count = steps.choices(game.rules, game.state, codes, priors, False)
        assert codes[:count].tolist() == game.turn.codes
        assert priors[:count] / priors[:count].sum() == pytest.approx(chances, rel=0.15, abs=1e-6)


def test_training_computes_what_it_exports():
    model, learned = Model(np.random.default_rng(0)), weights.blank()[0]
    model.export_network(learned["network"])
    for game in map(game_of, list(positions(3))[::7]):
        outputs = model.think(lesson_of(game), Tape())[0].outputs.values
        assert outputs == pytest.approx(plain_network(learned["network"], game)[0], abs=0.02)
        assert outputs.std() > 0.05


@jit.kernel
def describe(board, state, side, land, seen):
    graph.describe(board, state, as_int(0), as_int(0), side, land, seen)


def numbers(row):
    start, *ranges = next(table for table in reversed(graph.TABLES) if table[0] <= row)
    return tuple(int(each) for each in np.unravel_index(row - start, ranges))


def plain_links(nodes, free):
    for cell in nodes:
        for dq, dr in STEPS:
            end = ahead = cell[0] + dq, cell[1] + dr
            if ahead in nodes and (cell in free or ahead in free):
                yield cell, graph.BESIDE, ahead
            while (end[0] + dq, end[1] + dr) in free:
                end = end[0] + dq, end[1] + dr
            if ahead in free:
                yield from [(cell, graph.LANDS_ON, end), (end, graph.LANDED_ON_FROM, cell)]


@pytest.mark.parametrize("players", [2, 4])
def test_the_graph_agrees_with_the_twin(players):
    for position in positions(players):
        game, twin, seen = game_of(position), Twin.read(str(position)), jit.new(graph.GRAPH)
        describe(game.rules, game.state, jit.new(regions.SIDE), jit.new(regions.LAND), seen)
        free = twin.hexes - {cell for cell, _, _ in twin.stacks}
        live = [(cell, owner, sheep - 1) for cell, owner, sheep in twin.stacks if sheep > 1 and free & {*around(cell)}]
        rooms = {cell: joined(cell, free.__contains__) - {cell} for cell, _, _ in live}
        reached = set().union(*rooms.values())
        nodes = [cell for group in (reached, rooms) for cell in game.cells if cell in group]
        assert (seen["hexes"], seen["nodes"]) == (len(reached), len(nodes))
        links = [(nodes[slot // 4], slot % 4, nodes[node]) for slot, node in seen["links"][: seen["link_count"]]]
        assert sorted(links) == sorted(plain_links(nodes, free))

        for cell, player, spare in live:
            exits, _, _, room, private, _, flock = map(numbers, seen["node_rows"][nodes.index(cell)])
            rivals = set().union(*(rooms[other] for other, owner, _ in live if owner != player))
            assert exits == (spare, len(free & {*around(cell)}) - 1, (player - twin.due) % players)
            assert (room[1], private[1]) == (min(len(rooms[cell]) - 1, 19), min(len(rooms[cell] - rivals), 13))
            assert flock[0] == min(len(joined(cell, twin.held(player).__contains__)) - 1, 7)


def test_slopes_agree_with_finite_differences():
    generator = np.random.default_rng(1)
    start, links, aim = generator.normal(0, 0.3, (74, 32)), generator.integers(10, size=(2, 40)), generator.random(32)
    links[0, ::2] += 10

    def plain(values):
        inputs = np.zeros((20, 32))
        np.add.at(inputs, links[0], values[links[1]])
        return np.sum((values[:10] + inputs.reshape(10, 64) @ values[10:]).clip(0) * aim)

    tape, rows, matrix = Tape(), Rows(start[:10].astype(np.float32)), Rows(start[10:].astype(np.float32))
    tape.rectified(rows, tape.times(tape.sums(rows, links, 20), matrix)).gradients[:] = aim
    tape.rewind()
    for direction in generator.normal(0, 1e-7, (5, *start.shape)):
        expected = (plain(start + direction) - plain(start - direction)) / 2
        assert np.sum(np.vstack([rows.gradients, matrix.gradients]) * direction) == pytest.approx(expected, rel=1e-3)


def test_training_from_nothing_learns(monkeypatch, tmp_path):
    for name, value in {"_PLAYERS": [2] * 14 + [3], "_SIMULATIONS": 30, "_PROBLEMS": 60, "_REPEATS": 8}.items():
        monkeypatch.setattr(stages, name, value)
    model, learned = Model(np.random.default_rng(0)), weights.blank()
    with ThreadPoolExecutor(1) as pool:
        (games,) = stages.learn_to_play(model, learned, 1, pool)
        (proofs,) = stages.learn_to_prove(QuickPolicy(np.random.default_rng(0), model.quick), learned, games, 1, pool)
    weights.save(learned, tmp_path / "weights.npz")
    learned = weights.load(tmp_path / "weights.npz")[0]
    assert (learned["proving"] != learned["playing"]).any()
    assert set(proofs.samples["policy_targets"].max(axis=1)) == {samples.TOP_TARGET}

    def guesses(stored):
        return [softmax(plain_network(stored, game_of(each))[0][:, forward.WINNING])[0] for each in positions(2)]

    assert np.corrcoef(guesses(learned["network"]), guesses(SHIPPED["network"]))[0, 1] > 0.5
