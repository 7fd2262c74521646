"""Battle Sheep's strength, at 50 ms a move unless said: `python -m benchmarks.strength [MATCH]...`"""

import sys

import sheepsearch

from .common import openings, yardstick_program


def play(starts: list[str], first: str, second: str) -> None:
    rival = f"run:{yardstick_program()} {second} 50" if second in ("best", "uct") else second
    parallel = 1 if "threads" in first else None
    result = sheepsearch.match([sheepsearch.parse(line) for line in starts], [first, rival], parallel=parallel)
    low, high = result.score_interval
    games = f"+{result.wins} ={result.draws} -{result.losses}, {result.forfeits} forfeits"
    print(f"{first} against {second}: {result.score:.1%} ({low:.1%} to {high:.1%}), {games}", flush=True)


def fresh(players: int, count: int) -> list[str]:
    """Random pastures with no stacks on them. The yardstick cannot place stacks, so it plays from the openings."""
    return [f"battle-sheep players={players} seed={seed}" for seed in range(1, count + 1)]


MATCHES = {
    "best": (openings(2), "auto", "best"),
    "uct": (openings(2), "auto", "uct"),
    "three": (openings(3) * 2, "auto", "uct"),
    "four": (openings(4), "auto", "uct"),
    "tenth-best": (openings(2), "auto:time=0.005", "best"),
    "tenth-uct": (openings(2), "auto:time=0.005", "uct"),
    "threads": (openings(2) * 2, "auto:time=0.01,threads=2", "auto:time=0.01"),
    "alphabeta": (fresh(2, 100), "alphabeta:time=0.005", "mcts:time=0.005"),
    "stacks": (fresh(2, 100), "auto:time=0.005", "auto:time=0.005,random=stacks"),
    "tiles": (["battle-sheep"] * 100, "auto:time=0.02", "auto:time=0.02,random=tiles"),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or MATCHES:
        print(f"{name:<12}", end="")
        play(*MATCHES[name])
