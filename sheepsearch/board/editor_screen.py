"""The screen on which a position is set up."""

import copy
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from ..engine.engine import Engine
from ..engine.strategy import strategy_named
from ..errors import IllegalError, InputError, MalformedError, quote
from ..position import Position, game_of, parse, rules_of
from ..text import rulebook
from ..text.corrections import write_correction
from ..text.files import decode
from ..text.lines import clean_rules
from . import commands, messages, stored
from .editor import Draft, Editor
from .hooks import board_hooks
from .scheduler import Job, Urgency
from .store import Slot
from .study import Study
from .tab import Tab

_MOST_UNDONE = 200
_WARMING_NODES = 30


class EditorScreen:
    def __init__(self, tab: Tab, draft: Draft, slot: Slot, origin: stored.Origin | None, wrong: Study | None) -> None:
        """`wrong` is the game that the draft is to correct, at its cursor."""
        self._tab, self.slot, self.origin = tab, slot, origin
        self._wrong = wrong.cursor.position if wrong else None
        self._first_fields = editor_of(wrong).fields() if wrong else {}
        self._hooks = board_hooks(draft.game)
        self._editor = self._hooks.editor(draft)
        self._earlier: deque[Draft] = deque(maxlen=_MOST_UNDONE)
        # A check needs kernels, which may have to compile first. Meanwhile the editing goes on.
        self._checker = ThreadPoolExecutor(1, "sheepsearch-board-check")
        self._at = 0

    def open(self) -> None:
        self._show()
        self._tab.scheduler.assign(self, Job(Urgency.ANALYSIS, self._warm_up, self._tab.refuse))

    def close(self) -> None:
        self._at = -1
        self._checker.shutdown(wait=False, cancel_futures=True)
        self._tab.scheduler.assign(self, None)

    def _warm_up(self, engine: Engine, stop: threading.Event) -> None:
        """So that the search is compiled by the time that the position is ready."""
        sample = strategy_named(self._editor.draft.game).samples[0]
        engine.best(parse(sample), nodes=_WARMING_NODES, stop=stop)

    def handle(self, command: commands.Command) -> None:
        if isinstance(command, commands.Undo):
            if not self._earlier:
                raise IllegalError("there is nothing to undo")
            self._editor = self._hooks.editor(self._earlier.pop())
        else:
            try:
                edited = self._edited(command)
            except InputError:
                self._show()  # so that a control goes back to its value
                raise
            is_same_stroke = isinstance(command, commands.Stamp) and command.goes_on and self._earlier
            if not is_same_stroke:
                self._earlier.append(self._editor.draft)
            self._editor = edited
        document = stored.Document(stored.VERSION, 0, self._hooks.title, "A position that is being set up.")
        document.draft, document.origin = self._editor.draft, self.origin
        self._tab.warn(self.slot.save(document))
        self._show()

    def _edited(self, command: commands.Command) -> Editor:
        """An editor with a new draft, so that a refusal changes nothing."""
        editor = self._hooks.editor(copy.deepcopy(self._editor.draft))
        match command:
            case commands.Stamp():
                editor.use(command.tool, command.cell, command.choice)
            case commands.Set():
                editor.set(command.key, command.value)
            case commands.Act() if command.action in editor.actions:
                editor.act(command.action)
            case commands.Rules() if not self._wrong:
                editor.draft.rules = None if command.data is None else clean_rules(decode(command.data))
                return self._hooks.editor(editor.draft)
            case _:
                raise MalformedError(f"the editor cannot do {quote(repr(command))}")
        return editor

    def finish(self) -> Study:
        return Study.of(self._checked_position(), viewer=self._editor.viewer())

    def correction(self) -> str | None:
        """The entry that takes the game to the draft. None if they are the same."""
        position = self._checked_position()
        return None if position is self._wrong else position.history[-1]

    def _checked_position(self) -> Position:
        try:
            return self._position(self._editor)
        except InputError as error:
            raise type(error)(self._editor.problem(error).text) from None

    def _position(self, editor: Editor) -> Position:
        """A correction sets only what the user has changed, as if they had typed that."""
        if not self._wrong:
            return parse(editor.line(), editor.draft.rules)
        entry = write_correction(self._first_fields, editor.fields())
        return self._wrong.play(entry.replace(":", " ", 1)) if entry else self._wrong

    def _show(self) -> None:
        editor = self._editor
        self._at += 1
        shown = messages.Editor(
            at=self._at,
            name=self.slot.name,
            game=editor.draft.game,
            title=self._hooks.title,
            hint=editor.hint,
            scene=editor.scene(),
            tools=editor.tools(),
            controls=editor.controls(),
            actions=dict(editor.actions),
            corrects=self._wrong is not None,
            can_undo=bool(self._earlier),
            takes_rules=rulebook.shipped(editor.draft.game) is not None and not self._wrong,
            has_rules=editor.draft.rules is not None,
        )
        self._tab.send("editor", shown)
        self._checker.submit(self._check, editor, self._at)

    def _check(self, editor: Editor, at: int) -> None:
        if at != self._at:
            return
        try:
            position = self._position(editor)
        except InputError as error:
            self._tab.send("check", messages.Check(at, editor.problem(error), ""))
        else:
            self._tab.send("check", messages.Check(at, None, position.standing))


def editor_of(study: Study) -> Editor:
    """With the position at the cursor, as the viewer sees it."""
    seen = study.seen(study.cursor)
    return study.hooks.editor(Draft(seen.game, rules_of(seen))).take(game_of(seen), study.viewer)


def checked_draft(name: str, draft: Draft) -> Draft:
    """An editor trusts its draft, but a saved one may have been changed by hand."""
    try:
        editor = board_hooks(draft.game).editor(draft)
        editor.scene()
        editor.tools()
    except (InputError, ValueError, LookupError) as error:
        raise MalformedError(f"the saved game {name} is damaged: {error}") from None
    return draft
