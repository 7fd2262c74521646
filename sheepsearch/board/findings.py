"""Reviewing a line of the tree, and judging a second try at one of its turns."""

import threading
from collections.abc import Sequence

from ..engine.run import Resources
from ..position import Position
from ..reviewing.report import Review
from ..reviewing.reviewer import review
from .stored import Findings, Judgement
from .tree import Node

_TRY_SECONDS = 0.2  # for each of the few searches


def findings_of(found: Review, nodes: Sequence[Node], viewer: str | None) -> Findings:
    """`nodes` has the node that each number of the record's moves leads to."""
    judgements = []
    for move in found.moves:
        end = nodes[move.ply + len(move.played)]
        mark = move.mark or ("hexes" if move.throws_hexes_away else None)
        judgements.append(
            Judgement(
                start=nodes[move.ply].id,
                end=end.id,
                number=end.number,
                player=move.player,
                played=list(move.played),
                chances=move.chances,
                mark=mark,
                better=list(move.better or ()),
                remark=move.remark,
            )
        )
    if not found.complete:
        verdict = "The review was stopped before the end."
    elif found.decided is None:
        verdict = found.verdict
    else:  # the board numbers turns that a review leaves out
        result = f"win for {' and '.join(found.decided_for)}" if found.decided_for else "draw"
        verdict = f"From turn {judgements[found.decided - 1].number} on, it is a proven {result}."
    return Findings(viewer, judgements, verdict)


def judge_try(
    before: Position, tried: Sequence[str], judgement: Judgement, resources: Resources, stop: threading.Event
) -> tuple[bool, str] | None:
    """Whether it is good, and words that do not give the answer away. None if it was stopped."""
    view = before.view(judgement.player)
    after = view.play(*tried)
    if after == view.play(*judgement.better):
        return True, "That is the engine's move."
    if after == view.play(*judgement.played):
        return False, "That is what was played in the game."
    found = review(after, time=_TRY_SECONDS, stop=stop, **resources)
    if not found.complete:
        return None
    move = found.moves[0]
    if move.mark:
        return False, f"That still costs about {100 * move.cost:.0f} points of win chance."
    if move.throws_hexes_away:
        return False, f"That still gives up about {move.hexes_lost:.1f} hexes."
    return True, "That is about as good as the engine's move."
