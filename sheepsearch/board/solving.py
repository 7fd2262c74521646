"""The Solve button, and the proof file of what it has proved."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from ..engine.engine import Engine
from ..errors import IllegalError
from ..position import Position, game_of
from ..results import Progress, Result, Solution
from ..text.words import counted
from .advice import MAX_LINE
from .hooks import board_hooks
from .messages import Solving
from .stored import Answer
from .study import SHARES

MAX_SECONDS = 3600.0  # for each step
MAX_FILE_BYTES = 100_000_000
_OPPOSITES: dict[Result, Result] = {"win": "loss", "draw": "draw", "loss": "win"}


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

    hooks = board_hooks(position.game)
    for step in hooks.solving_steps(game_of(position)):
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
        if hooks.has_proof_files(game_of(position)) and not stop.is_set():
            proof.answers = proof.answers | _answers(position, found, engine, stop)
            report(proof)
        if stop.is_set() or ("depth" in step and (found.horizon is None or found.win_chance == 1)):
            break
    proof.is_running = False
    report(proof)


def _answers(position: Position, found: Solution, engine: Engine, stop: threading.Event) -> dict[str, Answer]:
    """To each move of a player who is lost, and otherwise to each reply to the proof's move."""
    first = () if found.result == "loss" else found.line[:1]
    position = position.play(*first)
    if position.turn is None or (first and position.turn == found.player):
        return {}
    answers = {}
    for reply in engine.solve(position, all_moves=True, time=MAX_SECONDS, stop=stop).candidates or ():
        if reply.certain and reply.line[1:]:
            moves_again = position.play(reply.line[0]).turn == position.turn
            result = reply.result if moves_again else _OPPOSITES[reply.result]
            answers[" ".join([*first, reply.line[0]])] = Answer(result, list(reply.line[1:][:MAX_LINE]))
    return answers


def proof_file(
    position: Position, proof: Solving, report: Callable[[Solving], None], engine: Engine, stop: threading.Event
) -> bytes | None:
    """For all that the proof says. None if it is stopped."""

    def progress(now: Progress) -> None:
        proof.progress = f"Writing the proof file: {now.nodes:,} positions in {now.seconds:.1f} s"
        report(proof)

    with tempfile.TemporaryDirectory() as folder:
        path, margin = Path(folder, "proof"), proof.lead is not None
        found = engine.solve(position, margin=margin, proof=path, time=MAX_SECONDS, progress=progress, stop=stop)
        if stop.is_set():
            return None
        if not found.proof or path.stat().st_size > MAX_FILE_BYTES:
            raise IllegalError("this proof is too large for the board: write it with `sheepsearch solve --proof`")
        return path.read_bytes()


def _sure_chance(position: Position, found: Solution) -> float | None:
    """The mover's, if advice can rest on it. Advice knows no secrets, and lets several rivals play for themselves."""
    chance = SHARES[found.result] if found.win_chance is None else found.win_chance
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
