"""Large proofs on all cores.

python -m benchmarks.proofs free 24 60     the endgame suite's positions with 24 free hexes, 60 s for each
python -m benchmarks.proofs openings 12 300    the first 12 openings, 300 s for each
"""

import contextlib
import sys

import sheepsearch
from sheepsearch.matches.outside import Program

from .common import openings, suite, yardstick_program

MEMORY = 4096  # MiB


def check(position: sheepsearch.Position, found: sheepsearch.Solution, side: str) -> str:
    """Play one side against the yardstick, which has 200 ms a move."""
    position = position.play(found.move) if side == found.player and found.move else position
    with contextlib.closing(Program([yardstick_program(), "best", "200"])) as yardstick:
        while position.winners is None:
            ours = position.turn == side
            position = position.play(
                sheepsearch.best(position, time=1).move if ours else yardstick.move_in(str(position), 60)
            )
    if position.winners == (side,):
        return f"{side} won against the yardstick."
    if found.result != "draw":
        return f"{side} DID NOT WIN against the yardstick."
    return f"{side} {'drew' if side in position.winners else 'LOST'} against the yardstick."


def safe_sides(found: sheepsearch.Solution) -> str:
    """Those who are proven not to lose."""
    return {"win": found.player, "loss": "AB".replace(found.player, ""), "draw": "AB"}.get(found.result, "")


if __name__ == "__main__":
    kind, number, seconds = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
    endgames = [case["position"] for case in suite("endgames") if case["free"] == number]
    for index, line in enumerate(endgames if kind == "free" else openings(2)[:number], 1):
        start = sheepsearch.parse(line)
        solved = sheepsearch.solve(start, time=seconds, memory=MEMORY)
        played = " ".join(check(start, solved, side) for side in safe_sides(solved)) if kind == "openings" else ""
        print(
            f"{index:3} {solved.result:<8}{solved.move or '':<12}{solved.seconds:8.2f} s {solved.nodes:>15,}  {played}",
            flush=True,
        )
