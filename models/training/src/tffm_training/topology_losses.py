"""Terms of ours that spend the gradient where a few pixels decide the tree's shape."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from .morphology import dilate
from .pieces import islands

BLOCK = 4
RING_RADIUS, RING_POINTS = 6, 32
# Its shapes follow the data.
uncompiled_islands = torch.compiler.disable(islands)  # type: ignore[no-untyped-call]


def surroundings(mask: Tensor) -> Tensor:
    """The mask, grown by 8 to 11 pixels."""
    blocks = dilate(F.max_pool2d(mask, BLOCK), 2)
    return F.interpolate(blocks, scale_factor=BLOCK)


def fragment_loss(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    """Lowers each island and raises the missed vessel around it, so that it either joins or goes."""
    found = logits > 0
    island: Tensor = uncompiled_islands(found).float()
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
