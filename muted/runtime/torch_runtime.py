"""The forward pass in torch: any encoder classifier, any device, and gradients."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

from muted.checkpoint import Checkpoint
from muted.checkpoint.files import as_one_folder
from muted.checkpoint.locate import loading
from muted.errors import MutedError
from muted.forking import delaying_forks
from muted.runtime.base import Output, Runtime, chunked, regrouped
from muted.runtime.network import Network
from muted.text.encoding import Window

# Windows read ahead to be sorted by length, and padded tokens in one batch.
_CPU_SIZES = (256, 1024)
_GPU_SIZES = (1024, 16384)
# `transformers` collects attentions through hooks that it installs on first use, and saliency adds one of its own.
_MODEL_LOCK = threading.Lock()


class TorchRuntime(Runtime):
    def __init__(self, network: Network, device: str | None = None) -> None:
        try:
            self.device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
            precision = torch.float16 if self.device.type == "cuda" else torch.float32
            self.network = network.to(self.device, precision).eval().requires_grad_(False)
        except (RuntimeError, AssertionError) as error:
            raise MutedError(f"The device {device!r} cannot be used here. Choose another, such as 'cpu'.") from error
        self.config = network.classifier.config
        self._ahead, self._batch_tokens = _CPU_SIZES if self.device.type == "cpu" else _GPU_SIZES

    @classmethod
    def load(cls, checkpoint: Checkpoint, device: str | None = None) -> "TorchRuntime":
        with loading(checkpoint.folder), as_one_folder(checkpoint.folder) as folder:
            return cls(Network.load(folder), device)

    def stream(self, groups: Iterable[Sequence[Window]], *, attention: bool = False) -> Iterator[list[Output]]:
        for chunk in chunked(groups, self._ahead):
            yield from self._run(chunk, attention)

    def saliency(self, windows: Sequence[Window], classes: Sequence[int]) -> list[np.ndarray]:
        scores: dict[int, np.ndarray] = {}
        embedded: list[torch.Tensor] = []

        def track(_module: Any, _ids: Any, embeddings: torch.Tensor) -> torch.Tensor:
            embedded.append(embeddings.detach().requires_grad_())
            return embedded[-1]

        table = self.network.classifier.get_input_embeddings()
        for batch in self._batches(windows):
            with delaying_forks(), _MODEL_LOCK, torch.enable_grad(), table.register_forward_hook(track):
                logits = self.network(**self._inputs([windows[index] for index in batch]))["logits"]
                chosen = logits[range(len(batch)), [classes[index] for index in batch]]
                embeddings = embedded.pop()
                [gradient] = torch.autograd.grad(chosen.sum(), embeddings)
            norms = (embeddings.detach().float() * gradient.float()).norm(dim=-1).cpu().numpy()
            scores |= {index: row[: len(windows[index].ids)] for index, row in zip(batch, norms, strict=True)}
        return [scores[index] for index in range(len(windows))]

    def _run(self, groups: list[Sequence[Window]], attention: bool) -> Iterator[list[Output]]:
        windows = [window for group in groups for window in group]
        outputs: dict[int, Output] = {}
        for batch in self._batches(windows):
            with delaying_forks(), _MODEL_LOCK, torch.inference_mode():
                tensors = self.network(attention, **self._inputs([windows[index] for index in batch]))
            arrays = {name: tensor.float().cpu().numpy() for name, tensor in tensors.items()}
            length = len(windows[batch[0]].ids)
            if attention and ("attention" not in arrays or arrays["attention"].shape[1:] != (length, length)):
                raise MutedError(f"A {self.config.model_type} model gives no usable attention. Choose another model.")
            for row, index in enumerate(batch):
                length = len(windows[index].ids)
                outputs[index] = Output(
                    arrays["logits"][row],
                    arrays["tags"][row, :length] if "tags" in arrays else None,
                    arrays["attention"][row, :length, :length] if attention else None,
                )
        return regrouped(outputs, groups)

    def _batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        """Indices of windows of like length, longest first, so that little is padding."""
        order = sorted(range(len(windows)), key=lambda index: -len(windows[index].ids))
        while order:
            size = max(1, self._batch_tokens // len(windows[order[0]].ids))
            yield order[:size]
            del order[:size]

    def _inputs(self, windows: list[Window]) -> dict[str, torch.Tensor]:
        shape = (len(windows), max(len(window.ids) for window in windows))
        ids = np.full(shape, self.config.pad_token_id or 0, np.int64)
        mask, types = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, window in enumerate(windows):
            length = len(window.ids)
            ids[row, :length], types[row, :length], mask[row, :length] = window.ids, window.type_ids, 1
        inputs = {"input_ids": ids, "attention_mask": mask}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = types
        return {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}
