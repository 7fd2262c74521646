"""Our MCTS beside OpenSpiel's on two-player Battle Sheep: simulations a second, and the score at equal time.

OpenSpiel's is its C++ UCT with one random rollout a leaf. It calls into Python for every move, since the game is
written there, so its figures are what a user of `sheepsearch.openspiel` gets, and not the speed of its own code.

    python benchmarks/openspiel_mcts.py [--openings N] [--time SECONDS]
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import pyspiel

import sheepsearch
import sheepsearch.openspiel

OPENINGS = Path(__file__).parent.parent / "tests" / "suites" / "battle-sheep-openings.jsonl"
EXPLORATION = 2.0  # the default of OpenSpiel's MCTS example
MEMORY = 256  # MiB
NO_LIMIT = 2**30


def theirs(state, seconds, seed):
    """A move, and the number of simulations. `MCTSBot.step` has crashed on games written in Python."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(
        state.get_game(), evaluator, EXPLORATION, NO_LIMIT, MEMORY, True, seed, False, max_wall_clock_time=seconds
    )
    root = bot.mcts_search(state)
    return root.best_child().action, root.explore_count


def ours(state, seconds, seed):
    found = sheepsearch.best(state.position, searcher="mcts", time=seconds, memory=MEMORY, threads=1, seed=seed)
    return state.string_to_action(found.move), found.nodes


def start_of(line):
    board = next(word for word in line.split() if word.startswith("board=")).removeprefix("board=")
    state = pyspiel.load_game("battle_sheep", {"board": board}).new_initial_state()
    assert state.position == sheepsearch.parse(line)
    return state


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--openings", type=int, default=10, help="each is played from both seats")
    parser.add_argument("--time", type=float, default=0.12, help="seconds a move")
    options = parser.parse_args()
    lines = [json.loads(line)["position"] for line in OPENINGS.read_text().splitlines()]
    lines = [line for line in lines if len(sheepsearch.parse(line).players) == 2][: options.openings]
    ours(start_of(lines[0]), options.time, 0)  # compiles

    simulations, seconds, results = Counter(), Counter(), Counter()
    for seed, line in enumerate(lines):
        for seats in ((ours, theirs), (theirs, ours)):
            state = start_of(line)
            while not state.is_terminal():
                player, started = seats[state.current_player()], time.perf_counter()
                action, count = player(state, options.time, seed)
                simulations[player] += count
                seconds[player] += time.perf_counter() - started
                state.apply_action(action)
            results[state.returns()[seats.index(ours)]] += 1

    for name, player in (("sheepsearch", ours), ("OpenSpiel, calling into Python", theirs)):
        print(
            f"{name}: {simulations[player] / seconds[player]:,.0f} simulations a second, {seconds[player]:.1f} s in all"
        )
    score = (results[1] + results[0] / 2) / results.total()
    print(f"sheepsearch at {options.time} s a move: +{results[1]} ={results[0]} -{results[-1]}, score {score:.1%}")


if __name__ == "__main__":
    main()
