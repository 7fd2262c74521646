"""The screen on which a game is played and analysed."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..engine.engine import Engine
from ..engine.run import DEFAULT_TIME
from ..errors import IllegalError, InputError, MalformedError, quote
from ..playing import opponent
from ..text.words import counted
from . import advice, commands, messages, showing, stored, undoing
from .findings import review_at, without_answers
from .listing import rows_of
from .long_work import LongWork
from .practice import Puzzle
from .retrying import Retrying, Trying
from .scheduler import Job, Urgency
from .store import Slot
from .study import Study
from .tab import Tab
from .tree import Node
from .tutoring import Tutoring

_LEAST_MOVE_SECONDS = 0.3  # so that a player sees their own move before the answer


class GameScreen:
    def __init__(self, tab: Tab, study: Study, slot: Slot) -> None:
        self._tab, self.study, self.slot = tab, study, slot
        self._at = 0  # it counts what has been shown, so that late answers can be told from fresh ones
        self._long = LongWork(tab, study, on_found=self._found)
        self._retrying: Trying | None = None
        self._tutoring: Tutoring | None = None
        self._last = study.stored()  # as it was after the last change
        self._findings: stored.Findings | None = None  # that the page has
        self._answered: set[int] = set()  # the marked turns whose answers were asked for
        self._analysis: advice.Analysis | None = None
        self._is_moving = False  # whether the engine is choosing a move

    def open(self, is_new: bool, view: stored.View | None = None) -> None:
        """A new game is saved at once."""
        study = self.study
        if view:
            with contextlib.suppress(InputError):  # the game may have changed since
                study.cursor = study.tree.node(view.cursor)
                study.look_as(view.viewer)
                self._retrying = None if view.retry is None else Retrying(study, view.retry)
        has_grown = not view and study.advance()
        if is_new or (has_grown and self.slot.name):
            self.save(goes_on=True)
        self._show(with_tree=True)

    def practise(self, trying: Trying) -> None:
        """In place of `open`."""
        self._retrying = trying
        self._looked(with_tree=True)

    def close(self) -> None:
        self._at = -1
        self._tab.scheduler.assign(self, None)
        self._long.close()
        self.study.tree.release()

    def handle(self, command: commands.Command) -> None:
        study = self.study
        if isinstance(command, commands.AtNode) and command.node not in (None, study.cursor.id):
            raise IllegalError("the position changed before that arrived, so nothing was done")
        if self._retrying and isinstance(command, commands.NotInRetry):
            raise IllegalError("leave off the retry first")
        if self._tutoring and not isinstance(command, commands.WhileTutoring):
            raise IllegalError("your move is waiting for the tutor: take it back or play it first")
        self._last.cursor = study.cursor.id  # where Undo will lead
        match command:
            case commands.Play():
                self._enter(command.moves)
            case commands.Type():
                self._enter(study.read(command.text))
            case commands.Randomise():
                self._change(study.randomise)
            case commands.Ask():
                self._ask()
            case commands.Go():
                self._go(command.to)
            case commands.TakeBack():
                self._cut(study.take_back, "Took back")
            case commands.Delete():
                self._cut(study.delete, "Deleted")
            case commands.Promote():
                self._change(study.promote)
            case commands.Undo():
                self._undo()
            case commands.Seat():
                study.seat(command.seats)
                self._long.drop()  # what was found through other eyes may hold their secrets
                self._change(lambda: None)
            case commands.Tutor():
                study.has_tutor = command.is_wanted
                self._change(lambda: None, goes_on=True)
            case commands.Insist() | commands.Withdraw():
                self._end_tutoring(stands=isinstance(command, commands.Insist))
            case commands.Look():
                study.look_as(command.viewer)
                self._long.drop()
                self._looked(with_tree=True)
            case _:
                self._handle_question(command)

    def _handle_question(self, command: commands.Command) -> None:
        """Those commands that leave the game as it is."""
        study = self.study
        match command:
            case commands.Watch():
                if self._is_free:
                    self._think()
            case commands.Weigh():
                if command.node == study.cursor.id and self._is_free:
                    self._think(command.moves)
            case commands.Preview():
                self._report(self._at, "frames", messages.Frames(command.moves, showing.frames(study, command.moves)))
            case commands.Solve():
                self._long.solve()
            case commands.RollOut():
                self._long.roll_out()
            case commands.WriteProof():
                self._long.write_proof()
            case commands.Review():
                self._long.review()
            case commands.Stop():
                self._long.stop()
            case commands.Retry():
                self._retry(command.end)
            case commands.Reveal():
                if self._retrying:
                    self._retrying.reveal()
                self._answered.add(self._retrying.end if self._retrying else study.cursor.id)
                self._show(with_tree=True)
            case commands.Download():
                text = showing.export(study, command.kind, command.marked)
                self._tab.send("download", messages.Download(command.kind, text))
            case _:
                raise MalformedError(f"the board cannot do {quote(repr(command))}")

    # ---- Changes

    def _enter(self, moves: Sequence[str]) -> None:
        if self._retrying:
            self._retrying.enter(moves)
            if not isinstance(self._retrying, Puzzle):  # puzzles would crowd the user's games out of the list
                self.save()
            self._show(with_tree=True)
            return
        self.study.check(moves)
        before = self.study.cursor.position
        spelled = before.play(*moves).history[len(before.history) :]
        if Tutoring.is_due(self.study, spelled):
            self._tutoring = Tutoring(self.study, spelled)
            self._show(with_tree=False)
        else:
            self._change(partial(self.study.extend, moves))

    def _end_tutoring(self, stands: bool) -> None:
        tutoring, self._tutoring = self._tutoring, None
        if tutoring is None:
            raise IllegalError("no move is waiting for the tutor")
        self._change(partial(self.study.extend, tutoring.moves) if stands else tutoring.withdraw)

    def _change(self, change: Callable[[], object], goes_on: bool = False) -> None:
        """Make it, and then the moves that follow by themselves. With `goes_on`, it is undone with the one before."""
        size = len(self.study.tree.nodes)
        try:
            change()
            self.study.advance()
        except InputError:
            if len(self.study.tree.nodes) != size:  # it reached the limit of moves half way
                self.save(goes_on)
                self._show(with_tree=True)
            raise
        self.save(goes_on)
        self._show(with_tree=True)

    def _cut(self, cut: Callable[[], None], verb: str) -> None:
        size = len(self.study.tree.nodes)
        self._change(cut)
        self._tab.send("undoable", f"{verb} {counted(size - len(self.study.tree.nodes), 'move')}.")

    def _undo(self) -> None:
        if not self._last.changes:
            raise IllegalError("there is nothing to undo")
        viewer = self.study.viewer
        self.study.restore(undoing.undone(self.study.stored()))
        if self.study.viewer != viewer:
            self._long.drop()
        self._last = self.study.stored()
        self.save(goes_on=True)
        self._show(with_tree=True)

    def _found(self) -> None:
        """A review or a proof. The move that the user may be entering is left alone."""
        self.save(goes_on=True)
        self._show_tree()
        if self._is_free and self.study.proof_at(self.study.cursor):
            self._analysis = None
            self._think()

    def save(self, goes_on: bool = False) -> None:
        document = self.study.document()
        assert document.game
        self.study.changes = document.game.changes = undoing.with_change(self._last, document.game, goes_on)
        self._last = document.game
        self._tab.warn(self.slot.save(document))
        self._save_view()

    # ---- Looking

    def _go(self, to: int | str) -> None:
        study, cursor = self.study, self.study.cursor
        if self._retrying:  # any other position could give the answer away
            if to not in ("back", "start"):
                raise IllegalError("leave off the retry first")
            self._retry(self._retrying.end)
            return
        steps: dict[str, Callable[[], Node]] = {
            "back": cursor.back,
            "forward": cursor.forward,
            "start": lambda: study.tree.root,
            "end": partial(study.tree.end_of, cursor),
            "previous": partial(cursor.beside, -1),
            "next": partial(cursor.beside, 1),
        }
        study.cursor = study.tree.node(to) if isinstance(to, int) else steps[to]()
        if study.cursor is not cursor:
            self._looked()

    def _retry(self, end: int | None) -> None:
        if self._retrying and end == self._retrying.end:
            self._retrying.again()
        else:
            if self._retrying and end is None:
                self._retrying.leave()
            self._retrying = None if end is None else Retrying(self.study, end)
        self._looked(with_tree=True)

    def _looked(self, with_tree: bool = False) -> None:
        self._save_view()
        self._show(with_tree)

    def _save_view(self) -> None:
        if self.slot.name:
            retry = self._retrying.end if self._retrying else None
            self._tab.store.save_view(self.slot.name, stored.View(self.study.cursor.id, self.study.viewer, retry))

    # ---- Showing and thinking

    def _show(self, with_tree: bool) -> None:
        study, slot, retrying = self.study, self.slot, self._retrying
        self._at += 1
        self._analysis, self._is_moving = None, False
        self._tab.scheduler.assign(self, None)
        if with_tree or review_at(study, study.cursor) != self._findings:
            self._show_tree()
        retry = retrying.shown() if retrying else None
        tutor = self._tutoring.shown() if self._tutoring else None
        game = messages.Game(self._at, slot.name, slot.label, slot.is_behind, showing.shown(study), retry, tutor)
        self._tab.send("game", game)
        self._long.show_proof()
        if retrying:
            self._judge(retrying)
        elif self._tutoring:
            self._consult(self._tutoring)
        elif level := study.level(study.cursor):
            self._let_engine_move(level, goes_on=True)
        else:
            self._think()

    @property
    def _is_free(self) -> bool:
        """Whether the engine may give advice."""
        return not (self._is_moving or self._retrying or self._tutoring)

    def _show_tree(self) -> None:
        self._findings = review_at(self.study, self.study.cursor)
        findings = self._findings and without_answers(self._findings, set() if self._retrying else self._answered)
        self._tab.send("tree", messages.Tree(rows_of(self.study), findings))

    def _report(self, at: int, kind: str, data: Any) -> None:
        if at == self._at:
            self._tab.send(kind, messages.About(at, data))

    def _assign(self, urgency: Urgency, work: Any) -> None:
        on_wait = partial(self._report, self._at, "waiting", None)
        self._tab.scheduler.assign(self, Job(urgency, work, self._tab.refuse, on_wait))

    def _think(self, only: Sequence[str] = ()) -> None:
        """Analyse the position, or weigh some moves, for as long as somebody is watching."""
        tab, cursor, report = self._tab, self.study.cursor, partial(self._report, self._at)
        if not (tab.is_visible and tab.wants_advice) or showing.why_no_advice(self.study):
            tab.scheduler.assign(self, None)
            return
        self._analysis = self._analysis or advice.Analysis(cursor.position, self.study.proof_at(cursor), report)
        analysis = self._analysis

        def work(engine: Engine, stop: threading.Event) -> None:
            if only:
                advice.weigh(cursor.position, only, report, engine, stop)
            if not stop.is_set():
                analysis.run(engine, stop)

        self._assign(Urgency.ANALYSIS, work)

    def _ask(self) -> None:
        if not self.study.can_ask_engine():
            raise IllegalError("the engine cannot make this move")
        self._let_engine_move("full", goes_on=False)

    def _let_engine_move(self, level: str, goes_on: bool) -> None:
        position, at, generator = self.study.cursor.position, self._at, self.study.generator()
        limits = dataclasses.replace(self._tab.scheduler.limits, time=DEFAULT_TIME)

        def work(engine: Engine, stop: threading.Event) -> None:
            began = time.monotonic()
            moves = opponent.choose(engine, level, limits, position.view(position.turn or ""), generator, stop=stop)
            if not stop.wait(max(0.0, began + _LEAST_MOVE_SECONDS - time.monotonic())):
                self._tab.post(partial(play, moves))

        def play(moves: Sequence[str]) -> None:
            if at == self._at:
                self._change(partial(self.study.extend, moves), goes_on)

        self._is_moving = True
        self._assign(Urgency.MOVE, work)

    def _judge(self, retrying: Trying) -> None:
        at = self._at

        def work(engine: Engine, stop: threading.Event) -> None:
            retrying.judge(engine, stop)
            self._tab.post(show)

        def show() -> None:
            if at == self._at:
                retrying.go_on()
                self._show(with_tree=True)

        if retrying.state == "judging":
            self._assign(Urgency.MOVE, work)

    def _consult(self, tutoring: Tutoring) -> None:
        at = self._at

        def work(engine: Engine, stop: threading.Event) -> None:
            warning = None
            try:
                warning = tutoring.judge(self._tab.scheduler.limits, engine, stop)
            finally:  # a failed search must not hold the move up for ever
                self._tab.post(partial(take, warning))

        def take(warning: str | None) -> None:
            if at == self._at and warning:
                tutoring.warning = warning
                self._show(with_tree=False)
            elif at == self._at:
                self._end_tutoring(stands=True)

        if not tutoring.warning:
            self._assign(Urgency.MOVE, work)
