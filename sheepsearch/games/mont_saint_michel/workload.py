"""What `bench` times in Mont Saint-Michel."""

from sheepsearch.benchmarking.tasks import RandomGames, Searching, Solving, Walking
from sheepsearch.benchmarking.workload import Workload

_RACE = (
    "mont-saint-michel turn=B turns=15 pawns=a5,h9 hands=LTXXX,ILLLT green=s seen=w,- "
    "tiles=a2:ns,a3:nes,a4:ns,b1:ew,b5:nw,d1:ew,e2:nesw,f9:new,g1:sw,g9:ew,h1:es,h9:ew"
)
_FINISH = (
    "mont-saint-michel turn=A turns=44 pawns=e3,d5 hands=ILLLT,IILLT green=n seen=n,s "
    "tiles=b1:ew,c1:ew,d1:ew,d4:es,d5:nes,d6:ns,d7:ne,e2:ns,e3:nes,e4:nsw,e7:nsw,e8:ns,f9:ew,g9:ew,h9:ew"
)


class MontSaintMichelWorkload(Workload):
    position = _RACE
    signature_depth = 2
    tasks = (
        Walking("edge matching", _RACE, depth=4, times=4),
        RandomGames("random games", _RACE, games=100),
        Searching("auto", _RACE, nodes=2500),
        Searching("alphabeta", _RACE, nodes=700),
        Searching("mcts", _RACE, nodes=160),
        Solving("solving", _FINISH, nodes=250_000),
    )
