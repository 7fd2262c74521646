"""The Solve button."""

import threading
from collections.abc import Callable

from ..engine.engine import Engine
from ..position import Position, game_of
from ..results import Progress, Solution
from ..text.words import counted
from .advice import MAX_LINE
from .hooks import board_hooks
from .messages import Solving

MAX_SECONDS = 3600.0  # for each step
_SHARES = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def solve(
    position: Position, proof: Solving, report: Callable[[Solving], None], engine: Engine, stop: threading.Event
) -> None:
    """Fill in the proof, and report each change."""
    nodes, seconds = 0, 0.0

    def effort(more_nodes: int, more_seconds: float) -> str:
        return f"{nodes + more_nodes:,} positions in {seconds + more_seconds:.1f} s"

    def progress(now: Progress) -> None:
        proof.progress = "; ".join(filter(None, [effort(now.nodes, now.seconds), now.note]))
        proof.share_done = now.share_done
        report(proof)

    for step in board_hooks(position.game).solving_steps(game_of(position)):
        found = engine.solve(position, time=MAX_SECONDS, progress=progress, stop=stop, **step)
        nodes, seconds = nodes + found.nodes, seconds + found.seconds
        proof.progress = effort(0, 0)
        if found.result == "unknown":
            if not stop.is_set():
                proof.progress += ", which reached the time limit"
            break
        if "margin" not in step or found.margin is not None:
            proof.verdict, proof.line = _verdict(position, found), list(found.line[:MAX_LINE])
            proof.chance, proof.lead = _sure_chance(position, found), found.margin
            proof.steps += 1
        report(proof)
        if stop.is_set() or ("depth" in step and (found.horizon is None or found.win_chance == 1)):
            break
    proof.is_running = False
    report(proof)


def _sure_chance(position: Position, found: Solution) -> float | None:
    """The mover's, if advice can rest on it. Advice knows no secrets, and lets several rivals play for themselves."""
    chance = _SHARES[found.result] if found.win_chance is None else found.win_chance
    return None if game_of(position).has_secrets or (position.sides > 2 and chance < 1) else chance


def _verdict(position: Position, found: Solution) -> str:
    against = " against all others together" if position.sides > 2 else ""
    if game_of(position).has_secrets:
        against += " with every secret open"
    if found.win_chance is not None and (found.horizon or not found.certain):
        within = f" within {counted(found.horizon, 'turn')}" if found.horizon else ""
        return f"Proven: {found.player}'s chance to win{within}{against} is exactly {100 * found.win_chance:.6g}%."
    verdict = f"Proven: a {found.result} for {found.player}{against}."
    if found.margin is None:
        return verdict
    hexes, flocks = (f"{margin:+}" if margin else "0" for margin in (found.margin, found.flock_margin))
    return f"{verdict} The margin is {hexes} in hexes, and {flocks} in flocks."
