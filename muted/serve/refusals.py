"""Why a request is not answered, in terms that each protocol puts into its own error shape."""

import logging
import traceback
from collections.abc import Sequence
from typing import Any

from muted.errors import MutedError
from muted.serve.queues import QueueFullError

logger = logging.getLogger(__name__)
_LISTED_FAULTS = 3


class Refusal(Exception):
    """`kind` and `details` are for a protocol that has a type of its own for this error."""

    def __init__(self, status: int, message: str, kind: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.kind = kind
        self.details = details

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        if isinstance(error, Refusal):
            return error
        if isinstance(error, MutedError):
            return cls(429 if isinstance(error, QueueFullError) else 400, str(error))
        # An exception's message often quotes its input, so only the place is logged.
        logger.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        return cls(500, "The server failed on this request. Check what you sent, and try again.")

    @classmethod
    def of_faults(cls, faults: Sequence[Any]) -> "Refusal":
        """From Pydantic's list of errors, without the input that it repeats."""
        sentences = []
        for fault in faults[:_LISTED_FAULTS]:
            place = ".".join(str(part)[:100] for part in fault["loc"] if part != "body") or "The body"
            invalid = fault["type"] == "json_invalid"
            sentences.append("The body is not valid JSON." if invalid else f"{place}: {fault['msg']}.")
        return cls(400, " ".join(sentences))


def bad_key() -> Refusal:
    return Refusal(401, "API key not valid. Please pass a valid API key.")
