"""Show that the soundness check can fail: `python -m tests.battle_sheep.planted_bugs [NAME...]`

Each bug is planted in a copy of the kernels. The tests' own small sample must then find it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import sheepsearch_kernels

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
    "a thread guesses": ("two_player.py", {" and not look_again(proof, node):": " and node.ply < 0:"}),
}
SAMPLE = """
from tests.battle_sheep import soundness
for name in soundness.SAMPLE:
    print(name, flush=True)
    soundness.check_sample(name, 0)
"""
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


def finder_of(name):
    """The kind of position that shows the bug, or None."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(KERNELS, Path(folder, KERNELS.name))
        path, text = source_with(name)
        (copy / path).write_text(text, encoding="utf-8")
        environment = os.environ | {"PYTHONPATH": folder}
        done = subprocess.run([sys.executable, "-c", SAMPLE], env=environment, capture_output=True, text=True)
    if not done.returncode:
        return None
    last_words = done.stderr.splitlines()[-1]
    assert "battle-sheep board=" in last_words, done.stderr
    return done.stdout.splitlines()[-1]


if __name__ == "__main__":
    missed = 0
    for bug in sys.argv[1:] or BUGS:
        kind = finder_of(bug)
        missed += kind is None
        print(f"{bug}: {f'found in the kind {kind}' if kind else 'MISSED'}", flush=True)
    sys.exit(missed)
