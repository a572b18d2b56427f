"""What one caller may ask of the web app or the API. The page, the messages and the tests read these."""

from muted.errors import MutedError

MEGABYTE = 1_000_000

HIGHLIGHT_CHARACTERS = 50_000
STEREOTYPE_CHARACTERS = 2_000
ATTACK_CHARACTERS = 1_000
SHORT_CHARACTERS = 300
"""A stereotype, a model's name, a column's name or an allow-list."""
STEREOTYPES = 200

CALL_BYTES = 2 * MEGABYTE
UPLOAD_BYTES = 10 * 2**20
"""Gradio words its own refusal in these larger megabytes."""
UNPACKED_BYTES = 50 * MEGABYTE
STORED_BYTES = 500 * MEGABYTE
"""For uploads, and as much again for results. The oldest make room for new ones."""
UPLOAD_SECONDS = 300
ARRIVING_BYTES = 200 * MEGABYTE
"""`HELD_BYTES` for the web app, whose requests may be uploads."""
ROWS = 10_000
SCAN_MINUTES = 5
KEEP_MINUTES = 15

LOADED_MODELS = 3
LOAD_SECONDS = 60
"""How long a caller waits for a model. The loading goes on after that."""
WAITING_FOR_MODELS = 20
SESSIONS = 200

LONG_CHARACTERS = 3_000
"""A longer text waits in a queue of its own, so that it holds up no ordinary post."""

APP_QUEUES = {
    "post": (2, 30),
    "long": (1, 20),
    "stereotypes": (1, 20),
    "attacks": (1, 20),
    "file": (1, 3),
    "columns": (1, 20),
}
"""For each kind of job: how many run at once, and how many more may wait."""

BATCH_TEXTS = 1_000
TOO_MANY_TEXTS = f"The batch is over this server's limit of {BATCH_TEXTS:,} texts. Send fewer at a time."
FEW_TEXTS = 8
"""A batch of more, or of over `LONG_CHARACTERS` in all, waits in a queue of its own."""
ALLOWED_WORDS = 100
CLIENT_SECONDS = 10
"""For sending a request's headers, for sending its body, and for taking the answer."""
HELD_BYTES, SMALL_BYTES = 32 * MEGABYTE, 32_000
"""While the bodies of unanswered requests come to the first, one larger than the second is refused."""


def api_queues(threads: int) -> dict[str, tuple[int, int]]:
    return {"post": (threads, 256), "long": (1, 64), "batch": (1, 32)}


def checked_text(value: object, limit: int, what: str = "text") -> str:
    """`value` if it is a string within `limit`. API callers can send any JSON, whatever the page would."""
    if not isinstance(value, str):
        raise MutedError(f"Send the {what} as a string.")
    if len(value) > limit:
        raise MutedError(f"The {what} is over this app's limit of {limit:,} characters. Shorten it and try again.")
    return value
