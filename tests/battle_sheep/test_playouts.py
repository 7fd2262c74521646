"""The short cuts for `perft` and random games, against the twin."""

import functools
import random
from collections import Counter

import numpy as np
import pytest

import sheepsearch
from sheepsearch.position import game_of
from sheepsearch_kernels import contract
from sheepsearch_kernels.lowlevel import jit, records
from sheepsearch_kernels.lowlevel.bits import select_bit
from sheepsearch_kernels.lowlevel.memory import address

from .twin import Twin

SMALL_BOARDS = [
    "board=4A../..3B/..",
    "board=3A.2A./.-.4B/2B.",
    "board=3A.3C./.2B../1D.2D",
    "board=5A.../2B-../-..2C turn=B",  # players are passed over
    "board=.../... sheep=3",
    "board=16A../-.15B",
]


@jit.kernel
def play_out(rules, state, moves, generator):
    return contract.play_out(rules, state, address(moves), address(generator))


@jit.kernel
def select(bits, rank):
    return select_bit(bits, rank)


@functools.cache
def endings(twin):
    """The chance of each final set of stacks, when every move is as likely as any other."""
    moves = twin.options()[1]
    chances = Counter() if moves else Counter({twin.stacks: 1.0})
    for after in moves.values():
        chances.update({stacks: chance / len(moves) for stacks, chance in endings(after).items()})
    return chances


@functools.cache
def leaves(twin, depth):
    return sum(leaves(after, depth - 1) for after in twin.options()[1].values()) if depth else 1


@pytest.mark.parametrize("fields", SMALL_BOARDS)
def test_random_games_end_as_often_as_the_twins_in_each_way(fields):
    position, games = sheepsearch.parse(f"battle-sheep {fields}"), 4000
    game, generator, codes = game_of(position), np.ones(1, np.uint64), np.empty(contract.MAX_MOVES, np.uint32)
    seen = Counter()
    for _ in range(games):
        end = type(game)(game.rules, records.copy(game.state))
        length = play_out(end.rules, end.state, codes, generator)
        stacks = frozenset((cell, stack.player, stack.sheep) for cell, stack in end.snapshot.items() if stack)
        assert length == len(stacks) - sum(map(bool, game.snapshot.values()))
        assert end.state["tall"] == sum(1 << cell for cell, sheep in enumerate(end.state["sheep"]) if sheep > 1)
        seen[stacks] += 1
    expected = endings(Twin.read(str(position)))
    assert seen.keys() <= expected.keys()
    chi_squared = sum((seen[stacks] - games * chance) ** 2 / (games * chance) for stacks, chance in expected.items())
    assert chi_squared < len(expected) + 6 * (2 * len(expected)) ** 0.5


@pytest.mark.parametrize("fields", SMALL_BOARDS)
def test_perft_counts_to_the_end_of_the_game(fields):
    position = sheepsearch.parse(f"battle-sheep {fields}")
    for depth in range(1, 7):
        counts = {sheepsearch.perft(position, depth, bulk=bulk, threads=1).nodes for bulk in (True, False)}
        assert counts == {leaves(Twin.read(str(position)), depth)}


def test_select_bit():
    generator = random.Random(1)
    for bits in (1, 1 << 63, 2**64 - 1, *(generator.getrandbits(64) & generator.getrandbits(64) for _ in range(50))):
        places = [place for place in range(64) if (bits >> place) & 1]
        assert [select(np.uint64(bits), rank) for rank in range(len(places))] == places
