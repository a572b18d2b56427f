import torch
from torch import nn

from muted.training.smoothing import smooth


def test_smoothing_keeps_the_output_and_halves_the_error_of_rounded_inputs():
    torch.manual_seed(0)
    model, inputs = nn.Sequential(linear := nn.Linear(64, 8)), torch.randn(50, 64)
    inputs[:, 0] *= 60
    exact = model(inputs)

    def rounded(_, given):
        step = given[0].abs().max() / 127
        return (given[0] / step).round() * step

    def rounding_error():
        with linear.register_forward_pre_hook(rounded):
            return (model(inputs) - exact).abs().mean()

    before = rounding_error()
    smooth(model, inputs.split(10))
    torch.testing.assert_close(model(inputs), exact)
    assert rounding_error() < before / 2
