"""The one training loop. It runs on a CPU, a GPU or several processes, saves as it goes, and resumes."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.utils.data import DataLoader, Subset
from tqdm import tqdm

from muted.errors import MutedError
from muted.training.augment import Augmenter
from muted.training.batches import Batches, plan_steps
from muted.training.examples import Example
from muted.training.losses import Tensors
from muted.training.trainee import Trainee

STATE_FORMAT = 1
SAVE_EVERY_SECONDS = 300.0
_WARM_UP = 0.06


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch_size: int
    learning_rate: float
    seed: int = 0
    augment: bool = True
    harden: bool = False
    """Whether to edit most texts, and not a third of them."""


def start_accelerator() -> Accelerator:
    on_gpu = torch.cuda.is_available()
    if on_gpu:
        # cuDNN's attention plans anew for every shape, and nearly every batch has a new one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return Accelerator(cpu=not on_gpu, mixed_precision="bf16" if _has_fast_bf16(on_gpu) else "no")


def _has_fast_bf16(on_gpu: bool) -> bool:
    """A processor with instructions for it multiplies several times faster in bfloat16. Any other is slower."""
    return torch.cuda.is_bf16_supported() if on_gpu else bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def part_tokens(accelerator: Accelerator) -> int:
    """The padded tokens in one forward pass: on a GPU, what a large teacher can train on within its memory."""
    if accelerator.device.type == "cpu":
        return 2048
    return torch.cuda.get_device_properties(accelerator.device).total_memory // 2**22


def stream(batches: Batches, accelerator: Accelerator, first: int = 0) -> Iterator[list[Tensors]]:
    """The steps from `first` on. Spare cores prepare them while a GPU trains."""
    spare = min(os.cpu_count() or 1, int(os.environ.get("MUTED_LOADERS", "12"))) // accelerator.num_processes
    steps: Any = Subset(batches, range(first, len(batches)))  # type: ignore[arg-type]
    workers = 0 if accelerator.device.type == "cpu" else spare
    for parts in DataLoader(steps, batch_size=None, collate_fn=list, num_workers=workers):
        yield [
            {name: torch.from_numpy(array).to(accelerator.device, non_blocking=True) for name, array in part.items()}
            for part in parts
        ]


def train(
    loss: nn.Module, trainee: Trainee, examples: Sequence[Example], schedule: Schedule, state: Path, title: str
) -> None:
    """Minimise `loss`, which holds the trainee's network. `state` is the file to resume from and to save to."""
    accelerator = start_accelerator()
    pad = schedule.augment and trainee.task.independent
    batches = Batches(
        examples,
        plan_steps(examples, schedule.epochs, schedule.batch_size, schedule.seed, pad=pad),
        trainee.encoder,
        part_tokens(accelerator),
        trainee.task.tagged,
        Augmenter(examples, trainee.lexicon, padding=pad, harden=schedule.harden) if schedule.augment else None,
        schedule.seed,
        accelerator.process_index,
        accelerator.num_processes,
    )
    weights = {name: weight for name, weight in loss.to(accelerator.device).named_parameters() if weight.requires_grad}
    groups = [
        {"params": [weight for weight in weights.values() if (weight.ndim > 1) == decayed], "weight_decay": decay}
        for decayed, decay in ((True, 0.01), (False, 0.0))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    run = json.dumps({"format": STATE_FORMAT, "examples": len(examples), **asdict(schedule)})
    done = _resume(state, run, weights, optimiser) if state.exists() else 0
    model = accelerator.prepare_model(loss.train())
    saved, recent = time.monotonic(), torch.zeros((), device=accelerator.device)
    progress = progress_bar(accelerator, title, len(batches), done)
    for step, parts in enumerate(stream(batches, accelerator, done), done):
        torch.manual_seed((schedule.seed << 40) + (step << 8) + accelerator.process_index)
        position = (step + 0.5) / len(batches)
        for group in optimiser.param_groups:
            group["lr"] = schedule.learning_rate * min(position / _WARM_UP, (1 - position) / (1 - _WARM_UP))
        for part in parts:
            with nullcontext() if part is parts[-1] else accelerator.no_sync(model):
                value = model(part) * accelerator.num_processes / schedule.batch_size
                accelerator.backward(value)
            recent += value.detach()
        nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        progress.update()
        if (step + 1) % 50 == 0:
            progress.set_postfix(loss=f"{recent.item() / 50:.3f}", refresh=False)
            recent.zero_()
        if accelerator.is_main_process and time.monotonic() - saved > SAVE_EVERY_SECONDS:
            _save(state, run, step + 1, weights, optimiser)
            saved = time.monotonic()
    progress.close()


def progress_bar(accelerator: Accelerator, title: str, total: int, done: int = 0) -> tqdm:
    pause = 0.5 if os.isatty(2) else 20
    hidden = not accelerator.is_main_process
    return tqdm(desc=title, total=total, initial=done, unit="step", mininterval=pause, smoothing=0.02, disable=hidden)


def _save(state: Path, run: str, done: int, weights: Mapping[str, nn.Parameter], optimiser: Any) -> None:
    tensors = {f"weight/{name}": weight.detach() for name, weight in weights.items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{kind}/{index}": tensor for kind, tensor in moments.items()}
    draft = state.with_suffix(".part")
    save_file(tensors, draft, metadata={"run": run, "done": str(done)})
    draft.replace(state)


def _resume(state: Path, run: str, weights: Mapping[str, nn.Parameter], optimiser: Any) -> int:
    with safe_open(state, framework="pt") as stored:
        metadata = stored.metadata()
    if metadata["run"] != run:
        raise MutedError(f"{state} is from a run with other data or settings. Use those again, or delete the file.")
    moments: dict[int, Tensors] = {}
    for key, tensor in load_file(state).items():
        kind, name = key.split("/")
        if kind == "weight":
            weights[name].data.copy_(tensor)
        else:
            moments.setdefault(int(name), {})[kind] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return int(metadata["done"])
