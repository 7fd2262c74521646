"""What `bench` times in Battle Sheep."""

from sheepsearch.benchmarking.tasks import RandomGames, Searching, Solving, Walking
from sheepsearch.benchmarking.workload import Workload

_OPENING = "battle-sheep board=----./---..../---..../---../---.../--16A.../-...16B/---../-..../...."
_CLOSE_GAME = "battle-sheep board=---../---.7B../---2A.../--..-../-2A.8A2B./2B...5B/.4A.../-... turn=A"


class BattleSheepWorkload(Workload):
    position = _OPENING
    signature_depth = 3
    tasks = (
        Walking("slides", _OPENING, depth=4),
        Walking("tiles", "battle-sheep", depth=3, times=10),
        RandomGames("random games", _OPENING, games=25_000),
        Searching("alphabeta", _OPENING, nodes=2000),
        Searching("mcts", _OPENING, nodes=800),
        Solving("solving", _CLOSE_GAME, nodes=25_000),
    )
