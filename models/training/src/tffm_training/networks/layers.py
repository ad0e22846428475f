"""Small layers that every network here uses."""

import torch.nn.functional as F
from torch import Tensor, nn


def conv_bn_relu(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU())


def resize(x: Tensor, side: int) -> Tensor:
    if int(x.shape[-1]) == side:
        return x
    return F.interpolate(x, size=(side, side), mode="bilinear", align_corners=False)


def doubling_head(inputs: int, outputs: int, bias: float) -> nn.Sequential:
    """Logits at twice the features' size. A negative bias starts them near the rare class's prior."""
    conv = nn.Conv2d(inputs, outputs * 4, 3, padding=1)
    fill_bias(conv, bias)
    return nn.Sequential(conv, nn.PixelShuffle(2))


def fill_bias(conv: nn.Conv2d, value: float) -> None:
    assert conv.bias is not None
    nn.init.constant_(conv.bias, value)
