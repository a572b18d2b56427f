"""Google's error shape."""

from typing import Any

from starlette.responses import Response

from muted.serve.protocols.wire import json_response, to_json
from muted.serve.refusals import Refusal

_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}
_REASONS = {401: "API_KEY_INVALID", 429: "RATE_LIMIT_EXCEEDED"}


def error_response(refusal: Refusal) -> Response:
    detail: dict[str, Any]
    if refusal.status in _REASONS:
        detail = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": _REASONS[refusal.status]}
    else:
        kind = refusal.kind or "INVALID_REQUEST"
        detail = {"@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error", "errorType": kind}
    # Google answers a bad key with 400. On 401 its client would try to refresh credentials.
    code = 400 if refusal.status == 401 else refusal.status
    status = _STATUSES.get(code, "INVALID_ARGUMENT")
    error = {"code": code, "message": refusal.message, "status": status, "details": [detail | refusal.details]}
    return json_response(to_json({"error": error}), code)
