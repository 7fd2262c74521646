"""A study as the page gets it. All of it is made from what the viewer has seen."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ..errors import InputError
from ..position import Position, game_of, record_lines
from .advice import MAX_LINE
from .scene import Mark, Offer, Scene, sentence
from .study import Study
from .tree import CHANCE, Node

Export = Literal["record", "line", "svg", "link"]

_MOST_TOLD = 2  # of a run of chance's moves


class Shown(Struct):
    """The position at the cursor."""

    game: str
    title: str
    node: int
    scene: Scene
    offer: Offer
    turn: str | None
    standing: str
    position: str
    last_marks: list[Mark]
    last_words: str
    seats: list[str] | None
    viewer: str | None
    viewers: list[str | None]
    overlay_name: str
    is_variation: bool
    is_end: bool
    can_seat: bool
    can_take_back: bool
    can_ask_engine: bool  # to make the next move
    no_advice: str | None  # why there is none
    no_proof: str | None


class Frame(Struct):
    scene: Scene
    marks: list[Mark]
    words: str


def shown(study: Study) -> Shown:
    node, hooks = study.cursor, study.hooks
    seen = study.seen(node)
    barrier = study.barrier(node)
    last_marks, last_words = _recent_play(study)
    return Shown(
        game=seen.game,
        title=hooks.title,
        node=node.id,
        scene=hooks.scene(game_of(seen)),
        offer=Offer(sentence(barrier) if seen.turn else "", []) if barrier else hooks.offer(game_of(seen)),
        turn=seen.turn,
        standing=node.position.standing,
        position=str(seen),
        last_marks=last_marks,
        last_words=last_words,
        seats=study.seats,
        viewer=study.viewer,
        viewers=study.viewers(),
        overlay_name=hooks.overlay_name,
        is_variation=any(each.parent and each.parent.children[0] is not each for each in node.path()),
        is_end=not node.children,
        can_seat=not study.table,
        can_take_back=bool(study.seats and study.last_own_turn()),
        can_ask_engine=seen.turn in seen.players and (study.knows_mover(node) or not study.table),
        no_advice=why_no_advice(study),
        no_proof=why_no_proof(study),
    )


def _recent_play(study: Study) -> tuple[list[Mark], str]:
    """The marks and the words of the last turn. What chance then did is told with it, unless that has its own marks."""
    turn = study.cursor.turn_so_far()
    marks, words = _told(study, turn)
    if turn and turn[0].mover == CHANCE and not (marks or turn[0].is_correction) and turn[0].parent:
        marks, earlier = _told(study, turn[0].parent.turn_so_far())
        words = f"{earlier} {words}".strip()
    return marks, words


def _told(study: Study, turn: list[Node]) -> tuple[list[Mark], str]:
    """Draws that the viewer did not see are left out."""
    if turn and turn[0].is_correction:
        return [], "The position was corrected."
    steps = [(game_of(study.seen(node.parent)), study.seen_move(node)[0]) for node in _telling(turn) if node.parent]
    if not steps or any(move not in game.moves for game, move in steps):
        return [], ""
    words = "; ".join(game.describe(move) for game, move in steps)
    if turn[0].mover == CHANCE:
        return study.hooks.marks_after(*steps[-1]), sentence(words)
    moves = [move for _, move in steps]
    marks = study.hooks.marks(steps[0][0], moves) if moves[1:] else study.hooks.marks_after(*steps[0])
    return marks, f"{turn[0].mover}: {words}."


def _telling(turn: list[Node]) -> list[Node]:
    """Of a long run of chance's moves, only the ends: a night's card, and the item that fell last."""
    is_long_run = len(turn) > _MOST_TOLD and turn[0].mover == CHANCE
    return [turn[0], turn[-1]] if is_long_run else turn


def why_no_advice(study: Study) -> str | None:
    turn = study.cursor.position.turn
    if turn is None:
        return "The game is over."
    if turn == CHANCE:
        return "Advice comes once chance has moved."
    if not study.knows_mover(study.cursor):
        return f"Advice for {turn} would need {turn}'s secrets."
    return None


def why_no_proof(study: Study) -> str | None:
    if study.cursor.position.turn in (None, CHANCE):
        return "Solving needs a player to move."
    if study.table:
        return "Solving needs every secret, and this game holds only one player's."
    if study.hides:
        return "Solving needs every secret. In an analysis, choose to see everything first."
    return None


def frames(study: Study, moves: Sequence[str]) -> list[Frame]:
    """A line played out. It ends early where a search's guess at a secret does not fit the view."""
    position, found = study.seen(study.cursor), []
    for move in moves[:MAX_LINE]:
        game = game_of(position)
        if move not in game.moves:
            break
        who = "" if position.turn == CHANCE else f"{position.turn}: "
        position = position.play(move)
        marks = study.hooks.marks_after(game, move)
        found.append(Frame(study.hooks.scene(game_of(position)), marks, sentence(who + game.describe(move))))
    return found


def export(study: Study, kind: Export, marked: Sequence[str]) -> str:
    """A record up to the cursor or to the end of its line, or a picture with some moves marked."""
    if kind == "svg":
        return study.seen(study.cursor).svg(marked) + "\n"
    record, _ = study.seen_record(study.cursor.end() if kind == "line" else study.cursor)
    return "\n".join(record_lines(record)) + ("" if kind == "link" else "\n")


def marks_of(study: Study, position: Position, turn: Sequence[str]) -> list[Mark]:
    """None for a stored turn that does not fit."""
    try:
        position.play(*turn)
    except InputError:
        return []
    game = game_of(position)
    return study.hooks.marks(game, turn) if turn and turn[0] in game.moves else []
