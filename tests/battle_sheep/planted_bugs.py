"""Show that the soundness check can fail: `python -m tests.battle_sheep.planted_bugs [NAME...]`

Each bug is planted in a copy of the kernels. The tests' own small sample must then find it. And when the solver
claims a false score, `verify` must refuse the proof file that is written for it.
"""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import sheepsearch_kernels
from sheepsearch.errors import ContradictionError
from sheepsearch.games.battle_sheep.game import BattleSheep
from sheepsearch_kernels.battle_sheep.solver.job import ALL_PRUNINGS

from . import soundness
from .sketches import ORIENTATIONS, plain_score

# The file in the solver's folder, and the text to replace
BUGS = {
    "the wait is a slide": (
        "node.py",
        {"WAIT = encode(1, 1, 0)": "WAIT = encode(0, 1, 0)", "assert is_spare_code(WAIT) and": "assert"},
    ),
    "the key has no waits": ("analysis.py", {"3 * waits + node.favoured": "node.favoured"}),
    "pools under real keys": ("analysis.py", {"3 * waits + node.favoured - OTHER": "waits"}),
    "no passing in a part": ("parts.py", {"waits = ENDLESS_WAITS": "waits = 0"}),
    "flocks under the short key": (
        "analysis.py",
        {"    key = key_in(node.full_key)\n": "    key = key_in(node.key)\n"},
    ),
    "the network drops moves": (
        "two_player.py",
        {"    elif depth >= _CHILD": "        count = min(count, 3)\n    elif depth >= _CHILD"},
    ),
    "a thread guesses": ("two_player.py", {" if look_again(proof, node) else expand(proof, node)": ""}),
    "a narrow pass is believed": (
        "two_player.py",
        {"if best >= node.target or is_stopped(proof.counters):": "if True:"},
    ),
}
SAMPLE = """
from tests.battle_sheep import soundness
for name in soundness.SAMPLE:
    print(name, flush=True)
    soundness.check_sample(name, 0)
"""
FALSE_PROOF = "from tests.battle_sheep.planted_bugs import false_proof; false_proof()"
SEEDS = 5  # samples in which to look for a false claim
KERNELS = Path(sheepsearch_kernels.__file__).parent


def source_with(name):
    """The path of the file within the kernels, and its text with the bug."""
    file, changes = BUGS[name]
    path = Path("battle_sheep", "solver", file)
    text = (KERNELS / path).read_text(encoding="utf-8")
    for right, wrong in changes.items():
        assert text.count(right) == 1, (name, right)
        text = text.replace(right, wrong)
    return path, text


def claimed_score(name, game):
    if name == soundness.LARGE:
        return soundness.whole_solver(game, game.turn.mover, None).lower
    return soundness.solved_score(game.rules, game.state, ALL_PRUNINGS, np.zeros(1024, np.uint64))


def false_claims(name, seed):
    """Positions, each with a score that the solver gives and a plainer search does not."""
    referee = soundness.referee if name == soundness.LARGE else plain_score
    for sketch, score in itertools.islice(
        soundness.scored(soundness.KINDS[name], seed, referee), soundness.SAMPLE[name]
    ):
        for game in (BattleSheep(*sketch.set_up(each)) for each in ORIENTATIONS):
            with contextlib.suppress(AssertionError, ContradictionError):  # the solver's own guard came first
                if (claimed := claimed_score(name, game)) != score:
                    yield game, claimed


def refusals():
    for seed, (index, (name, kind)) in itertools.product(range(SEEDS), enumerate(soundness.KINDS.items())):
        for game, claimed in false_claims(name, [seed, index]) if kind.players == 2 and name != soundness.HUGE else ():
            with contextlib.suppress(ContradictionError):
                found = soundness.verification_of(game, claimed)
                assert not found.valid, found
                yield found


def false_proof():
    """With the bug in place. Print why `verify` refuses the first false claim that gets as far as a file."""
    for found in itertools.islice(refusals(), 1):
        print(found.error.partition(": ")[2])


def run_with(name, *programs):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(KERNELS, Path(folder, KERNELS.name))
        path, text = source_with(name)
        (copy / path).write_text(text, encoding="utf-8")
        run = partial(subprocess.run, env=os.environ | {"PYTHONPATH": folder}, capture_output=True, text=True)
        return [run([sys.executable, "-c", program]) for program in programs]


def findings(name):
    """The kind of position that shows the bug, and the refusal of a false proof. Each is empty if there is none."""
    sample, proof = run_with(name, SAMPLE, FALSE_PROOF)
    assert not proof.returncode, proof.stderr
    if not sample.returncode:
        return "", proof.stdout.strip()
    assert "battle-sheep board=" in sample.stderr.splitlines()[-1], sample.stderr
    return sample.stdout.splitlines()[-1], proof.stdout.strip()


if __name__ == "__main__":
    missed = 0
    for bug in sys.argv[1:] or BUGS:
        kind, refusal = findings(bug)
        missed += not kind
        print(f"{bug}: {f'found in the kind {kind}' if kind else 'MISSED'}")
        print(f"  verify: {refusal or 'no false claim got as far as a file'}", flush=True)
    sys.exit(missed)
