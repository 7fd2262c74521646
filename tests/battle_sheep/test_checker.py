"""The checker's own rules and lemmas."""

import itertools
import random

import numpy as np
import pytest

import sheepsearch
from sheepsearch.engine.run import Limits, Run
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver import planning
from sheepsearch.games.battle_sheep.solver.jobs import Solver, name_of
from sheepsearch.position import game_of
from sheepsearch.verifying.rules import Table
from sheepsearch_kernels.checker.positions import DEFENDER, PROVER

from . import lemmas, sketches
from .twin import Twin

SMALL = sketches.Kind(hexes=range(7, 14), free=range(4, 8), heights=(1, 1, 2, 2, 3, 3, 4, 5), moves_left=range(4, 6))


def assert_all_hold(counts):
    assert dict(zip(lemmas.NAMES, counts[:, lemmas.BROKEN], strict=True)) == dict.fromkeys(lemmas.NAMES, 0)
    assert counts[:, lemmas.USED].min() > 100


def test_the_small_boards_are_all_there():
    sizes = [len(table.hexes) for table in lemmas.boards(6)]
    assert [sizes.count(hexes) for hexes in range(2, 7)] == [1, 3, 7, 22, 82]  # the free polyhexes


def test_each_lemma_holds_on_every_board_of_five_hexes():
    assert_all_hold(lemmas.check_every_board(5))


def test_each_lemma_holds_on_larger_boards():
    counts = lemmas.new_counts()
    for sketch in itertools.islice(sketches.sketches(SMALL, 1), 200):
        stacks = {(row, column): sheep * (1 - 2 * owner) for column, row, owner, sheep in sketch.hexes.tolist()}
        layout = [stacks[cell] for cell in sorted(stacks)]
        lemmas.check_layouts(lemmas.table_of(stacks).pasture(), np.array([layout], np.int64), counts)
    assert_all_hold(counts)


def test_the_checkers_game_has_the_real_games_score():
    for sketch in itertools.islice(sketches.sketches(SMALL, 2), 400):
        board, state = sketch.set_up()
        table = Table.read(name_of(BattleSheep(board, state)))
        position = table.position(table.turn, 0)
        held = [int(position["sides"][who]["held"]).bit_count() for who in (PROVER, DEFENDER)]
        assert position["need"] == held[DEFENDER] - held[PROVER]
        assert lemmas.score_of(table.pasture(), position) == sketches.plain_score(board, state, 10**7)


@pytest.mark.parametrize("seed", range(12))
def test_the_checkers_moves_are_the_twins_in_a_whole_game(seed):
    generator = random.Random(seed)
    position = sheepsearch.parse(f"battle-sheep tiles={2 + seed % 7} sheep={4 + seed}")
    table = Table.read(str(position))
    while position.turn:
        table = table if table.moves() else table.passed()
        assert table == Table.read(str(position))
        assert list(table.moves()) == sorted(Twin.read(str(position)).options()[1])
        move = generator.choice(list(table.moves()))
        position, table = position.play(move), table.moves()[move]
    assert not table.moves() and not table.passed().moves()


def test_only_images_of_a_table_share_its_least_image():
    cells = sketches.random_cells(np.random.default_rng(0), 12)
    images = [lemmas.table_of(map(tuple, (cells @ each).tolist())).least_image() for each in sketches.ORIENTATIONS]
    assert len({table.key() for table in images}) == 1
    assert lemmas.table_of(map(tuple, cells[1:].tolist())).least_image().key() != images[0].key()


@pytest.mark.parametrize("start", ["tiles=5", "board=../-.-. tiles=3", f"board=.{'-' * 95}./. tiles=3"])
def test_the_solver_keeps_one_tile_for_each_of_the_checkers_images(start):
    generator, game = random.Random(0), game_of(sheepsearch.parse(f"battle-sheep {start}"))
    while game.tiles_left:
        images = {move: table.least_image() for move, table in Table.read(name_of(game)).moves().items()}
        assert images == {move: Table.read(name_of(game.image_after(code))) for move, code in game.moves.items()}
        plan = planning.make_plan(Solver(Run(Limits()), 0), game, planning.WIN)
        assert sorted(images[move].key() for move in plan) == sorted({table.key() for table in images.values()})
        game = game.image_after(generator.choice(game.turn.codes))
