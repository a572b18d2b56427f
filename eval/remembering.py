"""Run a model once on each distinct window, for measures that show it the same sentences again and again."""

from collections.abc import Iterable, Iterator, Sequence

from muted.runtime import Output, Runtime
from muted.text.encoding import Window


class RememberingRuntime(Runtime):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._outputs: dict[tuple[object, ...], Output] = {}

    def stream(self, groups: Iterable[Sequence[Window]], *, attention: bool = False) -> Iterator[list[Output]]:
        keyed = [[((attention, *window.ids), window) for window in group] for group in groups]
        new = {key: window for group in keyed for key, window in group if key not in self._outputs}
        self._outputs |= zip(new, self._runtime.forward(list(new.values()), attention=attention), strict=True)
        return ([self._outputs[key] for key, _ in group] for group in keyed)
