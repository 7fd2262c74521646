"""Adding a game: one more folder among the games gets perft, both searchers and `solve`, with nothing else edited."""

import functools
import json
import random
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import pytest

import sheepsearch
from sheepsearch import games, registry


@pytest.fixture(autouse=True)
def pebbles_among_the_games(monkeypatch):
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(Path(__file__).parent)])
    monkeypatch.setattr(registry, "NAMES", (*registry.NAMES, "pebbles"))


class Twin(NamedTuple):
    """The rules again, for brute force."""

    players: int
    die: bool
    pile: int
    kept: tuple[int, ...]  # by side
    turn: int
    rolling: bool = False

    def position(self):
        return sheepsearch.parse(
            f"pebbles players={self.players} teams={int(len(self.kept) < self.players)} die={int(self.die)} "
            f"pile={self.pile} kept={','.join(map(str, self.kept))} turn={'ABCD'[self.turn]}"
        )

    @property
    def side(self):
        return self.turn % len(self.kept)

    def draw(self, count, keep, again=False):
        count = min(count, self.pile)
        kept = tuple(old + count * (keep and side == self.side) for side, old in enumerate(self.kept))
        return Twin(self.players, self.die, self.pile - count, kept, (self.turn + (not again)) % self.players)

    def children(self):
        if not self.pile:
            return {}
        if self.rolling:
            return {"die:1": self.draw(1, True, again=True), "die:2": self.draw(2, True), "die:3": self.draw(3, False)}
        roll = {"roll": self._replace(rolling=True)} if self.die else {}
        return {"take": self.draw(1, True), "spill": self.draw(2, False), **roll}


@functools.cache
def leaves(twin, depth):
    return sum(leaves(child, depth - 1) for child in twin.children().values()) if depth else 1


@functools.cache
def value(twin, side):
    """The share of the win that this side can force against all the others."""
    if not twin.pile:
        return Fraction(0 < twin.kept[side] == max(twin.kept), twin.kept.count(max(twin.kept)))
    values = [value(child, side) for child in twin.children().values()]
    if twin.rolling:
        return (values[0] + 2 * values[1] + values[2]) / 4
    return max(values) if twin.side == side else min(values)


def move_values(twin):
    return {move: float(value(child, twin.side)) for move, child in twin.children().items()}


def samples(count, most_pile, tables=((2, 2), (3, 3), (4, 4), (4, 2))):
    rng = random.Random(count)
    for _ in range(count):
        players, sides = rng.choice(tables)
        kept = tuple(rng.choice([0, 0, 1, 2, 3]) for _ in range(sides))
        yield Twin(players, rng.random() < 0.7, rng.randint(1, most_pile), kept, rng.randrange(players))


def test_perft():
    for twin in samples(30, 14):
        for depth, bulk, threads in [(1, True, 1), (2, False, 1), (7, True, 2), (6, False, 1)]:
            assert sheepsearch.perft(twin.position(), depth, bulk=bulk, threads=threads).nodes == leaves(twin, depth)


@pytest.mark.parametrize("threads", [1, 2])
def test_solve_is_exact(threads):
    for twin in samples(150, 16):
        expected = move_values(twin)
        found = sheepsearch.solve(twin.position(), threads=threads, memory=1, time=60)
        assert found.win_chance == pytest.approx(max(expected.values()), abs=1e-9), twin
        assert expected[found.move] == max(expected.values()), twin
        assert found.result == {0: "loss", 1: "win"}.get(max(expected.values()), "draw"), twin
        every = sheepsearch.solve(twin.position(), all_moves=True, threads=threads, memory=1, time=60)
        assert {each.move: each.win_chance for each in every.candidates} == pytest.approx(expected, abs=1e-9), twin


def test_solve_gives_unknown_at_a_limit():
    found = sheepsearch.solve(sheepsearch.parse("pebbles pile=60"), nodes=500, threads=1)
    assert (found.result, found.move) == ("unknown", None)


@pytest.mark.parametrize("searcher", ["alphabeta", "mcts"])
def test_what_a_searcher_calls_proven_is_true(searcher):
    proven = 0
    for number, twin in enumerate(samples(400, 14)):
        expected = move_values(twin)
        nodes, top = [30, 300, 3000][number % 3], 1 + number % 2
        found = sheepsearch.best(twin.position(), searcher=searcher, nodes=nodes, top=top, threads=1)
        twin.position().play(*found.line)
        if found.proven:
            proven += 1
            assert found.win_chance == pytest.approx(max(expected.values()), abs=1e-9), twin
            assert expected[found.move] == max(expected.values()), twin
        elif found.win_chance in (0, 1):
            assert expected[found.move] == found.win_chance, twin
    assert 40 < proven < 400


@pytest.mark.parametrize("searcher", ["alphabeta", "mcts"])
def test_searchers_find_the_best_move(searcher):
    for twin in samples(60, 8, tables=((2, 2), (4, 2))):
        twin = twin._replace(kept=tuple(kept + 1 for kept in twin.kept))  # somebody wins, so the game is zero-sum
        expected = move_values(twin)
        found = sheepsearch.best(twin.position(), searcher=searcher, nodes=30_000, threads=1)
        assert expected[found.move] >= max(expected.values()) - 0.02, twin
        assert found.win_chance == pytest.approx(max(expected.values()), abs=0.05), twin


def test_commands_take_it(cli):
    moves = json.loads(cli("moves", "pebbles pile=5", "roll", "--json").stdout)
    assert dict(zip(moves["moves"], moves["probabilities"], strict=True)) == {
        "die:1": 0.25,
        "die:2": 0.5,
        "die:3": 0.25,
    }
    solved = json.loads(cli("solve", "pebbles pile=9", "--json").stdout)
    assert solved["win_chance"] == pytest.approx(float(value(Twin(2, True, 9, (0, 0), 0), 0)))
