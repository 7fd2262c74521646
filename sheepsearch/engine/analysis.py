"""What a searcher is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sheepsearch_kernels.lowlevel.jit import Record

from ..game import Game
from .tree import Tree


def _uncalibrated(share: float) -> float:
    return share


@dataclass(frozen=True)
class Tuning:
    """The searchers' settings for a game and phase."""

    searcher: str = "mcts"  # what `auto` picks
    exploration: float = 1.0  # MCTS: the weight of the priors against the results
    root_breadth: float = 1.0  # MCTS: scales the exploration at the root
    rival_breadth: float = 1.0  # MCTS: scales it for the other players
    # MCTS: the choice is the one with the best mean less doubt / sqrt(visits). With none, it is the most visited one.
    doubt: float = 0.0
    caution: float = 0.1  # MCTS's first-play urgency: how much worse than its node an untried choice is taken to be
    win_span: float = 1.0  # MCTS: how much of the scale of shares a win takes up, where the rest is for a score
    caches_evaluations: bool = False  # MCTS: whether the game's kernels use the evaluation cache
    reduction: float = 0.5  # alpha-beta: plies off late moves, for each log(depth) * log(place)
    breadth: int = 0  # alpha-beta: the choices searched one ply deep, which double with each ply more; 0 for all
    deepen_proofs: bool = True  # exact alpha-beta: False goes straight to the full depth
    worlds: int = 1  # alpha-beta: how many redeals to average over
    handicaps: Mapping[int, float] = field(default_factory=dict)  # a hack: by how much these choices must be the best
    # How often a game is won that a search gave some share. It rises with the share, and keeps 0 and 1.
    win_chance: Callable[[float], float] = _uncalibrated
    # MCTS with a score, whose shares are no chances: reads the mover's win chance after a choice from the tree
    chance_in_tree: Callable[[Game, Tree, int], float] | None = None
    # With a score: every player's win chance with no search, in place of the evaluation's shares
    chances_at_once: Callable[[Game], Sequence[float]] | None = None

    def write_into(self, tree: Record) -> None:
        """Set what the MCTS kernel needs."""
        exploration = self.exploration * self.win_span
        tree["exploration"] = exploration
        tree["root_exploration"] = exploration * self.root_breadth
        tree["rival_exploration"] = exploration * self.rival_breadth
        tree["caution"] = self.caution * self.win_span


class Ranked(NamedTuple):
    choice: int
    win_chance: float  # the mover's
    proven: bool = False
    nodes: int = 0  # that were searched for it
    lead_bounds: tuple[int, int] | None = None  # in a game with margins, what is proven of the mover's
    losers: frozenset[int] = frozenset()  # the players who are proven to lose after it

    @property
    def is_final(self) -> bool:
        """Whether more search could tell nothing new."""
        return self.proven and (self.lead_bounds is None or self.lead_bounds[0] == self.lead_bounds[1])


def _choice_alone(choice: int) -> list[int]:
    return [choice]


@dataclass(frozen=True)
class Analysis:
    """A searcher's answer, in choice codes."""

    searcher: str
    ranking: list[Ranked]  # best first
    line: list[int]
    proven: bool
    depth: int
    line_from: Callable[[int], list[int]] = field(default=_choice_alone, compare=False)  # any choice's expected line
    equals: int = 0  # how many other choices are known to be as good as the best, or nearly
    shares: Sequence[float] | None = None  # each player's, roughly
    tree: Tree | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Outlook:
    """How the game is expected to end after a choice. All is by player, and only a game with margins has hexes."""

    chances: Sequence[float]
    is_exact: bool  # whether all the chances are
    line: tuple[str, ...]  # from the choice on
    draw_chance: float | None = None
    hexes: Sequence[float] | None = None
    leads: Sequence[float] | None = None
    owners: dict[str, list[float]] | None = None  # by the name of a hex that was free before the choice
    has_exact_leads: bool = False
