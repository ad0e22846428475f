"""Mixed precision for a training step. Weights, losses and scores stay in float32."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn


def in_float32(forward: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return forward(x.float()).to(x.dtype)


def keep_depthwise_in_float32(network: nn.Module) -> None:
    """On a CPU their gradient in bfloat16 is so slow that it would take back the whole gain."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.forward = partial(in_float32, layer.forward)  # type: ignore[method-assign]
