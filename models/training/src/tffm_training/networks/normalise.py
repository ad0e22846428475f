"""Intensity normalisation. It is part of each graph, so that every graph takes plain RGB in [0, 1]."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import resize


class ContrastNormalise(nn.Module):
    """Six channels: colour over its mean in the field of view, and local contrast."""

    channels = 6
    blur: Tensor

    def __init__(self) -> None:
        super().__init__()
        bell = torch.exp(-(torch.arange(-4.0, 5.0) ** 2) / (2 * 1.5**2))
        kernel = torch.outer(bell, bell)
        self.register_buffer("blur", (kernel / kernel.sum()).expand(4, 1, 9, 9).clone(), persistent=False)

    def forward(self, rgb: Tensor) -> Tensor:
        side = int(rgb.shape[-1])
        inside = ((rgb.amax(1, keepdim=True) - 0.03) * 50).clamp(0, 1)
        coarse = F.avg_pool2d(torch.cat([rgb * inside, inside], 1), side // 64)
        total = coarse.mean((2, 3), keepdim=True)
        mean = total[:, :3] / (total[:, 3:] + 1e-3)
        near = F.conv2d(coarse, self.blur, padding=4, groups=4)
        background = resize(near[:, :3] / (near[:, 3:] + 1e-3), side)
        contrast = ((rgb - background) / (background + 0.04) * 6).clamp(-4, 4)
        colour = (rgb / (mean + 0.04) - 1).clamp(max=3)
        return torch.cat([colour, contrast * inside], 1)


class RangeNormalise(nn.Module):
    """The paper's intensity scaling: each photograph's darkest value becomes 0 and its brightest 1."""

    channels = 3

    def forward(self, rgb: Tensor) -> Tensor:
        lifted = rgb - rgb.amin((1, 2, 3), keepdim=True)
        return lifted / (lifted.amax((1, 2, 3), keepdim=True) + 1e-6)


Normalise = ContrastNormalise | RangeNormalise


def build_normalise(name: str) -> Normalise:
    return ContrastNormalise() if name == "contrast" else RangeNormalise()
