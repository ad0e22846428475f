"""Terms of ours that spend the gradient where a few pixels decide the tree's shape."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from scipy import ndimage
from torch import Tensor

from .morphology import dilate

LARGEST_ISLAND, BLOCK = 400, 4
RING_RADIUS, RING_POINTS = 6, 32


def surroundings(mask: Tensor) -> Tensor:
    """The mask, grown by 8 to 11 pixels."""
    blocks = dilate(F.max_pool2d(mask, BLOCK), 2)
    return F.interpolate(blocks, scale_factor=BLOCK)


def islands(found: Tensor) -> Tensor:
    """Small pieces of each plane. One that touches the frame may go on outside it, and is none."""
    planes = found.flatten(0, 1).cpu().numpy()
    small = np.zeros_like(planes)
    for plane, out in zip(planes, small, strict=True):
        pieces = np.zeros(plane.shape, np.int32)
        ndimage.label(plane, np.ones((3, 3), bool), output=pieces)
        is_island = np.bincount(pieces.ravel()) <= LARGEST_ISLAND
        is_island[np.concatenate([[0], pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])] = False
        out[:] = is_island[pieces]
    return torch.from_numpy(small).view(found.shape).to(found.device)


def fragment_loss(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    """Lowers each island and raises the missed vessel around it, so that it either joins or goes."""
    found = logits > 0
    island = islands(found).float()
    gap = surroundings(island) * truth * ~found
    return ((island * F.softplus(logits) + gap * F.softplus(-logits)) * known).mean()


def near_junctions(vessel: Tensor) -> Tensor:
    """Around vessel pixels whose ring, 12 pixels in radius, meets three vessels or more."""
    half = F.avg_pool2d(vessel, 2) > 0.3
    padded, (height, width) = F.pad(half, [RING_RADIUS] * 4), half.shape[2:]
    angles = [2 * math.pi * point / RING_POINTS for point in range(RING_POINTS)]
    corners = [[round(RING_RADIUS * (1 + turn(angle))) for turn in (math.sin, math.cos)] for angle in angles]
    ring = torch.stack([padded[..., top : top + height, left : left + width] for top, left in corners])
    arms = (ring & ~ring.roll(1, 0)).sum(0, dtype=torch.uint8)
    return F.interpolate(dilate((half & (arms >= 3)).float()), scale_factor=2)
