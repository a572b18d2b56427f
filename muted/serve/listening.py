"""Running the API on uvicorn."""

import asyncio
import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from muted.errors import MutedError
from muted.serve import limits


class TimedProtocol(H11Protocol):
    """uvicorn waits for ever for a request's headers, and for a client to take its answer."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._restart_timer()

    def on_response_complete(self) -> None:
        self._restart_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(limits.CLIENT_SECONDS, self._expire)

    def _expire(self) -> None:
        servers_turn = self.cycle and not self.cycle.response_complete and not self.flow.write_paused
        if servers_turn:
            self._restart_timer()
        else:
            self.transport.abort()


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise MutedError(f"Cannot listen on {host}:{port}. Choose another --host or --port.") from error
    # asyncio sets this only on sockets that it made. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """`run([listener])` serves until SIGTERM or SIGINT, and then finishes the requests that it has begun."""
    # An access log would hold the keys that Google's clients put in the address.
    options: dict[str, Any] = {"access_log": False, "log_level": "warning", "server_header": False}
    return uvicorn.Server(uvicorn.Config(app, http=TimedProtocol, ws="none", **options))
