"""Gradio's Blocks, changed so that it fetches no URL, logs no visitor's text and forgets idle visitors."""

import re
from datetime import datetime
from functools import partial
from typing import Any

import gradio as gr
from gradio_client.utils import is_file_obj, traverse

from muted.errors import MutedError
from muted.serve.refusals import Refusal
from muted.ui.storage import Storage

_HALF_EMOJI = re.compile("[\ud800-\udfff]")


class PrivateBlocks(gr.Blocks):
    def __init__(self, storage: Storage, **options: Any) -> None:
        super().__init__(analytics_enabled=False, **options)
        self.storage = storage
        # A page that knows its Space adds a badge, with fonts from Google.
        self.space_id = None

    async def process_api(self, block_fn: Any, inputs: list[Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Every call from the API comes through here."""
        try:
            traverse(inputs, _refuse_file, is_file_obj)
            # Gradio's JSON encoder cannot write a lone surrogate. One character for one keeps every offset.
            inputs = traverse(inputs, partial(_HALF_EMOJI.sub, "\ufffd"), lambda value: isinstance(value, str))
            return await super().process_api(block_fn, inputs, *args, **kwargs)
        except gr.Error as error:
            sentence = error.message
        except Exception as error:
            sentence = Refusal.of(error).message
        raise gr.Error(sentence, print_exception=False)

    def forget_idle_sessions(self, seconds: float) -> None:
        """Gradio keeps each visitor's last inputs and outputs in memory until other visitors push them out."""
        holder = self.state_holder
        waiting = {event.session_hash for event in list(self._queue.event_ids_to_events.values())}
        with holder.lock:
            for session, last_used in list(holder.time_last_used.items()):
                if (datetime.now() - last_used).total_seconds() >= seconds and session not in waiting:
                    holder.session_data.pop(session, None)
                    del holder.time_last_used[session]
                    # Answers that the visitor never came back for.
                    self._queue.pending_messages_per_session.pop(session, None)
                    self._queue.pending_event_ids_session.pop(session, None)


def _refuse_file(_file: dict[str, Any]) -> None:
    """Given a file whose path is a URL, for any input at all, Gradio would download it."""
    raise MutedError("Send the text itself: this app fetches no links and opens no paths.")
