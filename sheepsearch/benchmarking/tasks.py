"""The kinds of work that `bench` times in any game."""

from abc import abstractmethod
from dataclasses import dataclass

from ..engine.questions import best, perft, solve
from ..engine.run import Limits, Run
from .bench import play_randomly
from .workload import Task


@dataclass(frozen=True, kw_only=True)
class Repeated(Task):
    """Work for one thread, which each thread does by itself so many times."""

    times: int = 1

    @abstractmethod
    def once(self) -> int: ...

    def run(self, threads: int) -> tuple[int, float]:
        counts: list[int] = []
        run = Run(Limits(threads=threads))
        run.together([lambda: counts.extend([self.once() for _ in range(self.times)])] * run.threads)
        return sum(counts), run.seconds


@dataclass(frozen=True, kw_only=True)
class Walking(Repeated):
    """Listing and playing every move to a depth."""

    unit = "moves"
    depth: int

    def once(self) -> int:
        return perft(self.position, self.depth, bulk=False, threads=1).nodes


@dataclass(frozen=True, kw_only=True)
class RandomGames(Task):
    unit = "games"
    games: int

    def run(self, threads: int) -> tuple[int, float]:
        _, seconds = play_randomly(self.position, self.games, threads)
        return self.games * threads, seconds


@dataclass(frozen=True, kw_only=True)
class Searching(Task):
    """One search that the threads share. Its name is the searcher's, which may be `auto`."""

    unit = "nodes"
    nodes: int

    def run(self, threads: int) -> tuple[int, float]:
        found = best(self.position, searcher=self.name, nodes=self.nodes * threads, threads=threads)
        return found.nodes, found.seconds


@dataclass(frozen=True, kw_only=True)
class Solving(Task):
    """The start of a proof that the threads share."""

    unit = "nodes"
    nodes: int

    def run(self, threads: int) -> tuple[int, float]:
        found = solve(self.position, nodes=self.nodes * threads, threads=threads)
        return found.nodes, found.seconds
