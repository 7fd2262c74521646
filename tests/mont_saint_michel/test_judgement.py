"""The evaluation's kernels, each beside a plain version."""

import heapq
import random

import numpy as np
import pytest

import sheepsearch
from sheepsearch.games.mont_saint_michel.notation import NAMED, NUMBERS
from sheepsearch.position import game_of
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.mont_saint_michel.evaluation import chart as tolls
from sheepsearch_kernels.mont_saint_michel.evaluation.chart import Chart, draw_chart
from sheepsearch_kernels.mont_saint_michel.evaluation.rolls import Journeys, roll_twice
from sheepsearch_kernels.mont_saint_michel.rules.secrets import chance_to_hold

from .twin import BACK, CELLS, GATES, NEXT, SHEEP, Twin, paths

GOALS = [*GATES, *SHEEP]
TO_THE_SHEEP = "b1:ew,c1:ew,d1:ew"


@jit.kernel
def _survey(rules, state, chart, journeys):
    draw_chart(rules, state, chart)
    roll_twice(rules, state, chart, np.int64(state.pawns[0]), journeys)
    return chance_to_hold(state, np.int64(1), np.int64(0))


def survey(position):
    game, chart, journeys = game_of(position), records.new(Chart), records.new(Journeys)
    return chart, journeys, _survey(game.rules, game.state, chart, journeys)


def midgame(seed):
    luck = random.Random(seed)
    position = sheepsearch.parse("mont-saint-michel", "tiles.M = 12" if seed % 2 else None)
    while len(position.history) < 30 + 6 * seed or position.contents().phase != "act":
        moves = [move for move in position.moves() if "e5" not in move]
        position = position.play("roll" if "roll" in moves and luck.random() < 0.4 else luck.choice(moves))
    return position


def plain_costs(tiles, source):
    """Dijkstra's search."""
    board = paths(tiles)

    def ways(cell):
        sides = board.get(cell, "nesw")
        return [other for side, other in NEXT[cell].items() if side in sides and BACK[side] in board.get(other, "nesw")]

    def toll(cell):
        pointing = sum(other in board for other in ways(cell))
        if cell in board:
            return tolls.TILE_TOLL
        if pointing == 4:
            return tolls.CROSSING_TOLL
        return tolls.AWKWARD_TOLL if pointing == 3 or len(ways(cell)) < 3 else tolls.EMPTY_TOLL

    menhirs = [cell for cell, shape in tiles.items() if shape == "m"]
    costs, waiting = {}, [(toll(source), source)]
    while waiting:
        cost, cell = heapq.heappop(waiting)
        if cell not in costs and cell != "e5":
            costs[cell] = cost
            for other in ways(cell):
                heapq.heappush(waiting, (cost + toll(other), other))
            for other in menhirs if cell in menhirs else ():
                heapq.heappush(waiting, (cost + tolls.JUMP_TOLL + tolls.TILE_TOLL, other))
    return costs


@pytest.mark.parametrize("seed", range(20))
def test_the_chart_holds_the_cheapest_routes(seed):
    position = midgame(seed)
    twin = Twin(str(position))
    charted = survey(position)[0]["costs"].reshape(len(CELLS), -1)
    for lane, source in enumerate([*GOALS, *twin.pawns]):
        found = {cell: int(charted[NUMBERS[NAMED[cell]], lane]) for cell in CELLS}
        assert {cell: cost for cell, cost in found.items() if cost != tolls.MOST} == plain_costs(twin.tiles, source)


def test_the_chance_of_a_hit_is_that_of_the_legal_walks():
    hits = 0
    for seed in range(20):
        position = midgame(seed)
        cell = random.Random(seed).choice(list(Twin(str(position)).tiles))
        if f"pawns={cell},i9" not in str(position):
            position = position.play(f"set pawns={cell},i9")
        twin = Twin(str(position))
        expected = np.zeros(len(GOALS))
        for twin.pips in (1, 2, 3, 4):
            ends = {walk.partition("-")[2] for walk in twin.walks(twin.pawns[0])}
            expected += np.isin([*(f"e5:{side}" for side in "nesw"), *SHEEP], list(ends)) / 4
        assert survey(position)[0]["rolls"][NUMBERS[NAMED[twin.pawns[0]]]]["hits"] == pytest.approx(expected)
        hits += expected.sum()
    assert hits > 1


def test_the_chance_that_a_hidden_hand_holds_a_kind():
    view = sheepsearch.parse("mont-saint-michel hands=IILLT,??")
    assert survey(view)[2] == pytest.approx(1 - (48 / 66) * (47 / 65))


def turns(tiles, pawn, goal="e1"):
    position = sheepsearch.parse(f"mont-saint-michel blocking=allowed tiles={tiles} pawns={pawn},i9 hands=I,?")
    return survey(position)[1]["turns"][GOALS.index(goal)]


def test_gaps_dead_ends_and_menhirs_change_the_turns_to_a_goal():
    assert turns("b1:ew", "a1") > turns("b1:ew,d1:ew", "a1") > turns(TO_THE_SHEEP, "a1")
    assert turns(f"{TO_THE_SHEEP},f1:ew", "d1") < turns(TO_THE_SHEEP, "d1")  # a second face hits, on the way back
    assert turns("b1:sw,b2:m,e4:m", "b1", "e4") < turns("b1:sw,b2:m,e4:nesw", "b1", "e4")


def test_threads_may_run_out_of_nodes_at_any_point():
    position = sheepsearch.parse("mont-saint-michel tiles=b1:ew,c1:ew phase=walk pips=2 hands=IILLT,?????")
    for nodes in range(20, 600, 20):
        assert sheepsearch.best(position, nodes=nodes, threads=2).move in position.moves()
