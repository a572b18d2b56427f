"""A short queue with its own workers for each kind of job, so that large jobs never hold up an ordinary post."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from threading import Lock
from typing import Any, TypeVar

from muted.errors import MutedError

T = TypeVar("T")

departure: ContextVar[Future[Any] | None] = ContextVar("departure", default=None)
"""Done once the caller has cancelled or left. Its waiting jobs then give up their places."""


def stop_if_abandoned() -> None:
    """For a long job to call now and then."""
    if (left := departure.get()) and left.done():
        raise CancelledError


class QueueFullError(MutedError):
    """Nothing is wrong with the job, and it may be sent again."""


class JobQueue:
    def __init__(self, running: int, waiting: int) -> None:
        self.jobs = 0
        """Running and waiting."""
        self._places = running + waiting
        self._workers = ThreadPoolExecutor(running)
        self._lock = Lock()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Give `job` a turn, or refuse it at once if the queue is full."""
        with self._lock:
            if self.jobs >= self._places:
                raise QueueFullError("Too many jobs of this kind are waiting. Try again in a minute.")
            self.jobs += 1
        future = self._workers.submit(copy_context().run, job)
        future.add_done_callback(self._leave)
        if left := departure.get():
            left.add_done_callback(lambda _: future.cancel())
        return future

    def run(self, job: Callable[[], T]) -> T:
        return self.submit(job).result()

    def _leave(self, _future: object) -> None:
        with self._lock:
            self.jobs -= 1
