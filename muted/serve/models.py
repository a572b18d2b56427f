"""The models that visitors may use, and the few that are kept loaded."""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock

from cachetools import LRUCache

from muted.detector import Muted
from muted.errors import MutedError
from muted.serve import limits
from muted.stereotypes.checker import StereotypeChecker


class Models:
    """A model is named by its Hub id or folder, and then `#LABEL` if its offensive label is not evident.

    The first in `listed` is the default. When `public`, no other name is ever looked up, on disk or on the Hub.
    """

    def __init__(self, listed: Sequence[str], *, public: bool, load: Callable[[str], Muted] | None = None) -> None:
        self._load = load or _load
        self.listed = tuple(listed)
        self.public = public
        self.default = self.listed[0]
        self._loaded: LRUCache[str, Muted] = LRUCache(limits.LOADED_MODELS)
        self._cache_lock = Lock()
        self._load_lock = Lock()

    def checked_name(self, name: object) -> str:
        name = limits.checked_text(name or "", limits.SHORT_CHARACTERS, "model's name").strip() or self.default
        if self.public and name not in self.listed:
            raise MutedError(f"That model is not offered here. Choose one of: {', '.join(self.listed)}.")
        return name

    def detector(self, name: str | None = None) -> Muted:
        name = self.checked_name(name)
        if found := self._cached(name):
            return found
        # Two locks: a download must not hold up the models already loaded, and none is loaded twice.
        with self._load_lock:
            found = self._cached(name) or self._load(name)
            with self._cache_lock:
                self._loaded[name] = found
        return found

    def is_loaded(self, name: str) -> bool:
        return self._cached(name) is not None

    @cached_property
    def checker(self) -> StereotypeChecker:
        return StereotypeChecker.from_pretrained()

    def _cached(self, name: str) -> Muted | None:
        with self._cache_lock:
            return self._loaded.get(name)


def _load(name: str) -> Muted:
    source, _, label = name.partition("#")
    try:
        return Muted.from_pretrained(source, label=label or None)
    except MutedError as error:
        raise MutedError(str(error).replace("`label` (--label)", "#LABEL after the model's name")) from error
