"""Who may call a server."""

from collections.abc import Iterable
from hashlib import sha256
from ipaddress import ip_address

from starlette.datastructures import Headers, QueryParams
from starlette.requests import Request


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def is_from_this_machine(request: Request) -> bool:
    """Listening on loopback is not enough: a proxy, or a web page whose name is rebound to it, reaches it too."""
    forwarded = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    return is_loopback(request.url.hostname or "") and not forwarded


class Access:
    """With `keys`, a caller needs one. Without, any key will do, but only from this machine unless `anyone` is set."""

    def __init__(self, keys: Iterable[str] = (), *, anyone: bool = False) -> None:
        # Digests, so that the time a look-up takes tells nothing of a key.
        self._digests = frozenset(map(_digest, keys))
        self.local_only = not (self._digests or anyone)

    def admits(self, headers: Headers, query: str) -> bool:
        """A key may stand where Google's clients put it, or where OpenAI's do."""
        if not self._digests:
            return True
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        offered = (QueryParams(query).get("key"), headers.get("x-goog-api-key"), scheme.lower() == "bearer" and bearer)
        return any(_digest(key.strip()) in self._digests for key in offered if key)


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
