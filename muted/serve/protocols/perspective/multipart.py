"""Google's batches: whole HTTP requests as the parts of one `multipart/mixed` body."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import Response

from muted.serve import limits
from muted.serve.refusals import Refusal

_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_UNPRINTABLE = re.compile(r"[^ -~]")


@dataclass(frozen=True, slots=True)
class Call:
    content_id: str
    method: str
    target: str
    headers: Headers
    body: bytes


def read_calls(content_type: str, body: bytes) -> list[Call]:
    header = Message()
    header["Content-Type"] = content_type
    if header.get_content_type() != "multipart/mixed" or not (boundary := header.get_boundary()):
        raise Refusal(400, "A batch is a multipart/mixed body, with its boundary in Content-Type.")
    # Not by `email`, which would build every part, nested ones too, before they could be counted.
    delimiter = rb"\n--" + re.escape(boundary.encode(errors="replace")) + rb"(--)?[ \t]*(?=\r?\n|\Z)"
    pieces = re.split(delimiter, b"\n" + body, maxsplit=limits.BATCH_TEXTS + 1)
    closers, parts = pieces[1::2], pieces[2::2]
    if b"--" not in closers and len(parts) > limits.BATCH_TEXTS:
        raise Refusal(413, limits.TOO_MANY_TEXTS)
    if b"--" not in closers[1:]:
        raise Refusal(400, "The batch has no parts, or lacks its closing boundary.")
    return [_call(part) for part in parts[: closers.index(b"--")]]


def _call(part: bytes) -> Call:
    envelope, request = _head_and_body(part)
    head, body = _head_and_body(request)
    line, _, fields = head.partition(b"\n")
    method, target, *_ = [*line.decode("latin-1").split(), "", ""]
    headers = [(name.lower().encode(), _plain(value).encode()) for name, value in _fields(fields).items()]
    content_id = _plain(_fields(envelope).get("Content-ID", "")).strip("<> ")
    return Call(content_id, method, target, Headers(raw=headers), body)


def _head_and_body(message: bytes) -> tuple[bytes, bytes]:
    head, body, *_ = [*_BLANK_LINE.split(message, maxsplit=1), b""]
    return head.strip(), body


def _fields(head: bytes) -> Message:
    return BytesHeaderParser().parsebytes(head)


def _plain(value: object) -> str:
    """A header's value on one line. Google's client folds a long id, and cannot read it back folded."""
    return _UNPRINTABLE.sub("", str(value))


def batch_response(answers: Iterable[tuple[Call, Response]]) -> Response:
    boundary = f"batch_{secrets.token_hex(16)}"
    parts = []
    for call, answer in answers:
        content_id = f"Content-ID: <response-{call.content_id}>\r\n" if call.content_id else ""
        head = (
            f"--{boundary}\r\nContent-Type: application/http\r\n{content_id}\r\n"
            f"HTTP/1.1 {answer.status_code} {HTTPStatus(answer.status_code).phrase}\r\n"
            f"Content-Type: application/json; charset=UTF-8\r\nContent-Length: {len(answer.body)}\r\n\r\n"
        )
        parts += [head.encode(), bytes(answer.body), b"\r\n"]
    return Response(
        b"".join([*parts, f"--{boundary}--\r\n".encode()]), media_type=f"multipart/mixed; boundary={boundary}"
    )
