"""Live analysis: searches of growing length, each of which builds on the last."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from ..engine.analysis import Outlook
from ..engine.chances import shared_out
from ..engine.engine import Engine
from ..engine.strategy import strategy_of
from ..engine.thinking import movers_view
from ..position import Position, game_of
from ..results import Best, Candidate, Progress
from .hooks import board_hooks
from .messages import Advice, Effort, Line, Worth
from .scene import Mark, sentence
from .stored import Proof

LINES = 3
MAX_LINE = 12  # moves that are shown, and played out
_FIRST_SECONDS = 0.06
_GROWTH = 2
_MOST_MCTS_SECONDS = 10.0
_WEIGHING_SECONDS = (0.25, 1.0, 3.0)

Report = Callable[[str, Any], None]


class Analysis:
    """Of one position. If it is interrupted, it goes on later with the search that it had reached."""

    def __init__(self, position: Position, proof: Proof | None, report: Report) -> None:
        self._position, self._proof, self._report = position, proof, report
        self._seconds = _FIRST_SECONDS
        self._effort = Effort(0, 0.0)

    def run(self, engine: Engine, stop: threading.Event) -> None:
        self._report("effort", self._effort)
        while not self._effort.is_done:
            found = engine.best(self._position, top=LINES, time=self._seconds, progress=self._tick, stop=stop)
            if stop.is_set():
                return
            has_ended_early = found.seconds < self._seconds / 2  # so there is no more to find
            self._effort = self._total(found.nodes, found.seconds, has_ended_early)
            self._report("advice", advice_of(self._position, found, self._proof))
            self._report("effort", self._effort)
            self._seconds *= _GROWTH
            if found.searcher == "mcts":  # it goes on with its tree, while the others need longer to get deeper
                self._seconds = min(self._seconds, _MOST_MCTS_SECONDS)

    def _tick(self, now: Progress) -> None:
        self._report("effort", self._total(now.nodes, now.seconds))

    def _total(self, nodes: int, seconds: float, is_done: bool = False) -> Effort:
        return Effort(self._effort.nodes + nodes, self._effort.seconds + seconds, is_done)


def weigh(position: Position, moves: Sequence[str], report: Report, engine: Engine, stop: threading.Event) -> None:
    """Report the worth of each move that the user is choosing from."""
    for seconds in _WEIGHING_SECONDS:
        found = engine.best(position, only=moves, top="all", time=seconds, stop=stop)
        if stop.is_set():
            return
        report("worths", {each.move: Worth(each.win_chance, each.lead, each.proven) for each in found.candidates})
        if all(each.proven for each in found.candidates):
            return


def advice_of(position: Position, found: Best, proof: Proof | None) -> Advice:
    view = position.view(found.player)
    hooks, game = board_hooks(position.game), game_of(view)
    lines = []
    for rank, each in enumerate(found.candidates):
        reason = _reason(view, found, each) if rank else found.reason
        moves = found.line if not rank and found.line[: len(each.turn)] == each.turn else each.line
        words = describe_turn(view, each.turn)
        marks = hooks.marks(game, each.turn)
        lines.append(Line(each.win_chance, each.lead, each.proven, each.turn, moves[:MAX_LINE], words, reason, marks))
    chances = found.chances
    if proof and proof.chance is not None and not found.proven:
        lines = _held_to(proof, proof.chance, lines, view)
        shares = shared_out(game, game.turn.mover, proof.chance, list(chances.values()))
        chances = dict(zip(chances, shares, strict=True))
    is_all_exact = view.sides == 2 or lines[0].chance == 1
    exact = [
        each
        for each, chance in chances.items()
        if chance == 0 or (lines[0].proven and (is_all_exact or each == found.player))
    ]
    return Advice(found.player, chances, exact, lines, *hooks.overlay(view, found))


def _held_to(proof: Proof, chance: float, lines: list[Line], view: Position) -> list[Line]:
    """The proof's move comes first, and no other is better."""
    turn = proof.line[:1]
    first = Line(chance, proof.lead, True, turn, proof.line, describe_turn(view, turn), None, marks_of_turn(view, turn))
    others = []
    for line in lines:
        if list(line.turn) == turn:
            first.reason, first.lead = line.reason, line.lead if proof.lead is None else proof.lead
        elif line.turn[0] != turn[0]:
            lead = line.lead if line.lead is None or proof.lead is None else min(line.lead, proof.lead)
            others.append(replace(line, chance=min(line.chance, chance), lead=lead, proven=line.proven or chance == 0))
    return [first, *others][:LINES]


def marks_of_turn(position: Position, turn: Sequence[str]) -> list[Mark]:
    return board_hooks(position.game).marks(game_of(position), turn)


def describe_turn(position: Position, turn: Sequence[str]) -> str:
    clauses = []
    for move in turn:
        clauses.append(position.describe(move))
        position = position.play(move)
    return sentence("; ".join(clauses))


def _reason(view: Position, found: Best, candidate: Candidate) -> str | None:
    """An answer has the reason for its first move only."""
    game = movers_view(game_of(view))
    chances = shared_out(game, game.turn.mover, candidate.win_chance, list(found.chances.values()))
    leads = None if candidate.lead is None else [candidate.lead] * game.players  # only the mover's is read
    outlook = Outlook(chances, candidate.proven, candidate.line, leads=leads)
    return strategy_of(game).reason(game, outlook, 0, with_reply=False)
