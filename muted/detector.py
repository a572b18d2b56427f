"""The detector: one call loads it, one call analyses a text."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from muted.checkpoint import Checkpoint
from muted.checkpoint.labels import offensive_labels
from muted.checkpoint.locate import DETECTOR
from muted.errors import MutedError
from muted.policy import Policy
from muted.policy.deciding import Moderator
from muted.results import Result
from muted.runtime import Runtime, load_runtime
from muted.spans.options import Options, check_choice
from muted.spans.prediction import METHODS, Prediction, Scope
from muted.spans.reader import EMPTY, MAX_CHARACTERS, TOO_LONG, Reader
from muted.spans.scoring import Scorer
from muted.spans.verdict import decide
from muted.text.cells import check_many

if TYPE_CHECKING:
    from muted.runtime.torch_runtime import TorchRuntime

__all__ = ["EMPTY", "MAX_CHARACTERS", "TOO_LONG", "Muted"]


class Muted:
    """Finds offensive spans and their targets. Safe to share between threads, and to pickle."""

    def __init__(self, name: str, checkpoint: Checkpoint, runtime: Runtime, label: str | None = None) -> None:
        self.name = name
        self.checkpoint = checkpoint
        self.runtime = runtime
        self.methods = METHODS if checkpoint.tagged else METHODS[1:]
        self.default_method = self.methods[0]
        self.threshold = checkpoint.settings.threshold
        self.span_thresholds = dict(checkpoint.settings.span_thresholds)
        self._labels = checkpoint.labels
        self.offensive_labels = offensive_labels(self._labels, label or checkpoint.settings.verdict_label)
        self.scorer = Scorer(checkpoint, self.offensive_labels)
        self._reload: Callable[[], Muted] | None = None

    @classmethod
    def from_pretrained(
        cls,
        name: str | os.PathLike[str] | None = None,
        *,
        revision: str | None = None,
        label: str | None = None,
        backend: str | None = None,
        device: str | None = None,
        threads: int | None = None,
    ) -> "Muted":
        """Load the default detector, or any encoder classifier by Hub id or folder.

        `label` names the label that means offensive, where that is not evident. `backend` is "onnx" or "torch",
        `device` a torch device, and `threads` the number of cores for the onnx backend (default: all).
        """
        name = DETECTOR if name is None else name
        checkpoint = Checkpoint.load(name, revision)
        runtime = load_runtime(checkpoint, backend, device, threads)
        if not checkpoint.exported:
            from muted.checkpoint.pretrained import check_encoder

            check_encoder(cast("TorchRuntime", runtime).config)
        detector = cls(os.fspath(name), checkpoint, runtime, label)
        source = checkpoint.folder if os.path.isdir(name) else name  # noqa: PTH112 (name may be any path-like)
        detector._reload = partial(
            cls.from_pretrained, source, revision=revision, label=label, backend=backend, device=device, threads=threads
        )
        return detector

    @classmethod
    def from_model(cls, model: Any, tokenizer: Any, *, label: str | None = None) -> "Muted":
        """Wrap a `transformers` classifier that is already loaded. Muted works on a copy, with eager attention."""
        from muted.checkpoint.pretrained import check_encoder
        from muted.runtime.network import Network
        from muted.runtime.torch_runtime import TorchRuntime

        if not type(model).__name__.endswith("ForSequenceClassification"):
            raise MutedError(f"A {type(model).__name__} is not a text classifier. Choose a model trained to classify.")
        check_encoder(model.config)
        own = copy.deepcopy(model)
        own.set_attn_implementation("eager")
        checkpoint = Checkpoint.from_transformers(own.config.to_dict(), tokenizer)
        return cls(own.name_or_path, checkpoint, TorchRuntime(Network(own), str(own.device)), label)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of those that the model reads. Empty if that is not known."""
        return self.checkpoint.settings.languages

    @property
    def features(self) -> Any:
        """The type of `Result.to_dict()` for this model, as `datasets.Features`."""
        from muted.spans.features import result_features

        return result_features(self._labels)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle how to load the model, where that is known, instead of its weights."""
        if not self._reload:
            return super().__reduce_ex__(protocol)
        return self._reload, (), {"threshold": self.threshold, "span_thresholds": self.span_thresholds}

    def analyze(
        self,
        text: str | None,
        *,
        threshold: float | None = None,
        span_threshold: float | None = None,
        method: str | None = None,
        language: str | None = None,
        targets: str | None = None,
        allow: Iterable[str] = (),
        quotations: bool = True,
        spans: bool = True,
        policy: Policy | str | os.PathLike[str] | None = None,
    ) -> Result:
        """Analyse one text. If it cannot be scored, the result has an `error`.

        A text is offensive from the score `threshold` (0 treats every text so), and a word from the heat
        `span_threshold`. `method` is one of `self.methods`; `targets` is "tagger", "parser" or "attention". `language`
        is a code or a locale, such as "pt-BR". The words and phrases in `allow` are left out of what the model reads,
        and so are quoted lines and blocks if `quotations` is false. A `policy`, or its file, adds a `decision`.
        Without `spans`, no word is marked and `masked` hides whole passages, which is quicker.
        """
        [result] = self.analyze_many(
            [text],
            threshold=threshold,
            span_threshold=span_threshold,
            method=method,
            language=language,
            targets=targets,
            allow=allow,
            quotations=quotations,
            spans=spans,
            policy=policy,
        )
        return result

    def analyze_many(
        self,
        texts: Iterable[str | None],
        *,
        threshold: float | None = None,
        span_threshold: float | None = None,
        method: str | None = None,
        language: str | None = None,
        targets: str | None = None,
        allow: Iterable[str] = (),
        quotations: bool = True,
        spans: bool = True,
        policy: Policy | str | os.PathLike[str] | None = None,
    ) -> Iterator[Result]:
        """One result for each text, lazily and in order. The keywords are those of `analyze`."""
        method = self._method(method)
        options = replace(self._options(method, threshold, span_threshold, language, targets), spans=spans)
        moderator = None if policy is None else Moderator(policy, options, self.scorer)
        allow = moderator.allowing(allow) if moderator else allow
        predictions = self.read_many(texts, method, allow=allow, quotations=quotations)
        return map(moderator or partial(decide, options=options, scorer=self.scorer), predictions)

    def read(
        self, text: str | None, method: str | None = None, *, allow: Iterable[str] = (), quotations: bool = True
    ) -> Prediction:
        """The first half of `analyze`: run the model. `interpret` can then apply any thresholds, at no cost."""
        [prediction] = self.read_many([text], method, allow=allow, quotations=quotations)
        return prediction

    def read_many(
        self,
        texts: Iterable[str | None],
        method: str | None = None,
        *,
        allow: Iterable[str] = (),
        quotations: bool = True,
    ) -> Iterator[Prediction]:
        check_many(texts)
        scope = Scope.of(allow, quotations)
        return Reader(self.runtime, self.scorer, self._method(method), scope).read(texts)

    def interpret(
        self,
        prediction: Prediction,
        *,
        threshold: float | None = None,
        span_threshold: float | None = None,
        language: str | None = None,
        targets: str | None = None,
        allow: Iterable[str] | None = None,
        quotations: bool | None = None,
        policy: Policy | str | os.PathLike[str] | None = None,
    ) -> Result:
        """The second half of `analyze`. The model runs again for another `allow` or `quotations`."""
        options = self._options(prediction.method, threshold, span_threshold, language, targets)
        allow = prediction.scope.allow if allow is None else allow
        quotations = prediction.scope.quotations if quotations is None else quotations
        moderator = None if policy is None else Moderator(policy, options, self.scorer)
        scope = Scope.of(moderator.allowing(allow) if moderator else allow, quotations)
        if scope != prediction.scope:
            prediction = self.read(prediction.text, prediction.method, allow=scope.allow, quotations=scope.quotations)
        return moderator(prediction) if moderator else decide(prediction, options, self.scorer)

    def _options(
        self,
        method: str,
        threshold: float | None,
        span_threshold: float | None,
        language: str | None,
        targets: str | None,
    ) -> Options:
        threshold = self.threshold if threshold is None else threshold
        span_threshold = self.span_thresholds[method] if span_threshold is None else span_threshold
        return Options.checked(method, threshold, span_threshold, language, targets, self.languages)

    def _method(self, method: str | None) -> str:
        check_choice("method", method, self.methods)
        return method or self.default_method
