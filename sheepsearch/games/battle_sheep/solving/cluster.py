"""A proof's jobs on the workers of a Dask cluster. Dask gives a lost worker's jobs to another."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any

import sheepsearch

from ....errors import MalformedError, quote
from ....extras import needing
from ....position import game_of, parse
from ....run import Limits, Run
from ..game import BattleSheep
from . import proof
from .jobs import Outcome, Solver
from .proof import Node, Proof

with needing("cluster"):
    import distributed

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2
_JOBS_A_THREAD = 2  # one runs and one waits, so that no worker idles while its answer travels

_worker = threading.local()


def work(version: str, position: str, hero: int, target: int, budget: int, memory: int) -> Outcome:
    """On a worker. Each of its threads keeps a table of its own from job to job."""
    if version != sheepsearch.__version__:
        raise MalformedError(f"it has sheepsearch {sheepsearch.__version__}, not {version}")
    if getattr(_worker, "settings", None) != (hero, memory):
        _worker.settings, _worker.solver = (hero, memory), Solver(Run(Limits(threads=1, memory=memory)), hero)
    game = game_of(parse(position))
    assert isinstance(game, BattleSheep)
    return _worker.solver.attempt(game, target, budget)


class Cluster:
    def __init__(self, address: str, run: Run) -> None:
        self._run = run
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise MalformedError(f"no Dask scheduler answers at {quote(address)}: {error}") from None

    def close(self) -> None:
        self._client.close()

    def prove(self, tree: Proof, describe: Callable[[], dict[str, Any]]) -> None:
        """Run jobs until the proof is done or a limit runs out."""
        running: dict[Node, Any] = {}
        try:
            while tree.root.score is None and not self._run.is_spent():
                self._step(tree, running)
                self._run.report(describe)
        except (OSError, distributed.CancelledError) as error:
            raise MalformedError(f"the Dask scheduler was lost ({error}); a checkpoint keeps what is done") from None
        finally:
            with contextlib.suppress(OSError):
                self._client.cancel(list(running.values()))

    def _step(self, tree: Proof, running: dict[Node, Any]) -> None:
        room = _JOBS_A_THREAD * max(1, sum(self._client.nthreads().values()))
        for node in tree.jobs():
            if len(running) >= room:
                break
            if node not in running:
                job = node.position, tree.hero, tree.target, proof.JOB_NODES, self._run.limits.memory
                running[node] = self._client.submit(work, sheepsearch.__version__, *job, pure=False)
        with contextlib.suppress(TimeoutError), self._client.as_current():
            distributed.wait(list(running.values()), _POLL_SECONDS, "FIRST_COMPLETED")
        for node, future in list(running.items()):
            if future.done() and tree.is_needed(node):
                if future.status == "error":
                    raise MalformedError(f"a worker of the cluster failed: {future.exception()}")
                outcome = running.pop(node).result()
                self._run.credit(outcome.nodes)
                tree.finish(node, outcome)
        self._client.cancel([running.pop(node) for node in list(running) if not tree.is_needed(node)])
