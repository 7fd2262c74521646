"""Battle Sheep, slowly and obviously. It shares no code with the product."""

import functools
import re
from dataclasses import dataclass, replace

STEPS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
SHAPES = [[(0, 0), (1, 0), (0, 1), (1, 1)], [(1, 0), (0, 1), (1, 1), (0, 2)], [(1, 0), (2, 0), (0, 1), (1, 1)]]


def name(cell):
    first, last = divmod(cell[0], 26)
    return f"{chr(96 + first) if first else ''}{chr(97 + last)}{cell[1] + 1}"


def around(cell):
    return [(cell[0] + dq, cell[1] + dr) for dq, dr in STEPS]


def joined(start, allowed):
    found, edge = {start}, [start]
    while edge:
        fresh = [cell for cell in around(edge.pop()) if allowed(cell) and cell not in found]
        found.update(fresh)
        edge += fresh
    return found


@functools.cache
def border(hexes):
    width, height = (max(cell[axis] for cell in hexes) + 1 for axis in (0, 1))
    outside = joined((-1, -1), lambda cell: cell not in hexes and -1 <= cell[0] <= width and -1 <= cell[1] <= height)
    return {cell for cell in hexes if outside.intersection(around(cell))}


@dataclass(frozen=True)
class Twin:
    hexes: frozenset
    stacks: frozenset  # of (cell, player, sheep)
    players: int
    sheep: int
    tiles: int
    due: int  # whose turn it is, if they can move

    @classmethod
    def read(cls, line):
        """A line as the product writes it."""
        fields = dict(word.split("=") for word in line.split()[1:])
        hexes, stacks = set(), set()
        for r, row in enumerate(fields.get("board", "").split("/")):
            for q, token in enumerate(re.findall(r"\d+[A-D]|.", row)):
                if token != "-":
                    hexes.add((q, r))
                if token not in ".-":
                    stacks.add(((q, r), "ABCD".index(token[-1]), int(token[:-1])))
        players = int(fields.get("players", max([2] + [player + 1 for _, player, _ in stacks])))
        numbers = int(fields.get("sheep", 16)), int(fields.get("tiles", 0)), "ABCD".index(fields.get("turn", "A"))
        return cls(frozenset(hexes), frozenset(stacks), players, *numbers)

    def options(self):
        """The mover and a dict from each move to the position after it; None and nothing when the game is over."""
        for player in [(self.due + offset) % self.players for offset in range(self.players)]:
            after = replace(self, due=(player + 1) % self.players)
            if moves := dict(after._tiles() if self.tiles else after._sheep_moves(player)):
                return player, moves
        return None, {}

    def _tiles(self):
        corners = {(q - dq, r - dr) for q, r in self.hexes for dq in range(-2, 4) for dr in range(-2, 4)} or {(3, 3)}
        for left, top in corners:
            for shape in SHAPES:
                tile = [(left + q, top + r) for q, r in shape]
                touches = any(self.hexes.intersection(around(cell)) for cell in tile)
                if self.hexes.isdisjoint(tile) and (touches or not self.hexes):
                    hexes = self.hexes.union(tile)
                    dq, dr = ((3 if self.tiles > 1 else 0) - min(cell[axis] for cell in hexes) for axis in (0, 1))
                    moved = frozenset((q + dq, r + dr) for q, r in hexes)
                    yield "+".join(map(name, tile)), replace(self, hexes=moved, tiles=self.tiles - 1)

    def _sheep_moves(self, player):
        free = self.hexes - {cell for cell, _, _ in self.stacks}
        if free and not self.held(player):
            for cell in border(self.hexes) & free:
                yield f"@{name(cell)}", replace(self, stacks=self.stacks | {(cell, player, self.sheep)})
        for cell, owner, sheep in self.stacks:
            for dq, dr in STEPS if owner == player else []:
                end = cell
                while (end[0] + dq, end[1] + dr) in free:
                    end = (end[0] + dq, end[1] + dr)
                for moved in range(1, sheep if end != cell else 0):
                    stacks = self.stacks - {(cell, player, sheep)} | {
                        (cell, player, sheep - moved),
                        (end, player, moved),
                    }
                    yield f"{name(cell)}-{name(end)}:{moved}", replace(self, stacks=stacks)

    def held(self, player):
        return {cell for cell, owner, _ in self.stacks if owner == player}

    def score(self, player):
        held = self.held(player)
        return len(held), max((len(joined(cell, held.__contains__)) for cell in held), default=0)

    def winners(self):
        scores = [self.score(player) for player in range(self.players)]
        return tuple("ABCD"[player] for player, score in enumerate(scores) if score == max(scores))


@functools.cache
def margins(twin, player):
    """The hexes and flock by which `player` ends ahead of the best of the others, who all play against them."""
    mover, moves = twin.options()
    if mover is None:
        own, rival = twin.score(player), max(twin.score(other) for other in range(twin.players) if other != player)
        return own[0] - rival[0], own[1] - rival[1]
    return (max if mover == player else min)(margins(after, player) for after in moves.values())


def result(twin, player):
    value = margins(twin, player)
    return "win" if value > (0, 0) else "loss" if value < (0, 0) else "draw"
