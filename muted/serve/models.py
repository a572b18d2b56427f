"""The models that visitors may use, and the few that are kept loaded."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import cached_property
from pathlib import Path
from threading import BoundedSemaphore, Lock, Thread

from cachetools import LRUCache

from muted.detector import Muted
from muted.errors import MutedError
from muted.serve import limits
from muted.serve.queues import departure
from muted.stereotypes.checker import StereotypeChecker

logger = logging.getLogger(__name__)


class Models:
    """A model is named by its Hub id or folder, and then `#LABEL` if its offensive label is not evident.

    The first in `listed` is the default. Without `any_model`, no other name is ever looked up, on disk or on the Hub.
    """

    def __init__(
        self, listed: Sequence[str], *, any_model: bool = False, load: Callable[[str], Muted] | None = None
    ) -> None:
        self._load = load or _load
        self._sources = _by_title(listed)
        self.listed = tuple(self._sources)
        """As visitors see them: a folder goes by its last part."""
        self.any_model = any_model
        self.default = self.listed[0]
        # The default has a place of its own, so that other models never push it out.
        self._default: Muted | None = None
        self._others: LRUCache[str, Muted] = LRUCache(limits.LOADED_MODELS - 1)
        self._loading: dict[str, Future[Muted]] = {}
        self._waiting = BoundedSemaphore(limits.WAITING_FOR_MODELS)
        self._lock = Lock()

    def checked_name(self, name: object) -> str:
        name = limits.checked_text(name or "", limits.SHORT_CHARACTERS, "model's name").strip() or self.default
        name = next((title for title, source in self._sources.items() if source == name), name)
        if not self.any_model and name not in self.listed:
            raise MutedError(f"That model is not offered here. Choose one of: {', '.join(self.listed)}.")
        return name

    def detector(self, name: str | None = None) -> Muted:
        """Call it before joining a queue, so that a slow download holds up nobody who wants another model."""
        name = self.checked_name(name)
        with self._lock:
            if name == self.default:
                self._default = self._default or self._named(name)
                return self._default
            if found := self._others.get(name):
                return found
            if not (loading := self._loading.get(name)):
                loading = self._loading[name] = Future()
                Thread(target=self._load_in_background, args=(name, loading), daemon=True).start()
        if self._waiting.acquire(blocking=False):
            wait([loading, departure.get() or Future()], limits.LOAD_SECONDS, FIRST_COMPLETED)
            self._waiting.release()
        if not loading.done():
            raise MutedError(f"The model {name} is still loading. Try again in a minute, or choose another.")
        return loading.result()

    @cached_property
    def checker(self) -> StereotypeChecker:
        return StereotypeChecker.from_pretrained()

    def _named(self, name: str) -> Muted:
        detector = self._load(self._sources.get(name, name))
        detector.name = name
        return detector

    def _load_in_background(self, name: str, loading: Future[Muted]) -> None:
        try:
            detector = self._named(name)
        except Exception as error:
            with self._lock:
                del self._loading[name]
            loading.set_exception(self._for_visitors(name, error))
        else:
            with self._lock:
                self._others[name] = detector
                del self._loading[name]
            loading.set_result(detector)

    def _for_visitors(self, name: str, error: Exception) -> Exception:
        """The cause names folders and settings. Those are the owner's to see, who alone can type a model's name."""
        if name not in self.listed:
            return error
        logger.warning("Could not load %s: %s", name, error)
        return MutedError(f"The model {name} could not be loaded. Try again later, or choose another.")


def _by_title(listed: Sequence[str]) -> dict[str, str]:
    sources: dict[str, str] = {}
    for number, name in enumerate(dict.fromkeys(listed), 1):
        source, mark, label = name.partition("#")
        folder = Path(source).expanduser()
        is_local = folder.is_dir() or folder.is_absolute() or source.startswith(".")
        title = f"{folder.resolve().name}{mark}{label}" if is_local else name
        sources[f"{title} ({number})" if title in sources else title] = name
    return sources


def _load(name: str) -> Muted:
    source, _, label = name.partition("#")
    try:
        return Muted.from_pretrained(source, label=label or None)
    except MutedError as error:
        raise MutedError(str(error).replace("`label` (--label)", "#LABEL after the model's name")) from error
