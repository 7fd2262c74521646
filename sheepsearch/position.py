"""Positions as users hold them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sheepsearch_kernels.contract import CHANCE, OVER

from . import registry
from .errors import IllegalError, InputError, MalformedError, quote, suggestion
from .game import PASS, Game, game_named
from .pictures.style import LIKELY, Style
from .results import Contents
from .text import rulebook
from .text.cells import PLAYERS, Cell, letters
from .text.corrections import describe_correction, is_correction, is_typed, read_correction, write_correction
from .text.document import read_document
from .text.files import read_text
from .text.foreign import ForeignFormats, formats_of
from .text.lines import RULES_MARK, clean_rules
from .text.words import listed

if TYPE_CHECKING:
    from .pictures.svg import Drawing

Owners = Mapping[str, Mapping[str, float]]

_BY_LOT = re.compile(r"^\s*# *moves drawn by lot:([ ,0-9]*)\s*$", re.I | re.M)
_NO_PLACES: frozenset[int] = frozenset()
_WORD_BITS = 64
_WORD = (1 << _WORD_BITS) - 1


class Position:
    """A position of any of the games. It never changes: `play` returns a new one. Make one with `parse` or `load`.

    Two positions are equal if the game stands the same, however it got there.
    """

    __slots__ = ("_before", "_by_lot", "_game", "_history", "_origin", "_passes", "_rules", "_start")

    def __init__(
        self,
        game: Game,
        rules: str | None,
        start: Game | None = None,
        history: tuple[str, ...] = (),
        origin: Cell | None = None,
    ) -> None:
        self._game = game
        self._rules = rules
        self._start = start or game
        self._history = history
        self._origin = origin  # if the start was in a foreign format: where a1 is in its coordinates
        self._before: Game | None = None  # one move earlier
        self._by_lot: frozenset[int] = _NO_PLACES  # the places in the history of players' moves that nobody chose
        self._passes = 0  # how often `pass` has been written since then

    @property
    def game(self) -> str:
        """The game's name, such as `battle-sheep`."""
        return self._game.name

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(PLAYERS[: self._game.players])

    @property
    def sides(self) -> int:
        """How many players or teams compete."""
        return len(set(map(self._game.side, range(self._game.players))))

    @property
    def turn(self) -> str | None:
        """`A` to `D`, `chance`, or None when the game is over."""
        mover = self._game.turn.mover
        if mover == OVER:
            return None
        return "chance" if mover == CHANCE else PLAYERS[mover]

    @property
    def winners(self) -> tuple[str, ...] | None:
        """None until the game is over."""
        return tuple(letters(self._game.turn.winners)) if self.turn is None else None

    @property
    def outcome(self) -> str | None:
        """Who won, in words; None until the game is over."""
        winners = self.winners
        if winners is None:
            return None
        if not winners:
            return "nobody won"
        if len(winners) == 1:
            return f"{winners[0]} won"
        return f"{listed(winners)} won together"

    @property
    def standing(self) -> str:
        """Whose turn it is, or who won, as a sentence. Another comes first for each player who was just passed over."""
        if self.turn is None:
            return f"The game is over: {self.outcome}."
        if self.turn == "chance":
            return "Chance moves next."
        return ". ".join([*passings(self), f"{self.turn} to move."])

    @property
    def start(self) -> "Position":
        """Where `history` begins."""
        return Position(self._start, self._rules, origin=self._origin)

    @property
    def history(self) -> tuple[str, ...]:
        """The moves that led here, those of `seed=` and `moves=` included."""
        return self._history

    @property
    def most_moves_left(self) -> int | None:
        """The game ends within this many moves. None where the position sets no such bound."""
        return self._game.most_moves_left

    def contents(self) -> Contents:
        """What is on each hex or cell, and what each player has. The game decides which subclass it is."""
        return self._game.contents()

    def moves(self) -> list[str]:
        return self._game.names.copy()

    def probabilities(self) -> list[float] | None:
        """On chance's turn, how likely each of `moves()` is."""
        if self.turn != "chance":
            return None
        weights = self._game.turn.weights
        total = sum(weights)
        return [weight / total for weight in weights]

    def play(self, *moves: str) -> "Position":
        """`pass` may stand for each player who is passed over. That is no move, so the history leaves it out.

        An entry such as `set:turn=B` corrects fields, and the history keeps it.
        """
        game = self._game
        if len(moves) == 1 and moves[0] != PASS:  # the usual case, kept quick
            try:
                place = game.names.index(moves[0])
            except ValueError:
                pass
            else:
                return self._followed_by(moves, game, game.after(game.turn.codes[place]), 0)
        before = self._before
        passes = self._passes
        played: list[str] = []
        for number, move in enumerate(moves, 1):
            if not isinstance(move, str):
                raise MalformedError(f"a move is a string, not {type(move).__name__}")
            if move.strip().lower() == PASS and passes < len(game.passed_over(before)):
                passes += 1
                continue
            try:
                name, after = self._corrected(game, move, played) if is_correction(move) else game.play(move)
            except InputError as error:
                raise type(error)(f"move {number}: {error}" if len(moves) > 1 else error) from None
            played.append(name)
            before, game = None if is_correction(name) else game, after
            passes = 0
        return self._followed_by(tuple(played), before, game, passes)

    def _followed_by(self, played: tuple[str, ...], before: Game | None, game: Game, passes: int) -> "Position":
        position = Position(game, self._rules, self._start, self._history + played, self._origin)
        position._before = before
        position._passes = passes
        position._by_lot = self._by_lot
        return position

    def _corrected(self, game: Game, entry: str, played: Sequence[str] = ()) -> tuple[str, Game]:
        """`played` lead from here to `game`. A record's entry has all that changed, but a typed one may imply more."""
        changes = read_correction(entry, game.fields())
        changes.check_names(game.field_names)
        rules = rulebook.load(game.name, self._rules)
        after = game.corrected(changes, rules)
        if is_typed(entry) and (implied := game.implied(changes, after, self._games_before(played))):
            after = game.corrected(changes.over(implied), rules)
        if after.players != game.players:
            raise IllegalError(f"set: the game has {game.players} players, and that cannot change")
        name = write_correction(game.fields(), after.fields())
        if name is None:
            raise IllegalError("set: the position has those values already")
        return name, after

    def _games_before(self, played: Sequence[str]) -> Iterator[Game]:
        """The latest first. The replay is made only if they are asked for."""
        trail = [self.start]
        for move in (*self._history, *played):
            trail.append(trail[-1].play(move))
        yield from (position._game for position in reversed(trail))

    def describe(self, move: str) -> str:
        """A legal move in words."""
        if is_correction(move):
            return describe_correction(self._corrected(self._game, move)[0])
        return self._game.describe(self._game.play(move)[0])

    def movers(self, line: Iterable[str]) -> tuple[str, ...]:
        """Who makes each move of a legal line from here: a letter, or `chance`."""
        position, movers = self, []
        for move in line:
            movers.append(position.turn or "")
            position = position.play(move)
        return tuple(movers)

    def view(self, player: str) -> "Position":
        """What one player knows of this position. A view keeps no history, which would give the secrets away.

        The engine still draws the same beliefs from it as from the position.
        """
        if player.upper() not in self.players:
            raise MalformedError(f"{quote(player)} is not a player; they are A to {self.players[-1]}")
        return Position(self._game.view(PLAYERS.index(player.upper())), self._rules)

    def picture(
        self,
        marked: Iterable[str] = (),
        *,
        colour: bool = False,
        unicode: bool = True,
        width: int | None = None,
        owners: Owners | None = None,
        cells: Iterable[str] = (),
    ) -> str:
        """A drawing that `parse` reads back, with some moves from here marked. It tries to fit `width` columns.

        `owners` are those of an answer of `best`, to shade the free hexes with. With `colour`, it underlines `cells`.
        """
        style = Style(colour, unicode, width, frozenset(self._checked_cells(cells)))
        return self._shaded(owners)._game.picture(style, self._spelled(marked))

    def svg(
        self,
        marked: Iterable[str] = (),
        *,
        others: Iterable[Iterable[str]] = (),
        caption: str = "",
        owners: Owners | None = None,
        cells: Iterable[str] = (),
    ) -> str:
        """An SVG picture. The `marked` moves from here are solid, `others` are dashed, and `cells` get a ring."""
        lines = [self._spelled(line) for line in (marked, *others)]
        drawing = drawing_of(self._shaded(owners), lines, caption or self.standing, owners, self._checked_cells(cells))
        return drawing.document(str(self))

    def _checked_cells(self, cells: Iterable[str]) -> list[str]:
        names = [cells] if isinstance(cells, str) else list(cells)
        on_board = self.contents().cells if names else {}
        for name in names:
            if name not in on_board:
                raise MalformedError(f"cells: {quote(str(name))} is not a cell of this board")
        return names

    def _shaded(self, owners: Owners | None) -> "Position":
        return Position(self._game.with_owners(owners), self._rules) if owners else self

    def _repr_svg_(self) -> str:
        return self.svg()

    def _spelled(self, moves: Iterable[str]) -> tuple[str, ...]:
        if isinstance(moves, str):
            moves = [moves]
        played = self.play(*moves).history[len(self._history) :]
        if any(map(is_correction, played)):
            raise IllegalError("a correction is no move, so it cannot be marked")
        return played

    def write(self, format: str) -> str:
        """The position in another program's format, such as `softserve`. `parse` reads it back."""
        formats = self._formats()
        if format not in formats.names:
            raise MalformedError(f"{quote(format)} is not a format; {suggestion(format, formats.names)}")
        return formats.write(self._game, format, self._origin_now())

    def action(self, move: str) -> str | None:
        """A legal move in the coordinates of the format that was read; None if that has none of its own."""
        origin = self._origin_now()
        if origin is None:
            return None
        return self._formats().action(self._game.play(move)[0], origin)

    def _formats(self) -> ForeignFormats[Any]:
        formats = formats_of(self.game)
        if formats is None:
            others = ", ".join(filter(formats_of, registry.NAMES))
            raise IllegalError(f"other programs' formats are for {others}, not {self.game}")
        return formats

    def _origin_now(self) -> Cell | None:
        if self._origin is None or any(map(is_correction, self._history)):
            return None
        return self._formats().origin_after(self._start, self._history, self._origin)

    def record(self) -> str:
        """The start and the history, as one line that `parse` reads back."""
        return f"{self.start} moves={','.join(self._history)}" if self._history else str(self)

    def __str__(self) -> str:
        return " ".join([self.game, *(f"{name}={value}" for name, value in self._game.fields().items())])

    def __repr__(self) -> str:
        if self._rules:
            return f"sheepsearch.parse({str(self)!r}, {self._rules!r})"
        return f"sheepsearch.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position) or str(self) != str(other):
            return False
        return rulebook.load(self.game, self._rules) == rulebook.load(other.game, other._rules)

    def __hash__(self) -> int:
        return hash(str(self))

    def __copy__(self) -> "Position":
        return self

    def __deepcopy__(self, _: object) -> "Position":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return parse, ("\n".join([self.record(), *_lot_comments(self)]), self._rules)


