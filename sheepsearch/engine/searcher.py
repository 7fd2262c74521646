"""What every searcher is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from sheepsearch_kernels.search.tree import Tree

from ..game import Game
from .chances import as_estimate
from .root_move import RootMove
from .run import Run
from .spelling import spell_line

G = TypeVar("G", bound=Game)


@dataclass(frozen=True)
class Tuning:
    """The searchers' settings for a game and phase."""

    score_share: float = 0.0  # how much of each end of the evaluation's scale is for a score, and not for the win
    # MCTS
    exploration: float = 1.0  # the weight of the priors against the results
    root_breadth: float = 1.0  # scales the exploration at the root
    rival_breadth: float = 1.0  # scales it for the other players
    caution: float = 0.1  # first-play urgency: how much worse than its node an untried choice is taken to be
    win_span: float = 1.0  # how much of the scale of a simulation's results a win takes up
    caches_evaluations: bool = False  # whether the game's kernels use the evaluation cache
    # Alpha-beta
    reduction: float = 0.5  # plies off late moves, for each log(depth) * log(place)
    breadth: int = 0  # the choices searched one ply deep, which double with each ply more; 0 for all
    deepen_proofs: bool = True  # False sends an exact search straight to the full depth
    worlds: int = 1  # with secrets, how many redeals to average over

    def win_chance(self, share: float) -> float:
        """What a share that is not proven says of the chance to win."""
        return as_estimate((share - self.score_share) / (1 - 2 * self.score_share))

    def write_into(self, tree: Tree) -> None:
        """Set what the MCTS kernel needs."""
        exploration = self.exploration * self.win_span
        tree["exploration"] = exploration
        tree["root_exploration"] = exploration * self.root_breadth
        tree["rival_exploration"] = exploration * self.rival_breadth
        tree["caution"] = self.caution * self.win_span


class Searcher(ABC, Generic[G]):
    """One search of one position, which is the view of a player."""

    name: ClassVar[str]
    is_exact: ClassVar[bool] = False  # it ranks only what it proves, and leaves most of the limits if it cannot
    is_paranoid: ClassVar[bool] = False  # it values only the mover's side, so it has no `win_chances`
    ends_at_depth: ClassVar[bool] = True  # whether a limit on depth is enough to end it

    def __init__(self, game: G, tuning: Tuning, run: Run) -> None:
        self.game = game
        self.tuning = tuning
        self.run = run
        # What `rank` has found
        self.is_proven = False  # whether no move, ranked or not, can be better than the first
        self.depth = 0
        self.shares: Sequence[float] | None = None  # each player's, roughly

    @abstractmethod
    def rank(self, top: int) -> list[RootMove]:
        """Search. The chosen move comes first, with its line, and the first `top` moves are measured well."""

    def line_from(self, choice: int) -> list[int]:
        """After `rank`, the line that is expected from any choice on."""
        return [choice]

    def win_chances(self) -> list[float]:
        """Search for each player's chance, whoever is to move. Only a proof gives 0 or 1."""
        raise NotImplementedError

    def root_move(
        self, choice: int, win_chance: float, proven_for: Iterable[int] = (), nodes: int = 0, line: Sequence[int] = ()
    ) -> RootMove:
        """It takes the `line` only if that starts with its move."""
        turn = tuple(self.game.spell(choice))
        starts_alike = bool(line) and self.game.spell(line[0])[0] == turn[0]
        return RootMove(
            choice=choice,
            turn=turn,
            line=spell_line(self.game, line) if starts_alike else turn,
            player=self.game.turn.mover,
            win_chance=win_chance,
            proven_for=frozenset(proven_for),
            searcher=self.name,
            depth=self.depth,
            nodes=nodes,
        )
