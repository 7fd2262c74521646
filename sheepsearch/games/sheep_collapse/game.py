"""Sheep Collapse for the library."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from sheepsearch.engine.run import Run
from sheepsearch.errors import IllegalError
from sheepsearch.game import Analysis, Game, Tuning, Workload
from sheepsearch.pictures.style import Style
from sheepsearch.text.cells import Cell, cell_name
from sheepsearch.text.document import Fields, Line
from sheepsearch.text.rulebook import Table
from sheepsearch_kernels import steps
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.lowlevel.jit import Record
from sheepsearch_kernels.sheep_collapse import strategy  # noqa: F401 - it supplies hooks
from sheepsearch_kernels.sheep_collapse.rules.board import AREAS, ROUNDS

from . import draw_text, explanations
from .baseline import follow_plan
from .notation import ITEMS, PHASES, PURCHASES, WOLF_CARDS, cell_at, join_chains, spell_chain
from .read_diagram import read_diagram
from .rulings import Rulings, read_rulings
from .setup import check_timing, read_items, read_scene, write_fields
from .snapshot import Scene, from_records, to_records

_PROOF_SHARE = 0.5  # of the limits, for a try at the last evening


class SheepCollapse(Game):
    name = "sheep-collapse"
    field_names = (
        *("players", "phase", "day", "round", "turn", "ap", "sheep", "wolf", "items", "sprints", "blocks", "coins"),
        *("houses", "damaged", "cards", "shop", "supply", "fallen", "days", "sprint"),
    )
    phases = PHASES[:-1]
    move_examples = "n, nnee, shoo:w, end, @c3, build:3, buy:fence, drop:h5 or wolf:grab"
    workload = Workload("sheep-collapse seed=1 sprints=0,0,0,0 moves=@c3,@r3,@r11,@c11", 7, 5000, 5, 3000)
    baselines = {"planner": follow_plan}  # noqa: RUF012 - a ClassVar of Game

    def __init__(self, rules: Record, state: Record, rulings: Rulings) -> None:
        super().__init__(rules, state)
        self.rulings = rulings

    @classmethod
    def read(cls, fields: Fields, diagram: list[Line], rules: Table) -> Self:
        rulings = read_rulings(rules)
        game = cls(*to_records(read_scene(fields, read_diagram(diagram, rulings), rulings)), rulings)
        check_timing(fields, game.scene)
        return game

    @cached_property
    def scene(self) -> Scene:
        return from_records(self.rulings, self.rules, self.state)

    @property
    def phase(self) -> str:
        return PHASES[self.state["phase"]]

    def after(self, code: int) -> Self:
        state = jit.copy(self.state)
        steps.play(self.rules, state, code)
        return type(self)(self.rules, state, self.rulings)

    def fields(self) -> dict[str, str]:
        return write_fields(self.scene)

    def picture(self, style: Style, marked: Sequence[str]) -> str:
        turn, game = [], self
        for move in marked:
            if game.turn.mover != self.turn.mover:
                break
            turn.append(move)
            game = game.play(move)[1]
        return draw_text.draw(self.name, self.scene, style, turn)

    def move_name(self, code: int) -> str:
        match self.phase:
            case "day":
                return spell_chain(code)[0]
            case "scatter":
                return f"drop:{cell_name(cell_at(code))}"
            case "place":
                return f"@{cell_name(cell_at(code))}"
            case "build":
                return f"build:{code}"
            case "buy":
                return f"buy:{PURCHASES[code]}"
        return f"wolf:{WOLF_CARDS[code]}"

    def spell(self, choice: int) -> list[str]:
        return spell_chain(choice) if self.phase == "day" else [self.move_name(choice)]

    def describe(self, move: str) -> str:
        return explanations.describe(move, self.scene, self.after(self.moves[move]).scene)

    def objection(self, move: str) -> str | None:
        return explanations.objection(move, self.scene, list(self.moves))

    @property
    def tuning(self) -> Tuning:
        return Tuning(searcher="alphabeta", exploration=0.2, deepen_proofs=False)

    def settle(self, run: Run, top: int) -> Analysis | None:
        from sheepsearch.engine import alphabeta

        if not self.scene.is_last_day or (self.phase in ("place", "day") and self.scene.round < ROUNDS):
            return None
        analysis = alphabeta.search(self, run, top, exact=True, share=_PROOF_SHARE)
        # What is lost against several rivals together may still be won, since each plays for themselves.
        if not analysis.proven or (self.players > 2 and analysis.ranking[0].win_chance == 0):
            return None
        ranking = [analysis.ranking[0]._replace(choice=self._first_turn(analysis.line)), *analysis.ranking[1:]]
        return replace(analysis, ranking=ranking, depth=0)

    def _first_turn(self, line: list[int]) -> int:
        """The choices with which a line begins, as one, up to the end of the mover's turn."""
        turn, *rest = line
        while rest and self.after(turn).turn.mover == self.turn.mover:
            turn = join_chains(turn, rest.pop(0))
        return turn

    @property
    def next_item(self) -> str:
        """What the next drop of a scatter is: one of ITEMS."""
        return ITEMS[self.state["quota"] // AREAS]

    def drops(self, text: str) -> list[str]:
        """The moves that scatter a list like `h5:b e2:3`, which may be in any order and repeat what lies there."""
        listed = read_items(Fields({"items": ",".join(text.lower().replace(",", " ").split())}), {}, self.rulings)
        missing: dict[Cell, str] = {cell: item for cell, item in listed.items() if self.scene.items.get(cell) != item}
        game, played = self, []
        while missing:
            fitting = (cell for cell, item in missing.items() if game.phase == "scatter" and item == game.next_item)
            cell = next((cell for cell in fitting if f"drop:{cell_name(cell)}" in game.moves), None)
            if cell is None:
                raise IllegalError(game._why_not_dropped(missing))
            del missing[cell]
            played.append(f"drop:{cell_name(cell)}")
            game = game.play(played[-1])[1]
        return played

    def _why_not_dropped(self, missing: dict[Cell, str]) -> str:
        if self.phase != "scatter":
            cell, item = next(iter(missing.items()))
            return f"{cell_name(cell)}:{item} is one item too many: the scatter is complete without it"
        area = self.state["quota"] % AREAS
        return f"{f'field {area}' if area else 'the forest'} still needs {explanations.item_name(self.next_item)}"
