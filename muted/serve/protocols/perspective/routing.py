"""The routes: single calls, batches of them, and the discovery document."""

import json
from functools import partial
from typing import TypeVar
from urllib.parse import unquote

from fastapi import APIRouter, Request
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from muted.results import Result
from muted.serve.access import Access
from muted.serve.protocols.perspective import discovery
from muted.serve.protocols.perspective.errors import error_response
from muted.serve.protocols.perspective.messages import AnalyzeCommentRequest, SuggestCommentScoreRequest
from muted.serve.protocols.perspective.multipart import Call, batch_response, read_calls
from muted.serve.protocols.perspective.scoring import Scorer
from muted.serve.protocols.perspective.sentences import by_sentence
from muted.serve.protocols.wire import json_response, to_json
from muted.serve.refusals import Refusal, bad_key
from muted.serve.service import Service

PREFIX = "/v1alpha1/"
BATCH_PATH, DISCOVERY_PATH = "/batch", "/$discovery/rest"
_ANALYZE, _SUGGEST = f"{PREFIX}comments:analyze", f"{PREFIX}comments:suggestscore"

M = TypeVar("M", bound=BaseModel)


def routes(service: Service, access: Access) -> APIRouter:
    router = APIRouter(tags=["Perspective"], responses={"4XX": {"description": "An error, in Google's shape."}})
    scorer = Scorer(service.models.detector().checkpoint.labels, decisions=service.policy is not None)

    async def answers(requests: list[AnalyzeCommentRequest]) -> list[Response]:
        def respond(index: int, result: Result) -> Response:
            if requests[index].span_annotations:
                result = by_sentence(
                    result, partial(service.decide, spans=False), service.options.get("quotations", True)
                )
            try:
                return json_response(to_json(scorer.answer(requests[index], result)))
            except Refusal as refusal:
                return error_response(refusal)

        return await service.moderate([scorer.checked_text(request) for request in requests], respond, spans=False)

    def opened(call: Call, admitted: bool) -> AnalyzeCommentRequest | Response:
        """What a part of a batch asks of the model, or its answer if it needs none."""
        path, _, query = call.target.partition("?")
        try:
            if not (admitted or access.admits(call.headers, query)):
                raise bad_key()
            if call.method == "POST" and unquote(path).endswith(_SUGGEST):
                return _acknowledged(_parsed(SuggestCommentScoreRequest, call.body))
            if call.method != "POST" or not unquote(path).endswith(_ANALYZE):
                raise Refusal(404, f"A batch holds POST requests to {_ANALYZE} or {_SUGGEST}.")
            scorer.checked_text(request := _parsed(AnalyzeCommentRequest, call.body))
        except Refusal as refusal:
            return error_response(refusal)
        return request

    @router.post(_ANALYZE)
    async def analyze_comment(body: AnalyzeCommentRequest) -> Response:
        """As Google's. A comment that was not read scores 1, so that clients hold it, and has `muted.unread` set."""
        [response] = await answers([body])
        return response

    @router.post(_SUGGEST)
    async def suggest_score(body: SuggestCommentScoreRequest) -> Response:
        """Accepted, and nothing is stored."""
        return _acknowledged(body)

    @router.post(BATCH_PATH, include_in_schema=False)
    async def batch(request: Request) -> Response:
        body, admitted = await request.body(), access.admits(request.headers, request.url.query)

        def open_all() -> list[tuple[Call, AnalyzeCommentRequest | Response]]:
            return [
                (call, opened(call, admitted)) for call in read_calls(request.headers.get("content-type", ""), body)
            ]

        parts = await run_in_threadpool(open_all)
        wanted = [part for _, part in parts if not isinstance(part, Response)]
        scored = iter(await answers(wanted) if wanted else ())
        return batch_response((call, part if isinstance(part, Response) else next(scored)) for call, part in parts)

    @router.get(DISCOVERY_PATH, include_in_schema=False)
    async def discover(request: Request) -> Response:
        return json_response(to_json(discovery.document(str(request.base_url))))

    return router


def _acknowledged(request: SuggestCommentScoreRequest) -> Response:
    return json_response(to_json({"clientToken": request.client_token} if request.client_token else {}))


def _parsed(message: type[M], body: bytes) -> M:
    try:
        return message.model_validate(json.loads(body))
    except ValidationError as error:
        raise Refusal.of_faults(error.errors()) from None
    except (ValueError, RecursionError):
        raise Refusal(400, "The body is not valid JSON.") from None
