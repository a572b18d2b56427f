"""OpenAI's moderation endpoint."""

import secrets
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, field_validator
from starlette.responses import Response

from muted.checkpoint.labels import kind_labels
from muted.results import Result
from muted.serve.protocols.wire import Text, json_response, to_json
from muted.serve.refusals import Refusal
from muted.serve.service import Service

PATH = "/v1/moderations"
# The kinds of offence whose highest score is the category's.
CATEGORIES = {
    "harassment": ("insult", "threat"),
    "harassment/threatening": ("threat",),
    "hate": ("hate",),
    "sexual": ("sexual",),
}
NEVER_SCORED = (
    *("hate/threatening", "illicit", "illicit/violent", "self-harm", "self-harm/instructions", "self-harm/intent"),
    *("sexual/minors", "violence", "violence/graphic"),
)
_TYPES = {429: "rate_limit_error", 500: "server_error"}
_CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded"}


class Part(BaseModel):
    type: Literal["text", "image_url"]
    text: Text | None = None


class Moderation(BaseModel):
    input: Text | list[Text] | list[Part]
    model: Text | None = None

    @field_validator("input", mode="wrap")
    @classmethod
    def _of_one_form(cls, given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """Pydantic would list how it fails to be each form, under the names of its own validators."""
        try:
            return validate(given)
        except ValidationError:
            forms = 'a string, a list of strings, or a list of parts such as {"type": "text", "text": "Hello"}'
            raise Refusal(400, f"input must be {forms}.", param="input") from None


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["OpenAI"], responses={"4XX": {"description": "An error, in OpenAI's shape."}})
    detector = service.models.detector()
    own = kind_labels(detector.checkpoint.labels)
    scored = {name: [own[kind] for kind in kinds] for name, kinds in CATEGORIES.items() if set(kinds) <= own.keys()}
    unscored = sorted({*CATEGORIES, *NEVER_SCORED} - scored.keys())
    threshold = service.options.get("threshold", detector.threshold)

    def moderation(_index: int, result: Result) -> dict[str, Any]:
        assert result.decision
        scores = {name: max(map(result.scores.__getitem__, labels)) for name, labels in scored.items() if result.scores}
        categories = {name: score >= threshold for name, score in scores.items()}
        # Guardrails send the empty content of tool calls, and stop the conversation on `flagged`.
        held = result.decision.action != "allow" and bool(result.text.strip())
        return {
            "flagged": held or (service.policy is None and any(categories.values())),
            "categories": categories,
            "category_scores": scores,
            "category_applied_input_types": {name: ["text"] for name in scores},
            "muted": {"decision": result.decision.to_dict(), "error": result.error},
        }

    @router.post(PATH)
    async def moderations(body: Moderation) -> Response:
        """As OpenAI's. The categories that the model cannot score are left out, and named in `unscored_categories`."""
        results = await service.moderate(_texts(body), moderation, spans=False)
        answer = {"id": f"modr-{secrets.token_hex(12)}", "model": service.model_name, "results": results}
        return json_response(to_json(answer | {"unscored_categories": unscored}))

    return router


def _texts(body: Moderation) -> list[str]:
    if isinstance(body.input, str):
        return [body.input]
    if not body.input:
        raise Refusal(400, "input is an empty list. Send at least one text.", param="input")
    parts = [part for part in body.input if isinstance(part, Part)]
    if any(part.type != "text" for part in parts):
        raise Refusal(400, "Muted reads text, not images. Send the text alone.", "unsupported_input", param="input")
    if any(part.text is None for part in parts):
        raise Refusal(400, 'A part of type "text" needs a "text".', param="input")
    # Strings are separate texts, but parts make up one message.
    return ["\n\n".join(part.text or "" for part in parts)] if parts else list(map(str, body.input))


def error_response(refusal: Refusal) -> Response:
    error = {
        "message": refusal.message,
        "type": _TYPES.get(refusal.status, "invalid_request_error"),
        "param": refusal.details.get("param"),
        "code": refusal.kind or _CODES.get(refusal.status),
    }
    return json_response(to_json({"error": error}), refusal.status)
