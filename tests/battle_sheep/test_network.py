"""The network's kernels against plain twins, and its file."""

import random
import subprocess
import sys

import numba
import numpy as np
import pytest

import sheepsearch
from sheepsearch.engine.run import Limits, Run
from sheepsearch.engine.spelling import spell_line
from sheepsearch.games.battle_sheep import prospects, weights
from sheepsearch.games.battle_sheep.searchers import FOR_SHEEP, ScoredMcts
from sheepsearch.games.battle_sheep.training.dataset import Dataset, realigned
from sheepsearch.learning.arrays import read_arrays, save_arrays
from sheepsearch.position import game_of
from sheepsearch_kernels.battle_sheep.network import graph
from sheepsearch_kernels.battle_sheep.rules import moves, regions
from sheepsearch_kernels.battle_sheep.rules.board import Board
from sheepsearch_kernels.battle_sheep.training.proofs import Lesson
from sheepsearch_kernels.battle_sheep.training.samples import Sample
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.lowlevel.bits import as_int

from .twin import STEPS, Twin, around, joined


def positions(players, with_placements=False):
    generator = random.Random(players)
    for seed in range(3):
        position = sheepsearch.parse(f"battle-sheep players={players} seed={seed}")
        while position.turn:
            if with_placements or game_of(position).is_sliding:
                yield position
            position = position.play(generator.choice(sorted(position.moves())))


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
        game, twin, seen = game_of(position), Twin.read(str(position)), records.new(graph.Graph)
        describe(game.rules, game.state, records.new(regions.Side), records.new(regions.Land), seen)
        free = twin.hexes - {cell for cell, _, _ in twin.stacks}
        live = [(cell, owner, sheep - 1) for cell, owner, sheep in twin.stacks if sheep > 1 and free & {*around(cell)}]
        rooms = {cell: joined(cell, free.__contains__) - {cell} for cell, _, _ in live}
        reached = set().union(*rooms.values())
        nodes = [cell for group in (reached, rooms) for cell in game.cells if cell in group]
        assert (seen["hexes"], seen["nodes"]) == (len(reached), len(nodes))
        links = [(nodes[node], sent % 4, nodes[sent // 4]) for node, sent in seen["links"][: seen["link_count"]]]
        assert sorted(links) == sorted(plain_links(nodes, free))

        for cell, player, spare in live:
            exits, _, _, room, private, _, flock = map(numbers, seen["node_rows"][nodes.index(cell)][:7])
            rivals = set().union(*(rooms[other] for other, owner, _ in live if owner != player))
            assert exits == (spare, len(free & {*around(cell)}) - 1, (player - twin.due) % players)
            assert (room[1], private[1]) == (min(len(rooms[cell]) - 1, 19), min(len(rooms[cell] - rivals), 13))
            assert flock[0] == min(len(joined(cell, twin.held(player).__contains__)) - 1, 7)


@jit.kernel
def key_of(board, state):
    return moves.key(board, state)


def numbers_in(record):
    return np.frombuffer(record.tobytes(), np.float32)


def plain_prospects(game, tree, weight):
    """The ends of the tree's lines, each by the square of its visits. Light side lines are left out."""
    nodes = tree.nodes[tree.nodes["key"] == key_of(game.rules, game.state) | 1] if game.turn.codes else []
    edges = [edge for node in nodes for edge in tree.edges[node["first"] : node["first"] + node["count"]]]
    most = max((edge["visits"] for edge in edges), default=0)
    if not most:
        return weight * numbers_in(prospects.prospects_of(game))
    beliefs = {int(edge["move"]): (edge["visits"] / most) ** 2 for edge in edges}
    best = max(beliefs, key=beliefs.get)
    beliefs = {move: belief for move, belief in beliefs.items() if move == best or weight * belief >= 1 / 32}
    total = sum(beliefs.values())
    return sum(plain_prospects(game.after(move), tree, weight * belief / total) for move, belief in beliefs.items())


@pytest.mark.parametrize("players", [2, 3])
def test_a_trees_prospects_agree_with_plain_recursion(players):
    for game in map(game_of, list(positions(players))[::9]):
        searcher = ScoredMcts(game, FOR_SHEEP, Run(Limits(nodes=400, threads=1)))
        best, *_ = searcher.rank(1)
        found = prospects.prospects_of(game, searcher.tree.nodes, searcher.tree.edges)
        assert numbers_in(found) == pytest.approx(plain_prospects(game, searcher.tree, 1.0), abs=1e-3)
        assert spell_line(game, searcher.line_from(best.choice)) == best.line


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_prospects_of_a_finished_game_are_its_result(players):
    *_, position = positions(players)
    while position.turn:
        position = position.play(position.moves()[0])
    game, twin = game_of(position), Twin.read(str(position))
    found = prospects.prospects_of(game)
    hexes = [len(twin.held(player)) for player in range(players)]
    assert found["draw"] == (len(twin.winners()) > 1)
    for player, letter in enumerate(position.players):
        assert found["chances"][player] == pytest.approx((letter in twin.winners()) / len(twin.winners()))
        assert found["hexes"][player] == hexes[player]
        assert found["leads"][player] == hexes[player] - max(hexes[:player] + hexes[player + 1 :])
        assert {game.cells[index] for index in np.flatnonzero(found["owners"][:, player])} == twin.held(player)


def test_the_prospects_of_the_tiles_are_a_mean_over_finished_boards():
    found = prospects.prospects_of(game_of(sheepsearch.parse("battle-sheep players=3 tiles=3 sheep=2")))
    assert found["chances"][:3].sum() == pytest.approx(1)
    assert found["hexes"][:3] == pytest.approx([2, 2, 2], abs=0.5)


def changed(name, change):
    def write(path):
        arrays = read_arrays(weights.STORE.shipped)
        arrays[name] = change(arrays[name])
        np.savez(path, **{name: array for name, array in arrays.items() if array is not None})

    return write


def flip_a_byte(path):
    stored = bytearray(weights.STORE.shipped.read_bytes())
    stored[len(stored) // 2] ^= 0xFF
    path.write_bytes(stored)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "cannot be read"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_text("weights"), "damaged"),
        (lambda path: path.write_bytes(weights.STORE.shipped.read_bytes()[:100_000]), "damaged"),
        (flip_a_byte, "damaged"),
        (changed("rows", lambda rows: rows[:-1]), "another shape: rows is"),
        (changed("layers", lambda layers: layers.astype(np.float32)), "another shape: layers is float32"),
        (changed("claims", lambda _: None), "lack the array claims"),
        (changed("depth", lambda depth: depth + 9), "depth"),
        (changed("sharpness", lambda sharpness: sharpness * np.nan), "sharpness"),
        (changed("pooling", lambda matrix: np.full_like(matrix, 30_000)), "could overflow"),
        (lambda path: np.savez(path, judge=np.zeros(3)), "version 0.1.0"),
    ],
)
def test_bad_weights_are_refused(write, cause, tmp_path):
    path = tmp_path / "weights.npz"
    write(path)
    with pytest.raises(sheepsearch.MalformedError, match=cause) as refusal:
        weights.STORE.load(path)
    assert str(refusal.value).startswith(str(path))


def test_the_command_names_a_bad_file_of_weights(tmp_path, monkeypatch):
    path = tmp_path / "weights.npz"
    flip_a_byte(path)
    monkeypatch.setenv(weights.STORE.variable, str(path))
    done = subprocess.run([sys.executable, "-m", "sheepsearch_cli", "best", "midgame"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{path}: this is not a file of weights, or it is damaged" in done.stderr


@pytest.mark.parametrize("kind", [Sample, Lesson])
def test_samples_from_a_file_have_the_types_that_the_kernels_were_compiled_for(kind, tmp_path):
    kept = Dataset(np.zeros(1, Board), np.zeros(2, kind))
    save_arrays(kept._asdict(), tmp_path / "samples.npz")
    read = realigned(**read_arrays(tmp_path / "samples.npz"))
    assert list(map(numba.typeof, read)) == list(map(numba.typeof, kept))
