"""Proof files with a random change. None may be accepted for a false claim, and none may raise an exception.

python -m tests.battle_sheep.mutations 10000

It runs under a cap on memory, and on the time for each file.
"""

import gzip
import itertools
import random
import re
import resource
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

import sheepsearch
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch.games.battle_sheep.solver.jobs import name_of
from sheepsearch.position import game_of
from sheepsearch.verifying.rules import HEX_SCORE

from . import sketches

KIND = sketches.Kind(free=range(8, 14), heights=(1, 1, 2, 3, 4, 5), moves_left=range(8, 12))
SET_UPS = ("battle-sheep tiles=2 sheep=3", "battle-sheep board=.../.../.. sheep=4")
MOST_BYTES, MOST_SECONDS = 1 << 30, 10  # of data, and for one file


def changed_bytes(generator, data):
    place, length = generator.randrange(len(data)), generator.choice([1, 1, 2, 8, 100])
    other = generator.randrange(len(data))
    step = bytes([generator.choice([generator.randrange(12), generator.randrange(16, 32), generator.randrange(256)])])
    return generator.choice(
        [
            data[:place] + step + data[place + 1 :],
            data[:place] + step + data[place + 1 :],
            data[:place] + step * length + data[place:],
            data[:place] + data[place + length :],
            data[:place] + data[other : other + length] + data[place + length :],
            data[:place],
        ]
    )


def changed_number(generator, data):
    found = generator.choice(list(re.finditer(rb"-?[0-9]+", data)))
    number = generator.choice([int(found[0]) - 1, int(found[0]) + 1, 0, 1 << 24, 10**9 - 1, 10**30])
    return data[: found.start()] + str(number).encode() + data[found.end() :]


def changed_claim(generator, line):
    """So that it is still well formed, for the most part."""
    pattern, words = generator.choice(
        [
            (rb"win|draw|loss", [b"win", b"draw", b"loss"]),
            (rb"[AB]", [b"A", b"B"]),
            (rb"\.|[0-9]+[AB]", [b".", b"-", b"1A", b"1B", b"2A", b"2B"]),
        ]
    )
    found = generator.choice(list(re.finditer(pattern, line)) or list(re.finditer(rb"[AB]", line)))
    return line[: found.start()] + generator.choice(words) + line[found.end() :]


def mutated(generator, proof):
    """A change to the packed bytes rarely gets past their checksum, so most changes are made before packing."""
    line, _, packed = proof.partition(b"\n")
    body, kind = gzip.decompress(packed), generator.randrange(8)
    if kind == 0:
        return changed_bytes(generator, proof)
    if kind <= 4:
        line = (changed_number if kind == 1 else changed_claim)(generator, line)
    if kind >= 4:
        body = (changed_number if kind == 5 else changed_bytes)(generator, body)
    return line + b"\n" + gzip.compress(body, 1)


def is_true(found):
    game = game_of(sheepsearch.parse(found.position))
    if game.is_sliding:
        score = sketches.plain_score(game.rules, game.state, 10**9)
    else:
        solved = sheepsearch.solve(sheepsearch.parse(found.position), margin=True)
        score = HEX_SCORE * solved.margin + solved.flock_margin
    if found.margin is not None:
        return score == HEX_SCORE * found.margin + found.flock_margin
    return found.result == ("win" if score > 0 else "loss" if score else "draw")


def proofs(count, path):
    lines = [name_of(BattleSheep(*sketch.set_up())) for sketch in itertools.islice(sketches.sketches(KIND, 0), count)]
    for index, line in enumerate([*lines, *SET_UPS]):
        sheepsearch.solve(sheepsearch.parse(line), margin=index % 3 == 0, proof=path, threads=1)
        yield path.read_bytes()


def try_mutations(count):
    generator, outcomes = random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof")
        originals = list(proofs(30, path))
        assert sheepsearch.verify(path).valid
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        while outcomes.total() < count:
            changed = mutated(generator, generator.choice(originals))
            if changed in originals:
                continue
            path.write_bytes(changed)
            signal.alarm(MOST_SECONDS)  # which ends the process, even in a kernel
            found = sheepsearch.verify(path, threads=1)
            signal.alarm(0)
            assert is_true(found) if found.valid else found.error, changed
            outcomes["accepted, and true" if found.valid else "refused"] += 1
    return outcomes


if __name__ == "__main__":
    print(", ".join(f"{number:,} {outcome}" for outcome, number in try_mutations(int(sys.argv[1])).most_common()))
