"""The route through which the page asks its questions. static/answers.js is the other end.

Gradio's own events drop a request while an earlier one is out, run on after their visitor has left, and reload the
page after a network cut. Here a question lasts exactly as long as its HTTP request.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import asdict, dataclass, field
from threading import Lock
from typing import Any

from cachetools import LRUCache
from pydantic import ValidationError, validate_call
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from muted.policy.rules import PolicyError
from muted.serve import limits
from muted.serve.queues import departure
from muted.serve.refusals import Refusal
from muted.ui.parts import problem

_REPORT_EVERY_SECONDS = 0.25
_NOT_FROM_THE_PAGE = "The server did not understand the page. Reload it, and try again."
# A proxy must pass each report on at once.
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


@dataclass(frozen=True)
class Answer:
    html: str = ""
    updates: dict[str, dict[str, Any]] = field(default_factory=dict)
    """New properties for the components that the tab named."""


class Visit:
    """One question of one visitor. `memory` lasts from question to question."""

    def __init__(self, visitor: str, memory: dict[str, Any]) -> None:
        self.visitor = visitor
        self.memory = memory
        self.progress: dict[str, Any] = {}

    def report(self, status: str, share: float | None = None, so_far: str = "") -> None:
        self.progress = {"status": status, "share": share, "html": so_far}


Handler = Callable[..., Answer]


class Answers:
    def __init__(self, threads: int) -> None:
        self.route = Route("/answers/{name}", self._respond, methods=["POST"])
        self._handlers: dict[str, Handler] = {}
        self._threads = ThreadPoolExecutor(threads)
        self._memories: LRUCache[str, tuple[float, dict[str, Any]]] = LRUCache(limits.SESSIONS)
        self._lock = Lock()

    def handler(self, name: str) -> Callable[[Handler], Handler]:
        """Register a function of a `Visit` and the form's fields, which are checked against its annotations."""
        checked = validate_call(config={"arbitrary_types_allowed": True})
        return lambda handler: self._handlers.setdefault(name, checked(handler))

    def forget_idle_visitors(self, seconds: float) -> None:
        with self._lock:
            for visitor, (last_used, _) in list(self._memories.items()):
                if time.monotonic() - last_used >= seconds:
                    del self._memories[visitor]

    async def _respond(self, request: Request) -> Response:
        handler, visitor = self._handlers.get(request.path_params["name"]), request.headers.get("x-visitor")
        # Another site's page cannot send that header unasked.
        if not (handler and visitor and (body := await request.body())):
            raise Refusal(400, _NOT_FROM_THE_PAGE)
        if not isinstance(fields := json.loads(body), dict):
            raise Refusal(400, _NOT_FROM_THE_PAGE)
        with self._lock:
            _, memory = self._memories.get(visitor, (0, {}))
            self._memories[visitor] = time.monotonic(), memory
        lines = self._lines(handler, Visit(visitor, memory), fields)
        return StreamingResponse(lines, media_type="text/event-stream", headers=_HEADERS)

    async def _lines(self, handler: Handler, visit: Visit, fields: dict[str, Any]) -> AsyncIterator[str]:
        left: Future[None] = Future()
        context = copy_context()
        context.run(departure.set, left)
        work = asyncio.wrap_future(self._threads.submit(context.run, _answer, handler, visit, fields))
        try:
            while not (await asyncio.wait([work], timeout=_REPORT_EVERY_SECONDS))[0]:
                yield f"data: {json.dumps({'progress': visit.progress})}\n\n"
            yield f"data: {json.dumps(asdict(work.result()))}\n\n"
        finally:
            work.cancel()
            left.set_result(None)


def _answer(handler: Handler, visit: Visit, fields: dict[str, Any]) -> Answer:
    try:
        return handler(visit, **fields)
    except CancelledError:
        return Answer()
    except ValidationError:
        return Answer(problem(_NOT_FROM_THE_PAGE))
    except PolicyError:
        return Answer(problem("This site's policy needs a score that this model does not give. Choose another model."))
    except Exception as error:
        return Answer(problem(Refusal.of(error).message))
