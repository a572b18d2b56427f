"""The one training loop. It runs on a CPU, a GPU or several processes, saves as it goes, and resumes."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import nn
from torch.utils.data import DataLoader
from tqdm import tqdm
from transformers import get_wsd_schedule

from muted.training.batches import Batches
from muted.training.examples import Example
from muted.training.model import Model

SAVE_EVERY_SECONDS = 300.0
_MOST_WARM_UP, _DECAY_SHARE = 150, 0.55
_MOST_LOADERS = 12


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch_size: int
    learning_rate: float
    seed: int = 0
    rounds: int = 1
    """Each ends with a usable model and its figures on dev data."""
    longest: int = 128
    """In tokens. The rest of a text is not read."""


def start_accelerator() -> Accelerator:
    on_gpu = torch.cuda.is_available()
    if on_gpu:
        # cuDNN's attention plans anew for every shape, and nearly every batch has a new one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    # A processor with instructions for it multiplies several times faster in bfloat16. Any other is slower.
    bf16 = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu.get_capabilities().get("avx512_bf16")
    return Accelerator(cpu=not on_gpu, mixed_precision="bf16" if bf16 else "no")


def train(loss: nn.Module, batches: Batches, schedule: Schedule, state: Path, end_round: Callable[[], None]) -> None:
    """Minimise `loss`, which holds the model. `state` is the folder to resume from and to save to."""
    accelerator = start_accelerator()
    processes = accelerator.num_processes
    weights = [weight for weight in loss.to(accelerator.device).parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in weights if (weight.ndim > 1) == decayed], "weight_decay": 0.01 * decayed}
        for decayed in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, schedule.learning_rate, betas=(0.9, 0.98), eps=1e-6, fused=True)
    warm_up, decay = min(_MOST_WARM_UP, len(batches) // 10), max(1, int(_DECAY_SHARE * len(batches)))
    rates = get_wsd_schedule(optimiser, warm_up, decay, len(batches), decay_type="linear")
    workers = 0 if accelerator.device.type == "cpu" else min(os.cpu_count() or 1, _MOST_LOADERS) // processes
    # With a generator of its own, starting the loader draws nothing from the one that dropout resumes with.
    loader = DataLoader(batches, collate_fn=itemgetter(0), num_workers=workers, generator=torch.Generator())
    model, optimiser, loader, scheduler = accelerator.prepare(loss, optimiser, loader, rates)
    if saves := _saves(state):
        accelerator.load_state(str(saves[-1]))
    done, steps, saved = rates.last_epoch // processes, len(loader), time.monotonic()
    progress = tqdm(
        accelerator.skip_first_batches(loader, done),
        desc=state.parent.stem,
        total=steps,
        initial=done,
        mininterval=0.5 if os.isatty(2) else 30,
        smoothing=0.2,
        disable=not accelerator.is_main_process,
    )
    recent = None
    for step, batch in enumerate(progress, done + 1):
        value = model.train()(batch)
        accelerator.backward(value)
        accelerator.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        scheduler.step()
        optimiser.zero_grad()
        recent = value.item() if recent is None else 0.98 * recent + 0.02 * value.item()
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if step * schedule.rounds // steps > (step - 1) * schedule.rounds // steps and accelerator.is_main_process:
            end_round()
        due = torch.tensor(time.monotonic() - saved > SAVE_EVERY_SECONDS, device=accelerator.device)
        if step < steps and accelerator.gather(due[None]).any():
            _save(accelerator, state, step)
            saved = time.monotonic()


def _saves(state: Path) -> list[Path]:
    return sorted(state.glob("step-*"))


def _save(accelerator: Accelerator, state: Path, step: int) -> None:
    """The last save stays until the next is whole, since a kill may come at any time."""
    accelerator.save_state(str(state / "draft"))
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        (state / "draft").replace(state / f"step-{step:09}")
        for earlier in _saves(state)[:-1]:
            shutil.rmtree(earlier)
    accelerator.wait_for_everyone()


@torch.no_grad()
def predict(model: Model, examples: Sequence[Example], longest: int = 128) -> np.ndarray:
    """Logits [examples, labels], for texts that training has not seen."""
    accelerator = start_accelerator()
    batches = Batches(examples, model.tokenizer, 64, longest=longest)
    model.to(accelerator.device).eval()
    with accelerator.autocast():
        parts = [model(send_to_device(batches[n], accelerator.device), seen=False).logits for n in range(len(batches))]
    return torch.cat(parts).cpu().numpy()
