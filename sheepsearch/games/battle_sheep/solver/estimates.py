"""Telling the user how far a long proof has got, and how long it is likely to take."""

import logging
from typing import Any

from sheepsearch.engine.run import Run

from .proof import Node, Proof

_FIRST_ESTIMATE = 2.0  # seconds
_WARNING_AFTER = 30.0
_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86_400, 31_557_600
_UNITS = (("years", _YEAR), ("days", _DAY), ("hours", _HOUR), ("minutes", _MINUTE), ("seconds", 1))
_FOR_EVER = 1000 * _YEAR
_DAMPING = 0.7  # The dearest moves come first, so the others miss their predictions by less than those did.

_log = logging.getLogger("sheepsearch.solve")


def nodes_left(proof: Proof, node: Node, scale: float = 1.0) -> float:
    """The moves that have been started show how far off the predictions are. Those of the others are scaled by that."""
    if node.score is not None:
        return 0.0
    if node.children is None:
        return scale * node.size
    if not proof.needs_all_moves(node):
        return nodes_left(proof, node.open_children[0], scale)
    started = [child for child in node.children if child.children is not None or child.score is not None]
    left = sum(nodes_left(proof, child, scale) for child in started)
    if started:
        scale = (left + sum(child.nodes for child in started)) / sum(child.size for child in started)
    if any(child.size != node.children[0].size for child in node.children):
        scale **= _DAMPING
    return left + scale * sum(child.size for child in node.open_children if child.children is None)


class Estimator:
    """For one test of a target."""

    def __init__(self, proof: Proof, run: Run, has_checkpoint: bool) -> None:
        self._proof = proof
        self._run = run
        self._has_checkpoint = has_checkpoint
        self._has_warned = False

    def progress(self) -> dict[str, Any]:
        """The fields of a `Progress`. There are none while the proof is still one job."""
        run, root = self._run, self._proof.root
        if root.children is None or root.score is not None or run.seconds < _FIRST_ESTIMATE or not run.nodes:
            return {}
        left = nodes_left(self._proof, root)
        seconds = left * run.seconds / run.nodes
        if seconds >= _DAY and run.seconds >= _WARNING_AFTER and not self._has_warned:
            self._has_warned = True
            advice = "" if self._has_checkpoint else " A checkpoint would let you stop it and go on later."
            _log.warning("This proof is likely to take %s more.%s", in_words(seconds), advice)
        return {"share_done": root.nodes / (root.nodes + left), "seconds_left": seconds}


def in_words(seconds: float) -> str:
    """Roughly, as in `about 40 minutes`."""
    if seconds >= _FOR_EVER:
        return "over 1,000 years"
    unit, length = next(((unit, length) for unit, length in _UNITS if seconds >= 2 * length), _UNITS[-1])
    count = max(2, round(seconds / length))
    return f"about {round(count, 1 - len(str(count)))} {unit}"
