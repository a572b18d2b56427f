"""The requests. Google takes each field in camel or snake case, and null for one that is left out."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_validator
from pydantic.alias_generators import to_camel

from muted.serve.protocols.wire import Text


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class TextEntry(_Message):
    text: Text | None = None
    type: Literal["TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT", "HTML"] | None = None


class AttributeParameters(_Message):
    score_type: Literal["SCORE_TYPE_UNSPECIFIED", "PROBABILITY"] | None = None
    score_threshold: float | None = None


class AnalyzeCommentRequest(_Message):
    comment: TextEntry | None = None
    requested_attributes: dict[Text, AttributeParameters | None] | None = None
    languages: list[Text] | None = None
    span_annotations: bool | None = None
    drop_unsupported_attributes: bool | None = None
    client_token: Text | None = None

    @field_validator("languages", mode="before")
    @classmethod
    def _listed(cls, languages: Any) -> Any:
        return [languages] if isinstance(languages, str) else languages


class SuggestCommentScoreRequest(_Message):
    client_token: Text | None = None
