"""Fitting a network for int8, after SmoothQuant (Xiao et al. 2023).

One scale serves all the inputs of a product, so a few large channels leave the rest with next to no precision. Those
channels are shrunk before they are rounded, and their weights grow to match.
"""

from collections.abc import Iterable

import torch
from torch import nn

# How much of a channel's excess moves into its weights, which lose precision in turn.
_MOVED = 0.5


class _Smoothed(nn.Module):
    def __init__(self, linear: nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        excess = (peaks / peaks.median()).clamp(min=1) ** _MOVED
        linear.weight.data *= excess
        self.linear = linear
        self.shrink = nn.Buffer(1 / excess)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.linear(inputs * self.shrink)


@torch.no_grad()
def smooth(model: nn.Module, samples: Iterable[torch.Tensor]) -> None:
    """Change each linear layer that `samples` reach. In full precision, the model computes what it did before."""
    peaks: dict[nn.Module, torch.Tensor] = {}

    def watch(layer: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(dim=0)
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    hooks = [layer.register_forward_pre_hook(watch) for layer in model.modules() if isinstance(layer, nn.Linear)]
    for sample in samples:
        model(sample)
    for hook in hooks:
        hook.remove()
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer in peaks:
                setattr(parent, name, _Smoothed(layer, peaks[layer]))
