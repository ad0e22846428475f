"""JPEG's losses, on the batch's own device. A real codec would keep a GPU waiting for half of each step."""

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import Tensor

from ..networks.layers import resize
from .draws import Draws


def quantise(planes: Tensor, coarseness: Tensor, first_step: float, rise: float) -> Tensor:
    """Rounds the cosine transform of each 8 x 8 block, in steps that grow with the frequency."""
    k = torch.arange(8.0, device=planes.device)
    cosines = F.normalize(torch.cos((k + 0.5) * k[:, None] * torch.pi / 8))
    basis = torch.kron(cosines, cosines)
    steps = (first_step + rise * (k + k[:, None])).clamp(max=99).flatten() / 255 * coarseness[..., None]
    blocks = rearrange(planes, "n c (row y) (column x) -> n c row column (y x)", y=8, x=8)
    rounded = (blocks @ basis.T / steps).round() * steps @ basis
    return rearrange(rounded, "n c row column (y x) -> n c (row y) (column x)", y=8)


def compress(rgb: Tensor, draw: Draws) -> Tensor:
    """About as qualities of 45 to 92 would, with colour at half the size."""
    coarseness = draw.between(0.12, 0.8)
    red, green, blue = rgb.clamp(0, 1).chunk(3, 1)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    chroma = F.avg_pool2d(torch.cat([(blue - luma) / 1.772, (red - luma) / 1.402], 1), 2)
    luma = quantise(luma, coarseness, 10, 6)
    bluer, redder = resize(quantise(chroma, coarseness, 17, 15), draw.side).chunk(2, 1)
    return luma + torch.cat([1.402 * redder, -0.344 * bluer - 0.714 * redder, 1.772 * bluer], 1)
