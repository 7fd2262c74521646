"""The first screen, with the saved games."""

import contextlib
import functools
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from ..errors import IllegalError, InputError
from ..pictures.scene import Scene
from ..position import game_of, parse
from . import commands, messages
from .editor_screen import checked_draft
from .hooks import board_hooks
from .store import KEPT_DAYS, Entry, Store
from .tab import Tab

PAGE = 20  # saved games that are listed at first, and added each time that more are asked for
_MOST_PICTURES = 256


class HomeScreen:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._listed = PAGE
        self._is_open = True
        # A picture needs kernels, which may have to compile first.
        self._painter = ThreadPoolExecutor(1, "sheepsearch-board-pictures")

    def open(self) -> None:
        store = self._tab.store
        saved, count = store.entries(self._listed)
        deleted, deleted_count = store.entries(self._listed, are_deleted=True)
        has_more = max(count, deleted_count) > self._listed
        self._tab.send("home", messages.Home(saved, deleted, has_more, str(store.folder), KEPT_DAYS))
        self._painter.submit(self._paint, saved)

    def close(self) -> None:
        self._is_open = False
        self._painter.shutdown(wait=False, cancel_futures=True)

    def handle(self, command: commands.Command) -> None:
        store = self._tab.store
        match command:
            case commands.Forget():
                store.remove(command.name)
            case commands.Restore():
                store.restore(command.name)
            case commands.Rename():
                store.rename(command.name, " ".join(command.label.split()))
            case commands.More():
                self._listed += PAGE
            case _:
                raise IllegalError("open a game first")
        self.open()

    def _paint(self, entries: list[Entry]) -> None:
        pictures = {}
        for entry in entries:
            if not self._is_open:
                return
            with contextlib.suppress(InputError):  # opening it will say what is wrong
                pictures[entry.name] = _picture(self._tab.store, entry.name, entry.changed)
        self._tab.send("pictures", pictures)


@functools.lru_cache(_MOST_PICTURES)
def _picture(store: Store, name: str, _changed: float) -> Scene:
    """Of the game's end, as its viewer saw it."""
    document = store.load(name)
    if document.draft:
        scene = board_hooks(document.draft.game).editor(checked_draft(name, document.draft)).scene()
    elif game := document.game:
        by_id, moves, node = {move.id: move for move in game.moves}, [], game.end
        while move := by_id.pop(node, None):
            moves.append(move.move)
            node = move.parent
        end = parse(game.start).start.play(*reversed(moves))
        seen = end.view(game.viewer) if game.viewer and not game.table else end
        scene = board_hooks(end.game).scene(game_of(seen))
    else:
        raise IllegalError("it holds no game")
    return replace(
        scene, cells=[cell for cell in scene.cells if cell.ground != "blank"], holdings=[], columns=[], rows=[]
    )
