"""What `bench` times in Sheep Collapse."""

from dataclasses import dataclass
from itertools import cycle

from sheepsearch.benchmarking.tasks import RandomGames, Repeated, Searching, Solving, Walking
from sheepsearch.benchmarking.workload import Workload

from .planning import plan

_DAWN = "sheep-collapse seed=1 moves=@c3,@r3,@r11,@c11"
_DAWN_WITHOUT_SPRINTS = f"{_DAWN} sprints=0,0,0,0"
# An ordinary day is planned so quickly that the time would be Python's. So this one has all its items in one block.
_CROWD = [f"{column}{row}" for column in "defghijk" for row in range(2, 8) if (column, row) != ("j", 7)]
_CROWDED_DAY = "sheep-collapse players=2 sheep=c3,r11 items=" + ",".join(map(":".join, zip(_CROWD, cycle("b135"))))
_LAST_AFTERNOON = (
    "sheep-collapse players=2 phase=day day=12 round=3 sheep=f4,q11 wolf=n12 items=d5:b,f2:5,n8:b sprints=0,0 "
    "blocks=2,3 coins=7,4 houses=4+4,5+5 shop=3,2,1,0 supply=4"
)


@dataclass(frozen=True, kw_only=True)
class Planning(Repeated):
    unit = "plans"

    def once(self) -> int:
        plan(self.position)
        return 1


class SheepCollapseWorkload(Workload):
    position = _DAWN_WITHOUT_SPRINTS
    signature_depth = 3
    tasks = (
        Walking("AP paths", _DAWN_WITHOUT_SPRINTS, depth=6, times=3),
        Walking("sprints", _DAWN, depth=2, times=6),
        Planning("planning", _CROWDED_DAY, times=4),
        RandomGames("random games", _DAWN_WITHOUT_SPRINTS, games=400),
        Searching("alphabeta", _DAWN_WITHOUT_SPRINTS, nodes=1500),
        Searching("mcts", _DAWN_WITHOUT_SPRINTS, nodes=600),
        Solving("solving", _LAST_AFTERNOON, nodes=120_000),
    )
