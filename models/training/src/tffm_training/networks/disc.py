"""The network that finds the optic disc and the fovea."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from .base import Network
from .encoders import PlainEncoder
from .layers import conv_bn_relu, doubling_head, resize
from .normalise import ContrastNormalise

WIDTHS = (16, 32, 48, 64, 96, 96)


class DiscNetwork(Network):
    """Logits of the disc and of a heat map that peaks at the fovea, from a small U-Net."""

    def __init__(self) -> None:
        super().__init__(ContrastNormalise())
        self.down = PlainEncoder(self.normalise.channels, WIDTHS)
        self.up = nn.ModuleList(conv_bn_relu(a + b, b) for a, b in pairwise(reversed(WIDTHS)))
        self.head = doubling_head(WIDTHS[0], 2, bias=-3.0)

    def decode(self, normalised: Tensor) -> Tensor:
        x, *skips = reversed(self.down(normalised))
        for stage, skip in zip(self.up, skips, strict=True):
            x = stage(torch.cat([resize(x, int(skip.shape[-1])), skip], 1))
        logits: Tensor = self.head(x)
        return logits
