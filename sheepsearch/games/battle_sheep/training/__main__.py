import argparse
import logging
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ....run import all_cores
from .. import weights
from .stages import learn_to_play, learn_to_prove, log


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Battle Sheep's weights from nothing.")
    parser.add_argument("output", type=Path, help="the .npz file to write, after each step")
    parser.add_argument("--generations", type=int, default=10, help="of self-play")
    parser.add_argument("--rounds", type=int, default=6, help="of proofs")
    options = parser.parse_args()
    if options.output.exists():
        parser.error(f"{options.output} exists")
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    network, problems = weights.blank(), []
    with ProcessPoolExecutor(all_cores()) as pool:
        for problems in learn_to_play(network, options.generations, pool):  # noqa: B007 - the last are kept
            weights.save(network, options.output)
        for _ in learn_to_prove(network, problems, options.rounds, pool):
            weights.save(network, options.output)


if __name__ == "__main__":
    main()
