"""Why one move is better than another. A game says how two moves differ, and the weightiest ways become sentences."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, NamedTuple

from ..text.cells import PLAYERS, Cell, cell_name
from ..text.words import sentence
from .root_move import RootMove
from .searcher import G

# The share of the weightiest contrast that a second one needs, if it agrees and if it does not
_WORTH_ADDING, _WORTH_A_BUT = 0.3, 0.5
_CLOSE = 0.003  # a win chance


class Contrast(NamedTuple):
    """One way in which the game goes differently after a move."""

    clause: str
    gain: float  # for the mover, roughly, in any unit that is the same for the whole game
    cells: Iterable[Cell] = ()


class Threat(NamedTuple):
    """The expected reply to the worse of two moves."""

    player: int
    turn: tuple[str, ...]
    harm: str = ""  # as in `which ...`. It is empty if there is none that the better move avoids.
    cells: Iterable[Cell] = ()

    def words(self, verb: str) -> str:
        answer = f"{PLAYERS[self.player]} {verb} {spoken(self.turn)}"
        return f"{answer}, which {self.harm}." if self.harm else f"{answer}."


class Reason(NamedTuple):
    text: str
    cells: tuple[str, ...] = ()  # that it speaks of
    compared: RootMove | None = None
    punishment: str = ""  # the part of the text that gives no better move away


class Reasoner(ABC, Generic[G]):
    """For the moves of one informed view. A game's `reasons.py` has a subclass."""

    def __init__(self, game: G) -> None:
        self.game = game
        self.mover = game.turn.mover
        self._by_weight: dict[tuple[tuple[str, ...], ...], list[Contrast]] = {}

    @abstractmethod
    def contrasts(self, move: RootMove, other: RootMove) -> Iterator[Contrast]:
        """Each says what holds after the move, and not after the other."""

    @abstractmethod
    def kind(self, move: RootMove) -> Hashable:
        """Moves of one kind have the same idea."""

    def whole_turn(self, move: RootMove) -> tuple[str, ...]:
        return move.turn

    def threat(self, worse: RootMove, better: RootMove) -> Threat | None:
        return None

    def remarks(self, move: RootMove) -> list[str]:
        """Sentences that set the move apart from any other."""
        return []

    def stake_in(self, player: int) -> float:
        """What a gain of this player is to the mover."""
        game = self.game
        return 1.0 if game.side(player) == game.side(self.mover) else -((game.players - 1) ** -0.5)

    def explain_best(self, move: RootMove, others: Iterable[RootMove]) -> Reason:
        """Against the first of the others that it is ahead of by more than a trifle, or else in any way."""
        tried = []
        for other in others:
            gains = [each.gain for each in self._sorted_contrasts(move, other)]
            if gains and max(gains) > max(0.0, -_WORTH_ADDING * min(gains)):
                return self.explain(move, other, is_better=True)
            tried.append(other)
        if not tried:
            return Reason(" ".join([*self.remarks(move), "It is the only move."]))
        other = max(tried, key=lambda each: bool(self._weightiest(move, each, is_better=True)))
        return self.explain(move, other, is_better=True)

    def explain(self, move: RootMove, other: RootMove, is_better: bool, called: str = "") -> Reason:
        """The other move is `called` this, if it must not be given away."""
        name = called or spoken(self.whole_turn(other))
        if move.is_as_good_as(other):
            return Reason(" ".join(self.remarks(move)) or f"It is exactly as good as {name}.", (), other)
        sentences = self.remarks(move)
        chosen = self._weightiest(move, other, is_better)
        cells = [cell for each in chosen for cell in each.cells]
        if chosen:
            first, *rest = chosen
            sentences.append(f"Compared with {name}, {first.clause}.")
            sentences += (
                sentence(each.clause if each.gain * first.gain > 0 else f"but {each.clause}") for each in rest
            )

        punishment = ""
        threat = self.threat(other, move) if is_better else self.threat(move, other)
        if threat and (threat.harm or not is_better):
            cells += threat.cells
            punishment = "" if is_better else threat.words("can answer")
            sentences.append(punishment or f"After {name}, {threat.words('could answer')}")
        is_close = _is_close(move, other) and not called
        if chosen and is_close:
            sentences.append("The two are about as good.")
        elif not chosen and len(sentences) == bool(punishment):
            sentences.insert(
                0, f"It is about as good as {name}." if is_close else f"No simple count sets it apart from {name}."
            )
        return Reason(" ".join(sentences), tuple(map(cell_name, sorted(set(cells)))), other, punishment)

    def _weightiest(self, move: RootMove, other: RootMove, is_better: bool) -> list[Contrast]:
        """The first agrees with the search. A second may be the price for it."""
        contrasts = self._sorted_contrasts(move, other)
        first = next((each for each in contrasts if each.gain and (each.gain > 0) == is_better), None)
        if first is None:
            return []
        others = [each for each in contrasts if each is not first and each.gain / first.gain >= _WORTH_ADDING]
        prices = [each for each in contrasts if -each.gain / first.gain >= _WORTH_A_BUT]
        return [first, *(others or prices)[:1]]

    def _sorted_contrasts(self, move: RootMove, other: RootMove) -> list[Contrast]:
        """The weightiest first."""
        if (lines := (move.line, other.line)) not in self._by_weight:
            self._by_weight[lines] = sorted(self.contrasts(move, other), key=lambda each: -abs(each.gain))
        return self._by_weight[lines]


def _is_close(move: RootMove, other: RootMove) -> bool:
    """A game with a score has more to go by than the win chance."""
    return move.extras is None and abs(move.win_chance - other.win_chance) < _CLOSE


def spoken(turn: tuple[str, ...]) -> str:
    """Quotes keep a move that is a word, or several, apart from the sentence."""
    text = " ".join(turn)
    return f"'{text}'" if turn[1:] or text.isalpha() else text
