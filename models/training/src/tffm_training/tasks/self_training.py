"""Model-made labels for photographs that have none, or no classes."""

from itertools import cycle

import torch
import torch.nn.functional as F
from torch import Tensor

from ..morphology import dilate
from ..networks import Network
from ..topology_losses import islands

FLIPS: tuple[list[int], ...] = ([], [3], [2, 3], [2])
SURE = 0.85


def opinion(teacher: Network, rgb: Tensor, flip: list[int]) -> Tensor:
    """Probabilities of artery rather than vein, of a crossing, and of any vessel."""
    artery, vein, vessel = teacher(rgb.flip(flip)).flip(flip).split(1, 1)
    return torch.cat([artery - vein, torch.minimum(artery, vein), vessel], 1).sigmoid()


def firm_vessels(vessel: Tensor) -> Tensor:
    """Sharpened, and without the pieces that join nothing: those are often lesions or choroid."""
    sharp = ((vessel - 0.55) * 1.6 + 0.5).clamp(0, 1)
    return sharp * ~islands(sharp > 0)


@torch.no_grad()
def label_by_teachers(teachers: list[Network], rgb: Tensor, drawn_vessels: Tensor | None) -> Tensor:
    """Planes artery, vein, any vessel. Drawn vessels are kept, and a class is given only where it is sure."""
    opinions = [opinion(teacher, rgb, flip) for flip, teacher in zip(FLIPS, cycle(teachers))]
    artery, crossing, vessel = torch.stack(opinions).mean(0).chunk(3, 1)
    any_vessel = firm_vessels(vessel) if drawn_vessels is None else drawn_vessels
    artery = F.avg_pool2d(artery * vessel, 3, 1, 1) / (F.avg_pool2d(vessel, 3, 1, 1) + 1e-6)
    sure = torch.cat([artery > SURE, artery < 1 - SURE], 1) | (crossing > 0.5)
    seen = dilate(vessel, 3) > 0.3
    return torch.cat([(sure & seen) * any_vessel, any_vessel], 1)
