"""From what the user opens to a game: a position, a record, one of the board's files or one of its links."""

import contextlib
import re
from collections.abc import Callable
from urllib.parse import unquote_plus

from ..errors import MalformedError
from ..position import Position
from ..text.examples import examples
from . import stored
from .records import add_variations
from .store import Store
from .study import Study

_LINK = re.compile(r"\s*<?https?://[^\s#]*#(open|game)=([^\s>]*)>?\s*")
_OWN_FILE = re.compile(r'\s*\{\s*"version"\s*:')


def document_of(text: str, read: Callable[[str], Position], store: Store) -> stored.Document:
    """`read` turns a position's text into the position."""
    if link := _LINK.fullmatch(text):
        if link[1] == "game":
            return store.load(link[2])
        text = unquote_plus(link[2])
    if _OWN_FILE.match(text):
        try:
            return stored.read_document(text)
        except MalformedError as error:
            raise MalformedError(f"this saved game {error}") from None
    if example := examples().get(text.strip().lower()):
        text = example.text
    return document_of_record(read(text), text)


def document_of_record(position: Position, text: str) -> stored.Document:
    study = Study.of(position, text)
    add_variations(study, text)
    return study.document()


def is_boards_own(text: str) -> bool:
    return bool(_LINK.fullmatch(text) or _OWN_FILE.match(text))


def saved_as(document: stored.Document, store: Store) -> str | None:
    """The name of a saved game that is the same game, and has all of this one's variations."""
    wanted = document.game
    lines = _lines(wanted) if wanted else set()
    for name in store.names():
        with contextlib.suppress(MalformedError):
            other = store.load(name)
            if not wanted:
                if other.draft and other.draft == document.draft:
                    return name
            elif other.game and other.game.start == wanted.start and lines <= _lines(other.game):
                return name
    return None


def _lines(game: stored.Game) -> set[tuple[int, bool]]:
    """For each node, a hash of the moves that lead to it, and whether the game ends there."""
    hashes = {0: 0}
    for move in game.moves:
        hashes[move.id] = hash((hashes.get(move.parent), move.move))
    return {(value, id == game.end) for id, value in hashes.items()}
