import argparse
import logging
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from sheepsearch.errors import MalformedError
from sheepsearch.extras import needing
from sheepsearch_kernels.battle_sheep.network.forward import MAX_LAYERS
from sheepsearch_kernels.cores import all_cores
from sheepsearch_kernels.lowlevel.jit import Array

from .. import weights
from . import upgrade
from .progress import Progress

_LAYERS = 3


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"python -m {__package__}",
        description="Train Battle Sheep's weights. After an interruption, the same command goes on where it stopped.",
    )
    parser.add_argument("output", type=Path, help="the .npz file to write, after each step")
    parser.add_argument("--generations", type=int, default=40, help="of self-play")
    parser.add_argument("--rounds", type=int, default=14, help="of proofs")
    parser.add_argument("--start", type=Path, metavar="FILE", help="weights to start from, in place of random ones")
    parser.add_argument("--layers", type=int, choices=range(1, MAX_LAYERS + 1), help="of the network")
    return parser


def _first_weights(start: Path | None, layers: int | None) -> Array:
    from .parameters import export, random_values, values_in

    if start is None:
        learned = weights.blank()
        export(random_values(layers or _LAYERS, np.random.default_rng(0)), learned[0])
    else:
        learned = upgrade.load_any(start)
        export(values_in(learned[0], layers or int(learned["network"]["depth"][0])), learned[0])
    return learned


def _train(options: argparse.Namespace, progress: Progress) -> None:
    with needing("train"):
        from .stages import Training, log

    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    if options.output.exists():
        log.info("going on from %s", progress.folder)
    else:
        learned = _first_weights(options.start, options.layers)
        if progress.folder.exists():
            raise MalformedError(f"{progress.folder} is left from a training whose {options.output} is gone")
        progress.folder.mkdir()
        weights.save(learned, options.output)
    pool = ProcessPoolExecutor(all_cores(), multiprocessing.get_context("spawn"))  # JAX does not survive a fork
    try:
        training = Training(options.output, progress, pool)
        training.learn_to_play(options.generations)
        training.learn_to_prove(options.rounds)
        training.calibrate(effort=(options.generations + 1) // 2)
    finally:
        pool.shutdown(cancel_futures=True)
    progress.clear()


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    progress = Progress(options.output)
    if options.output.exists() and not progress.folder.exists():
        parser.error(f"{options.output} exists")
    if options.generations < 1 or options.rounds < 0:
        parser.error("it takes at least 1 generation, and 0 or more rounds")
    try:
        _train(options, progress)
    except (ModuleNotFoundError, MalformedError, OSError) as error:
        parser.exit(2, f"Error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. The same command goes on from the last step.\n")


if __name__ == "__main__":
    main()
