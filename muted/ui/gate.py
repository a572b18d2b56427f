"""Turns away HTTP requests that this app has no use for, before Gradio sees them.

Gradio also has routes that fetch any URL, serve any upload back, save a session to disk and run ffmpeg. Naming the
routes that we need keeps those shut, along with any that a later version adds.
"""

import re
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from muted.serve import limits
from muted.serve.access import is_from_this_machine
from muted.ui.storage import Storage

DOWNLOAD_ROUTE = "/gradio_api/file="
_UPLOAD_ROUTE = "/gradio_api/upload"
_ROUTES = re.compile(
    r"/(|config/?|theme\.css|favicon\.ico|manifest\.json|robots\.txt|(assets|static|svelte)/.+)"
    r"|/gradio_api/(info/?|openapi\.json|app_id/?|startup-events|upload|upload_progress"
    r"|queue/(join|data)|cancel|reset/?|(call|heartbeat)/.+)"
)
# Gradio needs inline and evaluated scripts. The policy is here to forbid every other host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
_FORM_OVERHEAD = 10_000


class Gate:
    def __init__(self, app: ASGIApp, storage: Storage, public: bool) -> None:
        self.app = app
        self.storage = storage
        self.public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        limit = limits.UPLOAD_BYTES + _FORM_OVERHEAD if scope["path"] == _UPLOAD_ROUTE else limits.CALL_BYTES
        if refusal := self._refusal(Request(scope), limit):
            status, sentence = refusal
            # Gradio's page shows one key or the other, depending on the route.
            await JSONResponse({"detail": sentence, "error": sentence}, status)(scope, receive, send)
            return

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        # A body sent in chunks states no length, so it is counted as it arrives.
        await RequestBodyLimitMiddleware(self.app, limit)(scope, receive, send_with_policy)

    def _refusal(self, request: Request, limit: int) -> tuple[int, str] | None:
        path = request.scope["path"]
        if not self.public and not is_from_this_machine(request):
            return 403, "This app answers its own machine only. To serve others, start it with --public."
        if path.startswith(DOWNLOAD_ROUTE):
            wanted = path.removeprefix(DOWNLOAD_ROUTE)
            if not self.storage.is_result(wanted):
                return 404, "Only results can be downloaded. Use the links on the File tab."
            if not Path(wanted).is_file():
                return 404, f"Results are deleted after {limits.KEEP_MINUTES} minutes. Scan the file again."
        elif not _ROUTES.fullmatch(path):
            return 404, "There is nothing at this address. Go to the app's front page."
        if int(request.headers.get("content-length", 0)) > limit:
            return 413, f"That is over this app's limit of {limit // limits.MEGABYTE} MB. Send less at a time."
        if path == _UPLOAD_ROUTE and self.storage.is_full():
            return 507, limits.NO_ROOM
        return None
