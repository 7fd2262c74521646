"""A game with its variations as text. The variations are comments, so every command reads the game itself.

    battle-sheep board=... moves=c6-f6:5,g7-d7:9
    # variation 1: from 0 after 1: g7-g5:8,f6-e6:2

Each line leaves an earlier one after so many moves from the start. The game is line 0.
"""

import re

from ..errors import InputError, MalformedError
from ..position import record_lines
from .study import Study
from .tree import Node

_VARIATION = re.compile(r"^[ \t>]*# *variation ([0-9]{1,5}): *from ([0-9]{1,5}) after ([0-9]{1,5}): *(.*)", re.I | re.M)


def write_record(study: Study) -> str:
    """As the viewer saw it."""
    tree = study.tree
    lines = record_lines(study.seen_record(tree.game_end)[0])
    line_of = dict.fromkeys(tree.game_end.path(), 0)
    plies = {tree.root: 0}
    for node in tree.root.below():
        if node.parent:
            plies[node] = plies[node.parent] + len(study.seen_move(node))
    count = 0
    for first in tree.root.below():
        if first.parent and first not in line_of:
            count += 1
            nodes = first.end().path()[len(first.position.history) :]
            line_of |= dict.fromkeys(nodes, count)
            moves = ",".join(move for node in nodes for move in study.seen_move(node))
            lines.append(f"# variation {count}: from {line_of[first.parent]} after {plies[first.parent]}: {moves}")
    return "\n".join([*lines, ""])


def add_variations(study: Study, text: str) -> None:
    """To a study that holds the text's game."""
    ends: dict[int, Node] = {0: study.tree.game_end}
    for number, earlier, ply, moves in _VARIATION.findall(text):
        try:
            path = ends[int(earlier)].path() if int(earlier) in ends else []
            if int(ply) >= len(path):
                raise MalformedError(f"there is no line {earlier} of {ply} moves above it")
            node = path[int(ply)]
            for move in moves.replace(",", " ").split():
                node = study.tree.add(node, move)
        except InputError as error:
            raise type(error)(f"variation {number}: {error}") from None
        ends[int(number)] = node
