"""Mont Saint-Michel's rules and text."""

from collections.abc import Callable, Sequence
from typing import Self

from sheepsearch.caching import Memo, cached_property
from sheepsearch.errors import IllegalError
from sheepsearch.game import Game
from sheepsearch.pictures.style import Style
from sheepsearch.text.cells import PLAYERS
from sheepsearch.text.fields import Fields
from sheepsearch.text.lines import Line
from sheepsearch.text.rulebook import Table
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.mont_saint_michel import hooks  # noqa: F401
from sheepsearch_kernels.mont_saint_michel.rules import state as codes
from sheepsearch_kernels.mont_saint_michel.rules.state import Rules, State
from sheepsearch_kernels.mont_saint_michel.views import write_view

from . import draw_text, explanations, notation
from .contents import MontSaintMichelContents, contents_of
from .notation import MONT, UNSEEN
from .setup import build
from .snapshot import PHASES, Snapshot, from_state
from .trail import Trail

_HEADING = ("players", "variant", "phase", "turn", "turns", "pips", "sheep", "skips", "winners", "blocking")
_NAMES = Memo(notation.move_name)
_OF_ONE_PHASE = ("pips", "sheep", "winners")


class MontSaintMichel(Game):
    name = "mont-saint-michel"
    field_names = (*_HEADING, "tiles", "pawns", "hands", "green", "seen", "failed")
    phases = ("act", "walk", "wave")
    has_luck = True
    move_examples = "b1:ew, roll, die:3, a1-c2, e3-e5:n or wave:c4-d6:ne"
    has_secrets = True
    passing = "misses a turn"

    def __init__(self, rules: Rules, state: State, trail: Trail | None = None) -> None:
        super().__init__(rules, state)
        self.trail = trail or Trail(state)

    @classmethod
    def read(cls, fields: Fields, diagram: list[Line], rules: Table) -> Self:
        return cls(*build(fields, diagram, rules))

    @cached_property
    def snapshot(self) -> Snapshot:
        return from_state(self.state, self.rules)

    @property
    def phase(self) -> str:
        return PHASES[self.state["phase"]]

    def after(self, code: int) -> Self:
        return type(self)(self.rules, self.state_after(code), Trail(self.state, code, self.trail))

    def corrected(self, changes: Fields, rules: Table) -> Self:
        """A new phase drops the fields of the old one. What the moves gave away holds while `seen` does."""
        if "phase" in changes:
            changes = changes.over(dict.fromkeys(_OF_ONE_PHASE, "-"))
        game = super().corrected(changes, rules)
        if game.snapshot.seen == self.snapshot.seen:
            game.trail = self.trail
        return game

    def side(self, player: int) -> int:
        return player % 2 if self.rules["teams"] else player

    # ---- Text

    def fields(self) -> dict[str, str]:
        return self.snapshot.fields()

    def contents(self) -> MontSaintMichelContents:
        return contents_of(self.snapshot)

    def picture(self, style: Style, marked: Sequence[str]) -> str:
        drawn = ("tiles",) if self.snapshot.variant == "twin" else ("tiles", "pawns")
        written = {name: f"{name}={value}" for name, value in self.fields().items() if name not in drawn}
        heading = " ".join([self.name, *(word for name, word in written.items() if name in _HEADING)])
        holdings = " ".join(word for name, word in written.items() if name not in _HEADING)
        board = draw_text.draw(self.snapshot, style, marked)
        legend = draw_text.legend(self.snapshot, style)
        return "\n".join([heading, holdings, "", *board, "", *legend])

    def move_name(self, code: int) -> str:
        return notation.move_name(code)

    def namer(self) -> Callable[[int], str]:
        return _NAMES.__getitem__

    def canonical(self, move: str) -> str:
        head, colon, tail = move.rpartition(":")
        return head + colon + notation.usual_tile(tail)

    def describe(self, move: str) -> str:
        return explanations.describe(move)

    def objection(self, move: str) -> str | None:
        return explanations.objection(move, self.snapshot, self.rules)

    def passed_over(self, before: Game | None) -> list[int]:
        if before is None or self.phase != "act" or self.state["turns"] == before.state["turns"]:
            return []
        last = int(before.state["turn"])
        freed = int(before.state["skips"]) & ~int(self.state["skips"])
        others = [(last + step) % self.players for step in range(1, self.players)]
        passed = [player for player in others if (freed >> player) & 1]
        if passed == others and self.turn.mover != last:  # the turn came right round, to one who had to miss it too
            passed.append(last)
        return passed

    # ---- Views

    def view(self, player: int) -> Self:
        state = records.new(codes.State)
        write_view(self.state, player, state)
        return type(self)(self.rules, state, self.trail)

    @property
    def viewer(self) -> int:
        """The player for whom `view` made this position, or one before it."""
        return int(self.state["viewer"]).bit_length() - 1

    def require_full(self, command: str) -> None:
        if self.snapshot.is_view:
            raise IllegalError(f"{command} needs a full position, not a view: every tile in hands= and one green=")

    def require_known_moves(self) -> None:
        if self.phase == "act" and UNSEEN in self.snapshot.hands[self.turn.mover]:
            player = PLAYERS[self.turn.mover]
            raise IllegalError(f"{player} is to lay a tile or roll, but this view does not show all of {player}'s hand")

    def play(self, move: str) -> tuple[str, Self]:
        """Also takes the moves by which a secret stays unseen. They have no probability, so they are not listed."""
        typed = move.strip().lower()
        if typed.endswith(UNSEEN):
            code = self._unseen_move()
            if typed == notation.move_name(code):
                return typed, self.after(code)
        return super().play(move)

    def _unseen_move(self) -> int:
        """The outcome of this chance turn that shows nothing; a pass if it has none."""
        actions = {codes.PICKING: codes.PICK, codes.DEALING: codes.DRAW, codes.DRAWING: codes.DRAW}
        if MONT not in self.snapshot.pawns:
            actions[codes.REVEALING] = codes.REVEAL
        action = actions.get(int(self.state["phase"]), codes.PASS)
        return codes.encode(action, codes.UNSEEN, 0, 0)

    def seen_as(self, move: str, player: int) -> tuple[str, ...]:
        """A legal move of a full position as this player sees it: the moves that take their view along."""
        before = self.snapshot
        move, after = self.play(move)
        drew = len(after.snapshot.hands[player]) > len(before.hands[player])
        if move.startswith("green:") or (move.startswith("draw:") and not drew):
            return (f"{move.partition(':')[0]}:{UNSEEN}",)
        if self.phase != "walk":
            return (move,)
        _, view_after = self.view(player).play(move)
        seen = view_after.snapshot
        if seen.phase != "reveal":
            return (move,)
        if player != before.turn and MONT not in seen.pawns:
            return move, f"sheep:{UNSEEN}"
        colour = "green" if seen.sheep == before.green else "red"
        return move, f"sheep:{colour}"