def game_of(position: Position) -> Game:
    """The inside of a position, for the rest of the library."""
    if not isinstance(position, Position):
        raise TypeError(f"expected a Position, as parse() returns, not {type(position).__name__}")
    return position._game


def passings(position: Position) -> list[str]:
    """A clause for each player who was passed over on the way to this turn."""
    game = position._game
    return [f"{PLAYERS[player]} {game.passing} and is passed over" for player in game.passed_over(position._before)]


def drawing_of(
    position: Position,
    lines: Sequence[Sequence[str]],
    caption: str,
    owners: Owners | None = None,
    cells: Sequence[str] = (),
) -> "Drawing":
    """With these legal lines of moves marked, the first one most strongly."""
    from .pictures.painting import paint  # late, for most commands draw only text
    from .pictures.scene import ring_marks, scenery_of, share_marks

    scenery, game = scenery_of(position.game), position._game
    chosen, *others = (scenery.marks(game, line) if line else [] for line in lines or [()])
    shares = share_marks(owners or {}, LIKELY)
    drawing = paint(scenery.scene(game), chosen, [*others, shares, ring_marks(cells)])
    if legend := "A disc shows who is likely to take a hex." if shares else scenery.legend:
        drawing.note(legend)
    for note in (caption or position.standing).splitlines():
        drawing.paragraph(note)
    return drawing


