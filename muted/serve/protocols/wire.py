"""What the wire formats share."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator
from starlette.responses import Response

_HALF_EMOJI = re.compile("[\ud800-\udfff]")


def _whole_characters(value: object) -> object:
    """Clients cut texts in the middle of an emoji, and Pydantic refuses those. One for one keeps every offset."""
    return _HALF_EMOJI.sub("\ufffd", value) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_whole_characters)]


def to_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def json_response(encoded: str, status: int = 200) -> Response:
    """Answers are encoded in the worker that made them, as a large one would stall the event loop."""
    return Response(encoded, status, media_type="application/json")
