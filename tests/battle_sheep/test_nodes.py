"""The solver's nodes, its table and its census, beside plain sets and dictionaries."""

import random

import numpy as np
import pytest

import sheepsearch
from sheepsearch.engine.run import MAX_COUNT, Limits, Run
from sheepsearch.games.battle_sheep.solver.jobs import Solver
from sheepsearch.games.battle_sheep.solver.table import BUCKET_BYTES, Table
from sheepsearch.position import game_of
from sheepsearch_kernels.battle_sheep.rules.moves import decode
from sheepsearch_kernels.battle_sheep.solver import census, node, policy, transposition
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.lowlevel.memory import address
from tests.conftest import suite

STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


@jit.kernel
def start(board, state, found):
    node.start_from(board, state, found)


@jit.kernel
def follow(board, before, after, move, is_pooled):
    node.follow(board, before, after, move, is_pooled)


@jit.kernel
def list_moves(board, found, moves, scores):
    return policy.list_moves(board, found, address(moves), address(scores))


def around(cells):
    return {(column + right, row + down) for column, row in cells for right, down in STEPS}


def joined_sets(cells):
    cells, found = set(cells), []
    while cells:
        part = {cells.pop()}
        while more := around(part) & cells:
            part |= more
            cells -= more
        found.append(frozenset(part))
    return found


def landing(cell, step, free):
    while (cell[0] + step[0], cell[1] + step[1]) in free:
        cell = cell[0] + step[0], cell[1] + step[1]
    return cell


@pytest.mark.parametrize("pools_from", [0, 3, 99])
@pytest.mark.parametrize("case", suite("battle-sheep-openings")[:4])
def test_a_node_keeps_its_groups_regions_and_flocks_up_to_date(case, pools_from):
    game, generator = game_of(sheepsearch.parse(case["position"])), random.Random(pools_from)
    found, moves, scores = records.new(node.Node), np.zeros(200, np.uint32), np.zeros(200, np.float32)
    start(game.rules, game.state, found)

    def cells_in(bits):
        return frozenset(cell for index, cell in enumerate(game.cells) if (int(bits) >> index) & 1)

    free = set(cells_in(game.state["free"]))
    held = [set(cells_in(own)) for own in game.state["own"][:2]]
    groups = [{frozenset(hexes): 15} for hexes in held]  # the mover's first
    for ply in range(64):
        groups = [{cells & around(free): spare for cells, spare in own.items() if spare} for own in groups]
        groups = [{cells: spare for cells, spare in own.items() if cells} for own in groups]
        regions = {each for each in joined_sets(free) if any(around(each) & cells for own in groups for cells in own)}
        assert {cells_in(hexes) for hexes in found["regions"]["hexes"][: found["count"]]} == regions
        for holding, access, own, hexes in zip(found["holdings"], found["access"], groups, held, strict=True):
            slots = zip(holding["groups"], int(holding["spares"]).to_bytes(8, "little"), access["rooms"], strict=True)
            rooms = {cells: frozenset().union(*(each for each in regions if around(cells) & each)) for cells in own}
            expected = {(cells, spare, rooms[cells]) for cells, spare in own.items()}
            assert {(cells_in(bits), spare, cells_in(room)) for bits, spare, room in slots if bits} == expected
            assert len(cells_in(holding["flock"])) == max(map(len, joined_sets(hexes)))

        is_favoured = found["favoured"] == node.MOVER
        listed = {}
        for code in moves[: list_moves(game.rules, found, moves, scores)].tolist():
            origin, destination, sheep = decode(code)
            group = next(cells for cells in groups[0] if game.cells[origin] in cells)
            listed[group, game.cells[destination], sheep] = code
        assert set(listed) == {
            (cells, landing(cell, step, free), sheep + 1)
            for cells, spare in groups[0].items()
            for cell in cells
            for step in STEPS
            for sheep in range(1 if is_favoured else spare)
            if landing(cell, step, free) != cell
        }

        is_pooled, move = bool(is_favoured or ply == pools_from), node.WAIT
        if listed:
            (group, end, sheep), move = generator.choice(sorted(listed.items(), key=lambda item: item[1]))
            spare = groups[0].pop(group)
            groups[0] |= (
                {group | {end}: spare - 1} if is_pooled else {group: spare - sheep, frozenset([end]): sheep - 1}
            )
            free.remove(end)
            held[0].add(end)
        before, found = found, records.new(node.Node)
        follow(game.rules, before, found, move, is_pooled)
        groups.reverse()
        held.reverse()
    assert found["count"] == 0


@jit.kernel
def store_and_find(entries, keys, bounds, stores):
    for index in range(len(keys)):
        key = keys[index, 0], keys[index, 1]
        bucket = transposition.bucket_for(address(entries), len(entries) // transposition.BUCKET_WORDS, key)
        if stores:
            transposition.store(bucket, key, index, index, 0, 1)
        bounds[index] = transposition.narrow(bucket, key, -1, transposition.UNBOUNDED, 0)[0]


@pytest.mark.parametrize("buckets", [(4096, 16_384), (4096, 9999), (5001, 70_001)])
def test_a_table_keeps_its_entries_when_it_grows(buckets):
    keys = np.random.default_rng(0).integers(2**64, size=(1000, 2), dtype=np.uint64)
    bounds = np.zeros(len(keys), np.int64)
    small = Table(buckets[0] * BUCKET_BYTES)
    store_and_find(small.entries, keys, bounds, True)
    large = small.grown(buckets[1] * BUCKET_BYTES)
    store_and_find(large.entries, keys, bounds, False)
    assert bounds.tolist() == list(range(len(keys)))
    keys[:, 1] ^= np.uint64(1)
    store_and_find(large.entries, keys, bounds, False)
    assert set(bounds.tolist()) == {-1}


def test_a_census_counts_each_node_once_and_changes_nothing():
    game = game_of(sheepsearch.parse(suite("battle-sheep-hard")[0]["position"]))
    counted, solvers = np.zeros(1, census.Census), [Solver(Run(Limits(threads=1)), 0) for _ in range(2)]
    solvers[0].take_census(counted.ctypes.data)
    with_census, without = (solver.attempt(game, 1, MAX_COUNT) for solver in solvers)
    assert with_census[:3] == without[:3]
    assert counted["nodes"].sum() == without.nodes
    assert counted["nodes"].min() >= 0
    assert counted["nodes"].sum(axis=(0, 1, 2)).all()
    assert 0 < counted["wasted"][0] < without.nodes