def play_at(position: Position, place: int) -> Position:
    """Play the move at this place in `moves()`, without naming the others."""
    game = position._game
    code = game.turn.codes[place]
    return position._followed_by((game.namer()(code),), game, game.after(code), 0)


def play_by_lot(position: Position, move: str) -> Position:
    """Like `play`, for a move that was drawn at random even if it is a player's."""
    after = position.play(move)
    if position.turn != "chance":
        after._by_lot |= {len(position.history)}
    return after


def rules_of(position: Position) -> str | None:
    """The text of its rules file."""
    return position._rules


def seed_advice(position: Position) -> str:
    """How to leave chance's turn to chance. `seed=` acts before `moves=`, so it cannot be added to a record."""
    if not position.history:
        return "add seed=1"
    return f'ask about "{position} seed=1"{" with the same rules file" if position._rules else ""}'


def plies_by_lot(position: Position) -> frozenset[int]:
    return position._by_lot


def record_lines(position: Position) -> list[str]:
    """The record for a file, with comments from which `parse` takes back the rules file and the moves drawn by lot."""
    rules = [f"{RULES_MARK} {line}".rstrip() for line in (position._rules or "").splitlines()]
    return [*rules, position.record(), *_lot_comments(position)]


def _lot_comments(position: Position) -> list[str]:
    numbers = ",".join(str(ply + 1) for ply in sorted(position._by_lot))
    return [f"# moves drawn by lot: {numbers}"] if numbers else []


