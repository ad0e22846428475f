"""What other eyes look like. These effects follow the labels, and leave them true."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ..morphology import dilate
from ..networks.layers import resize
from .draws import Draws, sometimes


def add_central_reflex(rgb: Tensor, labels: Tensor, draw: Draws) -> Tensor:
    """Young eyes show a bright line along wide vessels, most of all along arteries."""
    artery, _, vessel = F.avg_pool2d(labels[:, :3], 2).chunk(3, 1)
    depth = draw.blur(vessel, 2, 3)
    ridge = (depth / dilate(depth, 2).clamp_min(0.1)) ** 16 * ((depth - 0.55) * 5).clamp(0, 1)
    line = resize(ridge * (1 + artery * draw.between(0, 1)), draw.side)
    strength = draw.between(0.04, 0.16) * (1 + 0.4 * draw.field(24)).clamp_min(0)
    return rgb * (1 + line * strength * torch.tensor([0.5, 1, 1.2], device=draw.device).view(3, 1, 1))


def add_sheen(rgb: Tensor, labels: Tensor, draw: Draws) -> Tensor:
    """Their inner membrane also glints, in patches beside the vessels."""
    vessel = labels[:, 2:3]
    beside = resize(draw.blur(F.avg_pool2d(vessel, 4), 1.5, 4), draw.side) * (1 - vessel)
    patches = (draw.field(8) + 0.6 * draw.field(48) + 0.3 * draw.field(draw.side // 6)).clamp(0, 2)
    return rgb + rgb[:, 1:2] * beside * patches * draw.between(0.2, 0.9)


def add_atrophy(rgb: Tensor, labels: Tensor, draw: Draws) -> Tensor:
    """Pale, mottled ground around the disc, usually wider on one side. Dark vessels still show on it."""
    disc = labels[:, :1] + labels[:, 1:2] * 0.5
    area = disc.sum((2, 3), keepdim=True) + 1
    x, y = (axis - (disc * axis).sum((2, 3), keepdim=True) / area for axis in (draw.x, draw.y))
    radius = (area / torch.pi).sqrt() * 2 / draw.side
    shift = draw.between(-0.45, 0.45, 2) * radius
    reach = torch.hypot(x - shift[:, :1], y - shift[:, 1:]) / radius + draw.field(16) * draw.between(0, 0.3)
    ground = ((draw.between(0.9, 1.9) - reach) * draw.between(2, 10)).clamp(0, 1)
    outside = (1 - labels[:, :1] - labels[:, 1:2]).clamp_min(0)
    paler = draw.between(-0.15, 0.6) * (1 + draw.field(48) * draw.between(0, 0.5))
    colour = torch.cat([draw.between(0.2, 0.8), draw.between(0.9, 1.2), draw.between(0.9, 1.8)], 1)
    return rgb * torch.exp(ground * outside * paler * colour)


def add_scars(rgb: Tensor, labels: Tensor, draw: Draws) -> Tensor:
    """Pale patches of the disc's size and brightness, away from it."""
    patches = ((draw.field(7) + 0.35 * draw.field(28) - 1.7) * draw.between(2, 8)).clamp(0, 1)
    colour = torch.cat([draw.between(0.2, 0.7), draw.between(0.9, 1.2), draw.between(0.9, 1.8)], 1)
    return rgb * torch.exp(patches * (1 - labels[:, :1]) * draw.between(0.3, 0.9) * colour)


def vary_vessels(rgb: Tensor, labels: Tensor) -> Tensor:
    """For labels of artery, vein and any vessel."""
    return sometimes(0.1, add_sheen, sometimes(0.15, add_central_reflex, rgb, labels), labels)


def vary_disc(rgb: Tensor, labels: Tensor) -> Tensor:
    """For labels of disc, ignore and fovea."""
    return sometimes(0.15, add_scars, sometimes(0.35, add_atrophy, rgb, labels), labels)
