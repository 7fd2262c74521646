"""What a proof file costs, beside the `solve` that it backs.

python -m benchmarks.certificates                    the hard, close and pastures suites, on one thread
python -m benchmarks.certificates tuning --threads 2 --each
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import sheepsearch

from .common import suite

SUITES = ("hard", "close", "pastures")


def measure(line: str, path: Path, threads: int) -> np.ndarray:
    """The seconds of `solve`, of `solve --proof` and of `verify`, then the search's nodes and the file's bytes."""
    position = sheepsearch.parse(line)
    plain = sheepsearch.solve(position, threads=threads)
    proved = sheepsearch.solve(position, threads=threads, proof=path)
    checked = sheepsearch.verify(path, threads=threads)
    if not (checked.valid and checked.result == proved.result == plain.result):
        raise SystemExit(f"{line}: {checked.error or 'the results differ'}")
    return np.array([plain.seconds, proved.seconds, checked.seconds, plain.nodes, path.stat().st_size])


def row(label: str, figures: np.ndarray) -> str:
    plain, proved, checked, nodes, size = figures
    return f"{label:<10}{plain:9.2f}{proved / plain:9.2f}{checked / plain:9.2f}{size / nodes:14.3f}{size:14,.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", default=SUITES)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--each", action="store_true", help="print each position's figures too")
    options = parser.parse_args()
    print(f"{'':<10}{'solve, s':>9}{'--proof':>9}{'verify':>9}{'bytes a node':>14}{'bytes':>14}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.suites:
            total = np.zeros(5)
            for index, case in enumerate(suite(name), 1):
                if case.get("result") != "unknown":
                    figures = measure(case["position"], Path(folder, "proof"), options.threads)
                    total += figures
                    if options.each:
                        print(row(f"  {index}", figures), flush=True)
            print(row(name, total), flush=True)
