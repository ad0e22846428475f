"""Real haemorrhages, moved onto photographs whose vessels are labelled."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ..data.walls import background
from ..morphology import dilate
from .draws import Draws


def lift(rgb: Tensor, lesions: Tensor) -> Tensor:
    """Four planes: the log of how far each colour falls below its surroundings, and the outlines."""
    around = dilate(lesions, 3)
    level = (rgb + 0.02).log()
    hidden = torch.maximum(around, (rgb.amax(1, keepdim=True) < 0.05).float())
    fall = (level - background(level, hidden, 16)).clamp(-1, 0.05)
    return torch.cat([fall * F.avg_pool2d(around, 5, 1, 2), lesions], 1)


def paste_haemorrhages(rgb: Tensor, labels: Tensor, donor_rgb: Tensor, donor_lesions: Tensor) -> None:
    """Turns, scales and shifts each donor's haemorrhages onto one photograph, in place."""
    draw = Draws(rgb)
    angle, scale = draw.between(-torch.pi, torch.pi), draw.between(0.5, 1.2)
    turned = [draw.x * angle.cos() - draw.y * angle.sin(), draw.x * angle.sin() + draw.y * angle.cos()]
    grid = torch.cat(turned, 1) * scale + draw.between(-0.3, 0.3, 2)
    lifted = F.grid_sample(lift(donor_rgb, donor_lesions), grid.permute(0, 2, 3, 1), align_corners=False)
    # Blood over blood is hardly darker.
    rgb *= (lifted[:, :3] * draw.between(0.8, 1.8) * (1 - 0.6 * labels[:, 2:3])).exp()
    labels[:, 3:] = torch.maximum(labels[:, 3:], lifted[:, 3:])
