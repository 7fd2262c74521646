import argparse

import numpy as np

from sheepsearch.learning.driver import Course, Training
from sheepsearch_kernels.battle_sheep.network.forward import MAX_LAYERS

from ..weights import STORE
from . import upgrade

_LAYERS = 3


def _rounds(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("it takes 0 or more rounds")
    return int(text)


class BattleSheepCourse(Course):
    """What needs JAX is imported late, for the other processes import this file too."""

    title = "Battle Sheep"
    generations = 40
    least_generations = 0  # which leaves the playing network as it is
    store = STORE

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--rounds", type=_rounds, default=6, help="of proofs")
        parser.add_argument("--layers", type=int, choices=range(1, MAX_LAYERS + 1), help="of the network")

    def first_weights(self, options: argparse.Namespace) -> np.ndarray:
        from .parameters import export, random_values, values_in

        if options.start is None:
            learned = STORE.blank()
            export(random_values(options.layers or _LAYERS, np.random.default_rng(0)), learned[0])
        else:
            learned = upgrade.load_any(options.start)
            export(values_in(learned[0], options.layers or int(learned["network"]["depth"][0])), learned[0])
        return learned

    def train(self, training: Training, options: argparse.Namespace) -> None:
        from .stages import Playing, Proving, calibrate

        training.run(Playing(training.latest(Playing.name)), options.generations)
        proving = Proving(training.latest(Proving.name))
        training.keep(proving.latest)
        training.run(proving, options.rounds)
        if options.generations:
            calibrate(training, effort=(options.generations + 1) // 2)


if __name__ == "__main__":
    BattleSheepCourse().main(__package__)
