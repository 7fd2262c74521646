"""Reviewing a line of the tree, and judging a second try at one of its turns."""

import threading
from collections.abc import Sequence

from msgspec.structs import replace

from ..engine.engine import Engine
from ..position import Position
from ..reviewing.report import Review
from ..reviewing.reviewer import review
from .stored import Findings, Judgement
from .study import Study
from .tree import Node

_TRY_NODES = 20_000  # for each of a few searches. A time would make the verdict depend on how busy the machine is.
_ANSWER = "better "  # starts the part of a remark that gives it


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


def keep_review(study: Study, findings: Findings, is_complete: bool) -> bool:
    """It replaces the reviews that judged no other turns. A stopped one is kept only if it has judged a new turn."""
    ends = _ends(findings)
    same_eyes = [each for each in study.reviews if each.viewer == findings.viewer]
    if not ends or (not is_complete and any(ends <= _ends(each) for each in same_eyes)):
        return False
    study.reviews = [*(each for each in study.reviews if not (each in same_eyes and _ends(each) <= ends)), findings]
    return True


def _ends(findings: Findings) -> set[int]:
    return {each.end for each in findings.judgements}


def _reviews_in_sight(study: Study) -> list[Findings]:
    """Those that were made through the viewer's eyes, less the turns that have been deleted. The latest comes first."""
    found = []
    for findings in reversed(study.reviews):
        judgements = [each for each in findings.judgements if each.end in study.tree.nodes]
        if findings.viewer == study.viewer and judgements:
            verdict = (
                findings.verdict if judgements == findings.judgements else "The line has changed since its review."
            )
            found.append(Findings(findings.viewer, judgements, verdict))
    return found


def review_at(study: Study, node: Node) -> Findings | None:
    """The one that has judged most of the line through the node."""
    if not (reviews := _reviews_in_sight(study)):
        return None
    line = {each.id for each in study.tree.end_of(node).path()}
    return max(reviews, key=lambda findings: len(_ends(findings) & line))


def review_with(study: Study, end: int) -> Findings | None:
    """One that has judged this turn, and for choice the one that is shown."""
    reviews = [review_at(study, study.cursor), *_reviews_in_sight(study)]
    return next((each for each in reviews if each and end in _ends(each)), None)


def without_answers(findings: Findings, answered: set[int]) -> Findings:
    """The better moves would spoil a retry, so they are sent only for the turns whose answers were asked for."""

    def hidden(judgement: Judgement) -> Judgement:
        parts = (part for part in judgement.remark.split("; ") if not part.startswith(_ANSWER))
        return judgement if judgement.end in answered else replace(judgement, better=[], remark="; ".join(parts))

    return replace(findings, judgements=list(map(hidden, findings.judgements)))


def judge_try(
    before: Position, tried: Sequence[str], judgement: Judgement, engine: Engine, stop: threading.Event
) -> tuple[bool, str] | None:
    """Whether it is good, and words that do not give the answer away. None if it was stopped."""
    view = before.view(judgement.player)
    after = view.play(*tried)
    if after == view.play(*judgement.better):
        return True, "That is the engine's move."
    if after == view.play(*judgement.played):
        return False, "That is what was played in the game."
    engine.forget()  # so that the same try always gets the same verdict
    found = review(after, engine=engine, nodes=_TRY_NODES, threads=1, stop=stop)
    if not found.complete:
        return None
    move = found.moves[0]
    if move.mark:
        return False, f"That still costs about {100 * move.cost:.0f} points of win chance."
    if move.throws_hexes_away:
        return False, f"That still gives up about {move.hexes_lost:.1f} hexes."
    return True, "That is about as good as the engine's move."
