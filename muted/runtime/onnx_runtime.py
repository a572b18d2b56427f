"""The forward pass in ONNX Runtime: int8, on all cores, without torch."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open

from muted.checkpoint import Checkpoint
from muted.checkpoint.files import files_of
from muted.checkpoint.locate import loading
from muted.checkpoint.settings import ONNX_FILE
from muted.errors import MutedError
from muted.forking import delaying_forks
from muted.runtime.base import Output, Runtime, chunked, regrouped
from muted.text.encoding import Window

# In windows. Long spells of one kind of work keep a core's cache warm.
_CHUNK, _CHUNK_A_THREAD = 64, 8
_SHORT_POST_TOKENS = 256


class _Chunk:
    """Windows that helping threads work through while the caller prepares the next. Then the caller joins in.

    So there are no more threads than cores. One more would often be put to sleep while it holds Python's lock.
    """

    def __init__(self, groups: list[Sequence[Window]], run: Callable[[Window], Output]) -> None:
        self.waiting = deque(enumerate(chain.from_iterable(groups)))
        self._groups, self._run = groups, run
        self._helpers: list[Future[None]] = []
        self._outputs: dict[int, Output] = {}

    def start(self, pool: ThreadPoolExecutor, helpers: int) -> None:
        # For one short post, as a server gets them, starting threads is a fair part of the work.
        if len(self._groups) > 1 or sum(len(window.ids) for window in self._groups[0]) > _SHORT_POST_TOKENS:
            self._helpers = [pool.submit(self._work) for _ in range(min(helpers, len(self.waiting)))]

    def finish(self) -> Iterator[list[Output]]:
        self._work()
        for helper in self._helpers:
            helper.result()
        return regrouped(self._outputs, self._groups)

    def _work(self) -> None:
        while True:
            try:
                index, window = self.waiting.popleft()
            except IndexError:
                return
            self._outputs[index] = self._run(window)


class OnnxRuntime(Runtime):
    """Runs one window a call, a call a core.

    That is as fast as batching, and dynamic quantisation would make a score in a batch depend on its batch mates.
    """

    def __init__(self, checkpoint: Checkpoint, threads: int | None, load_torch: Callable[[], Runtime]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # A plan is kept for each input length, which costs memory and gains nothing on texts of every length.
        options.enable_mem_pattern = False
        onnxruntime.disable_telemetry_events()  # Windows has a channel of its own.
        with loading(checkpoint.folder):
            self.session = onnxruntime.InferenceSession(
                checkpoint.folder / ONNX_FILE, options, providers=["CPUExecutionProvider"]
            )
            self._embeddings = _read_embeddings(checkpoint.folder, "word")
            types = _read_embeddings(checkpoint.folder, "token_type")
        # The export adds the first type to every token.
        self._type_shifts = types - types[0]
        self._names = [output.name for output in self.session.get_outputs() if output.name != "attention"]
        self.threads = threads or usable_cores()
        self._torch = delaying_forks()(cache(load_torch))

    def stream(self, groups: Iterable[Sequence[Window]], *, attention: bool = False) -> Iterator[list[Output]]:
        names = [*self._names, "attention"] if attention else self._names
        run = partial(self._run, names=names)
        # A pool for each stream, as threads kept in the runtime would be missing in a forked process.
        pool = ThreadPoolExecutor(max(1, self.threads - 1))
        running: deque[_Chunk] = deque()
        try:
            for chunk in chunked(groups, max(_CHUNK, _CHUNK_A_THREAD * self.threads)):
                running.append(_Chunk(chunk, run))
                running[-1].start(pool, self.threads - 1)
                if len(running) > 1:
                    yield from running[0].finish()
                    running.popleft()
            if running:
                yield from running[0].finish()
        finally:
            for unfinished in running:
                unfinished.waiting.clear()
            pool.shutdown(cancel_futures=True)

    def saliency(self, windows: Sequence[Window], classes: Sequence[int]) -> list[np.ndarray]:
        """An export has no gradients, so the same weights are loaded in torch when those are first wanted."""
        return self._torch().saliency(windows, classes)

    @delaying_forks()
    def _run(self, window: Window, names: list[str]) -> Output:
        embeddings = self._embeddings[window.ids]
        if any(window.type_ids):
            embeddings += self._type_shifts[window.type_ids]
        arrays = self.session.run(names, {"embeddings": embeddings})
        return Output(**dict(zip(names, arrays, strict=True)))


def _read_embeddings(folder: Path, kind: str) -> np.ndarray:
    """The table is most of the model, so the export shares it with the safetensors instead of holding a copy."""
    name = f"roberta.embeddings.{kind}_embeddings.weight"
    for shard in sorted(path for path in files_of(folder).values() if path.match("model*.safetensors")):
        with safe_open(shard, framework="numpy") as weights:
            if name in weights.keys():  # noqa: SIM118 (it has no __contains__)
                return weights.get_tensor(name)
    raise MutedError(f"{folder} lacks the model*.safetensors file with the embeddings. Copy the whole checkpoint.")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
