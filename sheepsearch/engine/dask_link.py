"""A connection to a Dask scheduler that never makes its caller wait.

Dask's blocking calls have no time limit, so its asynchronous client runs here on a thread of its own. The caller gets
plain futures, and stays free to keep the time and to answer Ctrl-C, whatever the scheduler does.
"""

import asyncio
import contextlib
import logging
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from ..errors import ContradictionError, MalformedError, quote
from ..extras import needing

with needing("cluster"):
    import distributed

CONNECT_SECONDS = 10.0
SILENCE_SECONDS = 60.0  # a scheduler that takes longer over a simple question counts as lost

_WATCH_SECONDS = 0.5
_CLOSE_SECONDS = 0.5  # after this, the closing goes on in the background
_DASK_LOGS = ("distributed.client", "distributed.batched", "distributed.comm.tcp", "tornado.application", "asyncio")

Result = TypeVar("Result")


class WorkersDiedError(Exception):
    """Dask gave up on a job, because several workers died while they held it."""


class DaskLink:
    def __init__(self, address: str) -> None:
        self.address = address
        self.worker_threads: int | None = None  # None until the scheduler has answered
        self._had_workers = True
        self._client: Any = None
        self._failure: str | None = None
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_loop, name="Dask link", daemon=True)
        self._thread.start()

    def check(self) -> None:
        """Raise `MalformedError` if the scheduler was never reached, or is lost."""
        if self._failure:
            raise MalformedError(self._failure)

    def tell_of_workers(self) -> None:
        """Warn once each time that there are none left."""
        had_workers, self._had_workers = self._had_workers, bool(self.worker_threads)
        if had_workers and not self._had_workers:
            logging.getLogger("sheepsearch.cluster").warning(
                "The cluster has no workers. Waiting for one; start it with: dask worker %s", self.address
            )

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Call the function on a worker, once `worker_threads` is known. Cancelling the future withdraws the job."""
        return asyncio.run_coroutine_threadsafe(self._call(function, *arguments), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(_CLOSE_SECONDS)

    def _run_loop(self) -> None:
        if hasattr(signal, "pthread_sigmask"):  # a write to a lost scheduler must not end the process without a word
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])

        # Dask logs tracebacks when a connection breaks, and `check` says the same in one line.
        def is_from_elsewhere(record: logging.LogRecord) -> bool:
            return record.thread != self._thread.ident

        logs = [logging.getLogger(name) for name in _DASK_LOGS]
        for log in logs:
            log.addFilter(is_from_elsewhere)
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._stay_open())
        finally:
            for log in logs:
                log.removeFilter(is_from_elsewhere)

    async def _stay_open(self) -> None:
        watching = asyncio.create_task(self._watch())
        await self._closing.wait()
        watching.cancel()
        if self._client is not None:
            with contextlib.suppress(Exception):  # nothing more is wanted of this scheduler
                await self._client.close()

    async def _watch(self) -> None:
        """Connect, and then keep count of the workers, which also shows that the scheduler is alive."""
        try:
            self._client = distributed.Client(
                self.address, timeout=CONNECT_SECONDS, set_as_default=False, asynchronous=True
            )
            await self._client
        except Exception as error:  # another kind of server at that address can cause any error
            self._failure = f"no Dask scheduler answers at {quote(self.address)}: {_in_one_line(error)}"
            return
        try:
            while self._client.status == "running":
                threads_by_worker = await asyncio.wait_for(self._client.nthreads(), SILENCE_SECONDS)
                self.worker_threads = sum(threads_by_worker.values())
                await asyncio.sleep(_WATCH_SECONDS)
            cause = "the connection closed"
        except TimeoutError:
            cause = f"it was silent for {SILENCE_SECONDS:g} seconds"
        except Exception as error:
            cause = _in_one_line(error)
        self._failure = self._lost(cause)

    async def _call(self, function: Callable[..., Result], *arguments: object) -> Result:
        while self._client.status == "running":
            job = self._client.submit(function, *arguments, pure=False)
            try:
                return await job
            except distributed.KilledWorker:
                raise WorkersDiedError from None
            except ContradictionError:
                raise
            except distributed.CancelledError:
                continue  # a restart of the cluster cancels every job
            except Exception as error:
                if job.status == "error":
                    raise MalformedError(f"a worker of the cluster failed: {_in_one_line(error)}") from None
                raise MalformedError(self._lost(_in_one_line(error))) from None
            finally:
                job.release()
        raise MalformedError(self._lost("the connection closed"))

    def _lost(self, cause: str) -> str:
        return f"the Dask scheduler at {quote(self.address)} was lost ({cause}); a checkpoint keeps what is done"


def _in_one_line(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
