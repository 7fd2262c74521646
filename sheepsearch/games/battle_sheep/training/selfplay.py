"""Games against itself on fresh random boards, as samples for the value and for the playing policy."""

import numpy as np

from sheepsearch_kernels import jit
from sheepsearch_kernels.battle_sheep.learning import samples
from sheepsearch_kernels.battle_sheep.regions import SIDE
from sheepsearch_kernels.battle_sheep.solver import root
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS, JOB
from sheepsearch_kernels.battle_sheep.solver.table import BUCKET_WORDS, UNBOUNDED
from sheepsearch_kernels.game import OVER
from sheepsearch_kernels.jit import Array
from sheepsearch_kernels.search import mcts
from sheepsearch_kernels.search.meter import METER

from ....position import game_of, parse
from ..game import BattleSheep
from .model import Sample

_SOLVED_FROM = 11  # moves left, with two players
_SOLVER_NODES = 4000
_RANDOM_MOVES = 0.05
_RANDOM_PLACEMENTS = 0.15
_TRUST_IN_LATER = 0.7  # the lambda of TD(lambda)
_EXPLORATION, _CAUTION = 1.0, 0.05
_TABLE_WORDS = 1 << 15


class SelfPlay:
    def __init__(self, network: Array, simulations: int, seed: int) -> None:
        self.values: list[Sample] = []
        self.plays: list[Sample] = []
        self._network, self._simulations = network, simulations
        self._generator = np.random.default_rng(seed)
        self._nodes, self._edges = np.zeros(2 * simulations, mcts.NODE), np.zeros(64 * simulations, mcts.EDGE)
        self._space, self._side, self._stream = jit.new(mcts.SPACE), jit.new(SIDE), np.zeros(2048, np.uint16)
        self._table = np.zeros(_TABLE_WORDS, np.uint64)

    def play(self, players: int) -> list[BattleSheep]:
        """Play one game and keep its samples. Returns its positions."""
        game, history = self._fresh_board(players), []
        self._table[:] = 0
        while game.turn.mover != OVER:
            solved = self._solve(game)
            shares, chances = solved or self._search(game)
            if game.phase == "slides" and len(chances) > 1:
                length = samples.describe_play(game.rules, game.state, self._side, self._stream)
                self.plays.append((self._stream[:length].copy(), chances))
            at_random = self._generator.random() < (_RANDOM_MOVES if game.phase == "slides" else _RANDOM_PLACEMENTS)
            history.append((game, shares, bool(solved) or at_random))
            odds = np.ones(len(chances)) if at_random else chances**3 + 1e-12
            game = game.after(game.turn.codes[np.searchsorted(odds.cumsum(), self._generator.random() * odds.sum())])

        hexes = [game.hexes_of(player) for player in range(players)]
        target = (
            np.array([game.turn.winners >> player & 1 for player in range(players)]) / game.turn.winners.bit_count()
        )
        for earlier, shares, stands_alone in reversed(history):
            target = shares if stands_alone else shares + _TRUST_IN_LATER * (target - shares)
            length = samples.describe_value(earlier.rules, earlier.state, self._stream)
            self.values.append((self._stream[:length].copy(), np.append(target, hexes)))
        return [*(earlier for earlier, _, _ in history), game]

    def _fresh_board(self, players: int) -> BattleSheep:
        """Random tiles. Most boards are drawn towards their middle, as people's often are."""
        game, tries = game_of(parse(f"battle-sheep players={players}")), self._generator.choice([1, 2, 3, 6])
        assert isinstance(game, BattleSheep)
        while game.tiles_left:
            codes = game.turn.codes
            options = [game.after(codes[pick]) for pick in self._generator.integers(len(codes), size=tries)]
            game = min(options, key=_spread)
        game.rules["network"] = self._network.ctypes.data
        return game

    def _search(self, game: BattleSheep) -> tuple[Array, Array]:
        """Each player's share of the win, and the share of the visits for each legal move."""
        tree, meter, mover = jit.new(mcts.TREE), jit.new(METER), game.turn.mover
        tree["exploration"], tree["caution"], tree["depth_limit"] = _EXPLORATION, _CAUTION, mcts.MAX_PATH
        meter["node_limit"], self._space["totals"] = self._simulations, 0
        mcts.grow(game.rules, game.state, tree, self._nodes, self._edges, self._space, meter)
        node = self._nodes[tree["root"]]
        edges = self._edges[node["first"] : node["first"] + node["count"]]
        wins = edges["proof"] >> mover & 1
        visits = wins if wins.any() else edges["visits"] - (edges["visits"] > 0) * (len(edges) > 1) * 0.9
        by_move = dict(zip(edges["move"].tolist(), (visits / visits.sum()).tolist(), strict=True))

        # The mover gets their best move's value, since the mean has their poor tries in it.
        best, shares = edges[visits.argmax()], self._space["totals"][: game.players] + 1e-6
        own = float(wins.any()) if tree["proof"] else best["total"] / best["visits"]
        shares *= (1 - own) / (shares.sum() - shares[mover])
        shares[mover] = own
        self._nodes.view(np.uint8)[:] = 0
        self._edges[: tree["edges_used"] + 1].view(np.uint8)[:] = 0
        return shares, np.array([by_move[code] for code in game.turn.codes])

    def _solve(self, game: BattleSheep) -> tuple[Array, Array] | None:
        """The exact shares and the move with the best score, if the end is near."""
        if game.players > 2 or game.phase != "slides" or game.moves_left > _SOLVED_FROM:
            return None
        job, meter = jit.new(JOB), jit.new(METER)
        job["prunings"], job["buckets"], meter["node_limit"] = ALL_PRUNINGS, _TABLE_WORDS // BUCKET_WORDS, _SOLVER_NODES
        job["hero"] = game.turn.mover
        lower, upper, target, move = -UNBOUNDED, UNBOUNDED, 1, 0
        while lower < upper:
            root.attempt_duel(game.rules, game.state, job, meter, self._table, target)
            score = int(job["score"])
            if not job["finished"]:
                return None
            if score >= target:
                lower, target, move = score, score + 1, job["move"]
            else:
                upper, target = score, score
        own = (1 + np.sign(lower)) / 2
        return np.array([1 - own, own] if game.turn.mover else [own, 1 - own]), (
            np.array(game.turn.codes) == move
        ) * 1.0


def _spread(game: BattleSheep) -> int:
    columns, rows = zip(*game.cells, strict=True)
    return sum(max(axis) - min(axis) for axis in (columns, rows, [sum(cell) for cell in game.cells]))
