"""A move generator for `perft --against`: the slides of Battle Sheep with two players. It has a bug to find."""

import re
import sys

DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
OTHER = {"A": "B", "B": "A"}


def slides(free, stacks, player):
    found = []
    for start, (owner, sheep) in stacks.items():
        for dq, dr in DIRECTIONS if owner == player else []:
            end = start
            while (end[0] + dq, end[1] + dr) in free:
                end = (end[0] + dq, end[1] + dr)
            if end != start:
                found += [(start, end, moved) for moved in range(1, sheep)]
        if found and player == "B":  # the bug: B's other stacks are forgotten
            break
    return found


def legal(free, stacks, player):
    return slides(free, stacks, player) or slides(free, stacks, OTHER[player])


def play(free, stacks, player, move):
    start, end, moved = move
    owner, sheep = stacks[start]
    return free - {end}, stacks | {start: (owner, sheep - moved), end: (owner, moved)}, OTHER[owner]


def count(state, depth):
    if depth <= 1:
        return len(legal(*state)) if depth else 1
    return sum(count(play(*state, move), depth - 1) for move in legal(*state))


def name(move):
    (q1, r1), (q2, r2), moved = move
    return f"{chr(97 + q1)}{r1 + 1}-{chr(97 + q2)}{r2 + 1}:{moved}"


for line in sys.stdin:
    depth, _, *words = line.split()
    fields = dict(word.split("=") for word in words)
    rows = [re.findall(r"\d+[AB]|.", row) for row in fields["board"].split("/")]
    cells = {(q, r): text for r, row in enumerate(rows) for q, text in enumerate(row)}
    free = {cell for cell, text in cells.items() if text == "."}
    stacks = {cell: (text[-1], int(text[:-1])) for cell, text in cells.items() if text[-1] in OTHER}
    state = free, stacks, fields.get("turn", "A")
    for played in fields["moves"].split(",") if "moves" in fields else []:
        state = play(*state, next(move for move in legal(*state) if name(move) == played))
    for move in legal(*state):
        print(name(move), count(play(*state, move), int(depth) - 1))
    print("end", flush=True)
