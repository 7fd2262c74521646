import argparse
import logging
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from sheepsearch_kernels.cores import all_cores

from .. import weights
from .model import Model, QuickPolicy
from .stages import learn_to_play, learn_to_prove, log


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Battle Sheep's weights from nothing.")
    parser.add_argument("output", type=Path, help="the .npz file to write, after each step")
    parser.add_argument("--generations", type=int, default=40, help="of self-play")
    parser.add_argument("--rounds", type=int, default=14, help="of proofs")
    options = parser.parse_args()
    if options.output.exists():
        parser.error(f"{options.output} exists")
    if options.generations < 1 or options.rounds < 0:
        parser.error("it takes at least 1 generation, and 0 or more rounds")
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    generator = np.random.default_rng(0)
    model = Model(generator)
    learned = weights.blank()
    with ProcessPoolExecutor(all_cores()) as pool:
        for games in learn_to_play(model, learned, options.generations, pool):  # noqa: B007 - the last are kept
            weights.save(learned, options.output)
        for _ in learn_to_prove(QuickPolicy(generator, model.quick), learned, games, options.rounds, pool):
            weights.save(learned, options.output)


if __name__ == "__main__":
    main()
