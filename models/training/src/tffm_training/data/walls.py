"""Moves the walls of drawn vessels to half their depth in the photograph.

Labellers differ: DRIVE's walls lie at a quarter of a vessel's darkness, and ORVS's at seven tenths.
A network that learns both tells the sets apart by their blur and rims, and its widths then follow those.
"""

import math

import numpy as np
import torch
import torch.nn.functional as F
from skimage.morphology import skeletonize
from torch import Tensor

from ..morphology import dilate, erode
from ..networks.layers import resize

WALL_DEPTH = 0.5
SHIFTS = (2, 1, 0, -1, -2)  # pixels outwards
FAINTEST = 0.03
WIDE = 4  # pixels from wall to centre


def shift_walls(labels: Tensor, pixels: Tensor | float) -> Tensor:
    """All outwards, or all inwards if negative, by any fraction of a pixel."""
    pixels = torch.as_tensor(pixels, dtype=labels.dtype, device=labels.device)
    if pixels.max() > 0:
        return -shift_walls(-labels, -pixels)
    for done in range(math.ceil(-float(pixels.min()))):
        labels = torch.lerp(labels, erode(labels), (-pixels - done).clamp(0, 1))
    return labels


def background(planes: Tensor, hidden: Tensor, reach: int) -> Tensor:
    """The mean of what is not hidden, within `reach` blocks of four pixels."""
    sums = F.avg_pool2d(torch.cat([planes * (1 - hidden), 1 - hidden], 1), 4)
    for _ in range(2):
        sums = F.avg_pool2d(sums, reach + 1, 1, reach // 2)
    sums = resize(sums, planes.shape[-1])
    return sums[:, :-1] / (sums[:, -1:] + 1e-6)


def shift_to_half_depth(rgb: Tensor, vessel: Tensor) -> float:
    """One shift for the whole photograph, read from its wide vessels. So the labeller's curves stay."""
    green = (rgb[:, 1:2] + 0.015).log()
    hidden = dilate(torch.maximum(vessel, (rgb.amax(1, keepdim=True) < 0.05).float()), 3)
    darkness = F.avg_pool2d(background(green, hidden, 4) - green, 3, 1, 1)
    depth = dilate(darkness * vessel, 5)
    wide = dilate((shift_walls(vessel, -3) > 0.5).float(), 6) * (depth > FAINTEST)
    if not wide.any():
        return 0
    share = (darkness / depth.clamp_min(FAINTEST)).clamp(-0.5, 1.5)
    walls = (wide * (shift_walls(vessel, x + 0.5) - shift_walls(vessel, x - 0.5)) for x in SHIFTS)
    shares = [float((share * wall).sum() / wall.sum()) for wall in walls]
    return float(np.interp(WALL_DEPTH, np.maximum.accumulate(shares), SHIFTS))


def wideness(vessel: Tensor) -> Tensor:
    """In and around each vessel, its width as a share of a wide one's, up to one."""
    cores = [dilate(shift_walls(vessel, -depth), depth + 2) for depth in range(1, WIDE + 1)]
    return F.avg_pool2d(torch.stack(cores).mean(0) + 0.5 / WIDE, 5, 1, 2).clamp(max=1)


def redraw_walls(rgb: Tensor, labels: Tensor) -> Tensor:
    """One photograph's planes of artery, vein and any vessel. Thin vessels move less, and keep two pixels."""
    vessel = labels[:, 2:3]
    centre_lines = torch.from_numpy(skeletonize((vessel[0, 0] > 0.3).cpu().numpy()))  # type: ignore[no-untyped-call]
    thinnest = shift_walls(centre_lines.to(labels) * (labels / vessel.clamp_min(0.3)).clamp(max=1), 0.5)
    shifted = shift_walls(labels, shift_to_half_depth(rgb, vessel) * wideness(vessel))
    return torch.maximum(shifted, thinnest)