def parse(text: str, rules: str | None = None) -> Position:
    """Read a position line, a picture or a record. `rules` is the text of a rules file."""
    document = read_document(text)
    if rules is not None:
        rules = clean_rules(rules)
    elif RULES_MARK in text:
        rules = _rules_in_comments(text)
    kind = game_named(document.game)
    fields = document.fields
    fields.check_names((*kind.field_names, "moves", "seed"))
    game = kind.read(fields, document.diagram, rulebook.load(kind.name, rules))
    position = Position(game, rules and rulebook.kept_form(rules), origin=document.origin)
    if fields.text("seed"):
        position = _set_up(position, fields.integer("seed", 0, 0, _WORD))
    position = position.play(*fields.entries("moves"))
    for numbers in _BY_LOT.findall(text):
        position._by_lot |= {int(number) - 1 for number in re.findall("[0-9]{1,9}", numbers)}
    return position


def _rules_in_comments(text: str) -> str | None:
    marked = (line.strip() for line in text.splitlines() if line.lstrip().startswith(RULES_MARK))
    return "\n".join(line.removeprefix(RULES_MARK).removeprefix(" ") for line in marked) or None


def load(path: str | os.PathLike[str], rules: str | None = None) -> Position:
    """Read a position from a file."""
    text = read_text(path)
    try:
        return parse(text, rules)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _set_up(position: Position, seed: int) -> Position:
    """Play the moves of `seed=`. Users rely on the result for ever, so it rests on names and weights alone."""
    numbers = _splitmix(seed)
    while position.turn == "chance" or game_of(position).is_setting_up():
        game = game_of(position)
        pick = (next(numbers) * sum(game.turn.weights)) >> _WORD_BITS
        for move, weight in sorted(zip(game.moves, game.turn.weights, strict=True)):
            pick -= weight
            if pick < 0:
                position = play_by_lot(position, move)
                break
    return position


def _splitmix(state: int) -> Iterator[int]:
    while True:
        state = (state + 0x9E3779B97F4A7C15) & _WORD
        bits = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _WORD
        yield bits ^ (bits >> 31)
