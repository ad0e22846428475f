"""Model-made labels for photographs that have none, or no classes."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ..morphology import dilate
from ..networks import Network
from ..networks.layers import resize
from ..pieces import islands

FLIPS: tuple[list[int], ...] = ([], [3], [2, 3], [2])
SURE = 0.85


def opinion(teachers: list[Network], rgb: Tensor) -> Tensor:
    """Probabilities of artery rather than vein, of a crossing, and of any vessel, as means over flips."""
    flipped = torch.cat([rgb.flip(flip) for flip in FLIPS])
    logits = torch.stack([teacher(flipped) for teacher in teachers]).mean(0).chunk(len(FLIPS))
    upright = torch.cat([x.flip(flip) for x, flip in zip(logits, FLIPS, strict=True)])
    artery, vein, vessel = upright.chunk(3, 1)
    return torch.cat([artery - vein, torch.minimum(artery, vein), vessel], 1).sigmoid().mean(0, keepdim=True)


def opinion_from_afar(teachers: list[Network], rgb: Tensor) -> Tensor:
    """Of the photograph on its side, at three quarters of its size."""
    side, margin = rgb.shape[-1], rgb.shape[-1] // 8
    small = F.interpolate(rgb.mT, side - 2 * margin, mode="bilinear", antialias=True)
    seen = opinion(teachers, F.pad(small, [margin] * 4))
    return resize(seen[..., margin:-margin, margin:-margin], side).mT


def firm_vessels(vessel: Tensor) -> Tensor:
    """Sharpened, and without the pieces that join nothing: those are often lesions or choroid."""
    sharp = ((vessel - 0.5) * 1.6 + 0.5).clamp(0, 1)
    return sharp * ~islands(sharp > 0)


@torch.no_grad()
def label_by_teachers(
    teachers: list[Network], rgb: Tensor, drawn_vessels: Tensor | None, haemorrhages: Tensor
) -> Tensor:
    """Planes artery, vein, any vessel. Drawn vessels are kept, and a class is given only where it is sure."""
    near, far = opinion(teachers, rgb), opinion_from_afar(teachers, rgb)
    _, crossing, vessel = near.chunk(3, 1)
    any_vessel = firm_vessels(vessel * (1 - haemorrhages)) if drawn_vessels is None else drawn_vessels
    votes = near[:, :1] * vessel + far[:, :1] * far[:, 2:]
    artery = F.avg_pool2d(votes, 3, 1, 1) / (F.avg_pool2d(vessel + far[:, 2:], 3, 1, 1) + 1e-6)
    sure = torch.cat([artery > SURE, artery < 1 - SURE], 1) | (crossing > 0.5)
    seen = dilate(vessel, 3) > 0.3
    return torch.cat([(sure & seen) * any_vessel, any_vessel], 1)
