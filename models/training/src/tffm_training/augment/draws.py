"""Chance for a batch of photographs, on the batch's own device."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor


class Draws:
    """Random values, one for each photograph of a batch, and the batch's coordinates in [-1, 1]."""

    def __init__(self, batch: Tensor) -> None:
        self.count, self.side, self.device = len(batch), batch.shape[-1], batch.device
        axis = (torch.arange(self.side, device=self.device) + 0.5) * 2 / self.side - 1
        self.x, self.y = axis.view(1, 1, 1, -1), axis.view(1, 1, -1, 1)

    @property
    def radius(self) -> Tensor:
        return torch.hypot(self.x, self.y)

    def between(self, low: float, high: float, channels: int = 1) -> Tensor:
        return torch.rand(self.count, channels, 1, 1, device=self.device) * (high - low) + low

    def chance(self, share: float) -> Tensor:
        return (self.between(0, 1) < share).float()

    def field(self, cells: int, channels: int = 1) -> Tensor:
        """Smooth noise, with this many bumps across."""
        noise = torch.randn(self.count, channels, cells, cells, device=self.device)
        if cells * 4 < self.side:
            noise = F.interpolate(noise, size=cells * 4, mode="bicubic", align_corners=False)
        return F.interpolate(noise, size=self.side, mode="bilinear", align_corners=False)

    def blur(self, planes: Tensor, low: float, high: float) -> Tensor:
        """A Gaussian for each photograph, with a sigma between these, in pixels."""
        reach, sigma = max(1, round(2.5 * high)), self.between(low, high)
        bell = torch.exp(-(torch.arange(-reach, reach + 1, device=self.device) ** 2) / (2 * sigma**2))
        bell = (bell / bell.sum(-1, keepdim=True)).repeat_interleave(planes.shape[1], 0)
        rows = F.conv2d(planes.reshape(1, -1, *planes.shape[2:]), bell, padding=(0, reach), groups=len(bell))
        return F.conv2d(rows, bell.transpose(2, 3), padding=(reach, 0), groups=len(bell)).reshape(
            planes.shape
        )


def sometimes(share: float, effect: Callable[..., Tensor], rgb: Tensor, *planes: Tensor) -> Tensor:
    """Applies effect(rgb, *planes, draw) to a share of the photographs. The others cost nothing."""
    chosen = (torch.rand(len(rgb)) < share).nonzero()[:, 0].to(rgb.device, non_blocking=True)
    if len(chosen) == 0:
        return rgb
    inputs = [x[chosen] for x in (rgb, *planes)]
    return rgb.index_copy(0, chosen, effect(*inputs, Draws(inputs[0])))
