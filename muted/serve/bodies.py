"""Taking in a request's body whole, within limits of size and time, before any route sees it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import Request
from starlette.types import Message, Receive

from muted.serve import limits
from muted.serve.refusals import Refusal


class Bodies:
    def __init__(self) -> None:
        self.held_bytes = 0
        """Of all the requests that are not yet answered."""

    @asynccontextmanager
    async def holding(self, request: Request, *, largest: int, most_held: int, seconds: float) -> AsyncIterator[bytes]:
        too_large = f"That is over this server's limit of {largest // limits.MEGABYTE} MB. Send less at a time."
        if int(request.headers.get("content-length", 0)) > largest:
            raise Refusal(413, too_large)
        body, clock = bytearray(), asyncio.get_running_loop().time
        deadline = clock() + seconds
        try:
            try:
                async with asyncio.timeout(limits.CLIENT_SECONDS) as patience:
                    # A body sent in chunks states no length, so it is counted as it arrives.
                    async for chunk in request.stream():
                        body += chunk
                        self.held_bytes += len(chunk)
                        patience.reschedule(min(deadline, clock() + limits.CLIENT_SECONDS))
                        if len(body) > largest:
                            raise Refusal(413, too_large)
                        # Ordinary posts are spared, so that a few large requests cannot shut them out.
                        if len(body) > limits.SMALL_BYTES and self.held_bytes > most_held:
                            raise Refusal(429, "The server holds too many large requests. Try again in a minute.")
            except TimeoutError:
                raise Refusal(408, "The request did not arrive in time. Send it again.") from None
            yield bytes(body)
        finally:
            self.held_bytes -= len(body)


def replaying(body: bytes, receive: Receive) -> Receive:
    """Gives `body` once more, and then whatever follows it, which is the client's leaving."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again
