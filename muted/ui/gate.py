"""Turns away HTTP requests that this app has no use for, before Gradio sees them.

Gradio also has routes that fetch any URL, serve any upload back, save a session to disk and run ffmpeg. Naming the
routes that we need keeps those shut, along with any that a later version adds.
"""

import json
import os
import re
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from muted.serve import limits
from muted.serve.access import is_from_this_machine
from muted.serve.bodies import Bodies, replaying
from muted.serve.refusals import Refusal
from muted.ui.storage import Storage

DOWNLOAD_ROUTE = "/gradio_api/file="
_UPLOAD_ROUTE = "/gradio_api/upload"
_CALL_ROUTES = ("/gradio_api/call/", "/gradio_api/queue/join")
_ROUTES = re.compile(
    r"/(|config/?|theme\.css|favicon\.ico|manifest\.json|robots\.txt|(answers|assets|static|svelte)/.+)"
    r"|/gradio_api/(info/?|openapi\.json|app_id/?|startup-events|upload|upload_progress"
    r"|queue/(join|data)|cancel|reset/?|(call|heartbeat)/.+)"
)
# Gradio needs inline and evaluated scripts. The policy is here to forbid every other host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
# On a Space, Gradio asks the Hub whether the Space is awake, and shows an error if it may not.
_SPACE_STATUS = "; connect-src 'self' data: blob: https://huggingface.co/api/spaces/by-subdomain/"
_FORM_OVERHEAD = 10_000
_WRONG_CALL = "No endpoint has that name and those arguments. “Use via API”, at the foot of the page, lists them."


class Gate:
    def __init__(self, app: ASGIApp, storage: Storage, public: bool) -> None:
        self.app = app
        self.storage = storage
        self.public = public
        self._policy = _POLICY + _SPACE_STATUS * ("SPACE_ID" in os.environ)
        self._bodies = Bodies()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        answering = False

        async def send_with_policy(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                MutableHeaders(scope=message)["Content-Security-Policy"] = self._policy
            await send(message)

        try:
            await self._pass_on(Request(scope, receive), send_with_policy)
        except ClientDisconnect:
            return
        except Exception as error:
            # Gradio looks up a call's endpoint and arguments unchecked, and its exception quotes what was sent.
            is_wrong_call = scope["path"].startswith(_CALL_ROUTES) and not isinstance(error, Refusal)
            refusal = Refusal(400, _WRONG_CALL) if is_wrong_call else Refusal.of(error)
            if not answering:
                # Gradio's page shows one key or the other, depending on the route.
                content = {"detail": refusal.message, "error": refusal.message}
                headers = {"Connection": "close"} if refusal.status == 408 else None
                await JSONResponse(content, refusal.status, headers)(scope, receive, send_with_policy)

    async def _pass_on(self, request: Request, send: Send) -> None:
        self._admit(request)
        is_upload = request.scope["path"] == _UPLOAD_ROUTE
        # Whole or not at all, so that an upload that is broken off leaves nothing on the disk.
        async with self._bodies.holding(
            request,
            largest=limits.UPLOAD_BYTES + _FORM_OVERHEAD if is_upload else limits.CALL_BYTES,
            most_held=limits.ARRIVING_BYTES,
            seconds=limits.UPLOAD_SECONDS if is_upload else limits.CLIENT_SECONDS,
        ) as body:
            if is_upload:
                await run_in_threadpool(self.storage.make_room, self._bodies.held_bytes)
            elif body:
                _check_json(body)
            await self.app(request.scope, replaying(body, request.receive), send)

    def _admit(self, request: Request) -> None:
        path = request.scope["path"]
        if not self.public and not is_from_this_machine(request):
            raise Refusal(403, "This app answers its own machine only. Its owner can start it as a public one.")
        if path.startswith(DOWNLOAD_ROUTE):
            wanted = path.removeprefix(DOWNLOAD_ROUTE)
            if not self.storage.is_result(wanted):
                raise Refusal(404, "Only results can be downloaded. Use the links on the File tab.")
            if not Path(wanted).is_file():
                raise Refusal(404, f"Results are kept for {limits.KEEP_MINUTES} minutes at most. Scan the file again.")
        elif not _ROUTES.fullmatch(path):
            raise Refusal(404, "There is nothing at this address. Go to the app's front page.")


def _check_json(body: bytes) -> None:
    try:
        json.loads(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(400, "The body is not in UTF-8. Send it as JSON in UTF-8.") from None
    except (ValueError, RecursionError):
        raise Refusal(400, "The body is not valid JSON.") from None
