"""A filter for datatrove's pipelines."""

import os
from functools import cached_property
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from muted.detector import Muted
from muted.policy import Policy
from muted.results import Result
from muted.spans.options import OptionError


class MutedFilter(BaseFilter):
    """Keeps the documents that `policy` allows: by default, those that were read and are not offensive.

    With `max_share`, a document that the policy would only hold for review is kept while its offensive and unread
    parts come to at most that share of it. The model is loaded in each worker, and runs on `threads` cores.
    """

    name = "🔇 Muted"

    def __init__(
        self,
        model: str | Muted | None = None,
        *,
        policy: Policy | str | os.PathLike[str] | None = None,
        max_share: float | None = None,
        threads: int = 1,
        exclusion_writer: Any = None,
        batch_size: int = 32,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        if max_share is not None and not 0 <= max_share < 1:
            raise OptionError(f"max_share must be at least 0 and under 1, not {max_share}.")
        self.model = model
        self.policy = Policy() if policy is None else policy if isinstance(policy, Policy) else Policy.load(policy)
        self.max_share = max_share
        self.threads = threads

    @cached_property
    def detector(self) -> Muted:
        return self.model if isinstance(self.model, Muted) else Muted.from_pretrained(self.model, threads=self.threads)

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        results = self.detector.analyze_many((doc.text for doc in batch), policy=self.policy, spans=False)
        return [self._verdict(doc, result) for doc, result in zip(batch, results, strict=True)]

    def _verdict(self, doc: Document, result: Result) -> bool | tuple[bool, str]:
        assert result.decision
        doc.metadata |= {"muted_score": result.score, "muted_offensive_share": result.offensive_share}
        action, reasons = result.decision.action, [each for each in result.decision.reasons if each.action != "allow"]
        # The share says nothing of a rule that fired on a passage which is not offensive, such as an explicit one.
        offending = {(passage.start, passage.end) for passage in result.passages if passage.offensive}
        in_share = all(reason.rule == "unread" or (reason.start, reason.end) in offending for reason in reasons)
        if action == "review" and in_share and self.max_share is not None and result.offensive_share is not None:
            unread = sum(reason.end - reason.start for reason in reasons if reason.rule == "unread")
            shown = sum(passage.end - passage.start for passage in result.passages) or 1
            if result.offensive_share + unread / shown <= self.max_share:
                return True
        return (False, reasons[0].label or reasons[0].rule) if reasons else True
