"""From Battle Sheep's fields to kernel records, with every check on the way."""

import numpy as np

from sheepsearch.text.cells import PLAYERS, cell_name
from sheepsearch.text.fields import Fields
from sheepsearch_kernels.battle_sheep.rules import board, moves, tiles
from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record

from .notation import Snapshot, shifted
from .weights import STORE

TILES_EACH = 4
MAX_SIDE = 200
_TILE_REACH = 3  # the most columns or rows that a tile adds
MAX_SIDE_AFTER_TILES = MAX_SIDE + _TILE_REACH * (board.MAX_HEXES // tiles.TILE_HEXES)  # it fits the kernels' grid


def build(fields: Fields, pasture: Snapshot) -> tuple[Record, Record]:
    """The rules and the state. On a finished board without `turn`, the turn is A's."""
    highest = max((stack.player + 1 for stack in pasture.values() if stack), default=0)
    players = fields.integer("players", max(highest, 2), 2, MAX_PLAYERS)
    sheep = fields.integer("sheep", moves.MAX_SHEEP, 2, moves.MAX_SHEEP)
    left = fields.integer("tiles", 0 if pasture else TILES_EACH * players, 0, board.MAX_HEXES // tiles.TILE_HEXES)
    if highest > players:
        raise fields.impossible("players", f"the board has sheep of {PLAYERS[highest - 1]}")
    if left and highest:
        raise fields.impossible("tiles", "no stack can be on the board while tiles remain")
    if (size := len(pasture) + tiles.TILE_HEXES * left) > board.MAX_HEXES:
        raise fields.error("tiles" if left else "board", f"that makes {size} hexes, and the limit is {board.MAX_HEXES}")
    _check_stacks(fields, pasture, sheep)
    if left:
        pasture = shifted(pasture, tiles.INSET)
    if any(not 0 <= coordinate < _longest_side(len(pasture)) for cell in pasture for coordinate in cell):
        raise fields.error("board", f"it must lie within {_longest_side(len(pasture))} columns and rows from a1")

    turn = fields.player("turn", -left % players, players)
    rules = records.new(board.Board)
    rules["players"], rules["sheep"], rules["weights"] = players, sheep, STORE.in_use().ctypes.data
    plain_rules = records.copy(rules)  # the same for every position with tiles to lay, so that they can share a tree
    for index, (column, row) in enumerate(pasture):
        rules["column"][index], rules["row"][index] = column, row
    if left:
        state = records.new(tiles.State)
        state["tiles"], state["turn"], state["count"], state["board"] = left, turn, len(pasture), rules
        return plain_rules, state
    board.survey(rules, len(pasture))
    return rules, _flocks(pasture, turn)


def _longest_side(hexes: int) -> int:
    """All hexes but one may be tiles that were laid beside a board at the limit, so play never leaves this bound."""
    return MAX_SIDE + _TILE_REACH * ((hexes - 1) // tiles.TILE_HEXES)


def _check_stacks(fields: Fields, pasture: Snapshot, sheep: int) -> None:
    totals = [0] * MAX_PLAYERS
    for cell, stack in pasture.items():
        if stack is None:
            continue
        totals[stack.player] += stack.sheep
        if stack.sheep == 0:
            raise fields.impossible("board", f"{stack} on {cell_name(cell)}: a stack has at least one sheep")
        if totals[stack.player] > sheep:
            cause = f"gives {PLAYERS[stack.player]} {totals[stack.player]} sheep, and a player has at most {sheep}"
            raise fields.impossible("board", f"{stack} on {cell_name(cell)} {cause}")


def _flocks(pasture: Snapshot, turn: int) -> Record:
    state = records.new(moves.State)
    for index, stack in enumerate(pasture.values()):
        cell = np.uint64(1 << index)
        if stack is None:
            state["free"] |= cell
            continue
        state["sheep"][index] = stack.sheep
        state["own"][stack.player] |= cell
        if stack.sheep > 1:
            state["tall"] |= cell
    state["turn"], state["count"] = turn, moves.UNCOUNTED
    return state
