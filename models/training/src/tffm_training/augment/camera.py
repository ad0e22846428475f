"""Strong augmentation that imitates other cameras, on a whole batch and on its own device."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from ..networks.layers import resize
from ..settings import AugmentationSettings
from .draws import Draws, blur, sometimes
from .sensor import vary_colour, vary_texture

VaryEye = Callable[[Tensor, Tensor], Tensor]


def move(planes: Tensor, draw: Draws, settings: AugmentationSettings) -> Tensor:
    """Flips, rotation, zoom, shift and a smooth warp."""
    angle = draw.between(-1, 1) * (math.pi / 6 + draw.chance(settings.full_turn_share) * 5 * math.pi / 6)
    least, most = map(math.log, settings.zoom)
    scale = torch.exp(draw.between(least, most) * draw.chance(0.75)) * draw.between(0.96, 1.04)
    u = draw.x * (1 - 2 * draw.chance(0.5)) / scale * draw.between(0.95, 1.05)
    v = draw.y * (1 - 2 * draw.chance(0.5)) / scale
    shift = draw.between(-1, 1, 2) * ((1 - 1 / scale).abs() * 0.8 + 0.05)
    warp = (draw.field(6, 2) * 0.02 + draw.field(20, 2) * 0.004) * draw.between(0, 1) * draw.chance(0.6)
    grid = torch.cat([u * angle.cos() - v * angle.sin(), u * angle.sin() + v * angle.cos()], 1) + shift + warp
    return F.grid_sample(planes, grid.permute(0, 2, 3, 1), align_corners=False)


def aperture(draw: Draws) -> Tensor:
    """A round opening, sometimes wider than the frame, sometimes cut off above and below."""
    circle = ((draw.between(0.97, 1.0) + draw.chance(0.2) - draw.radius) * draw.side / 4).clamp(0, 1)
    return circle * (draw.y.abs() < draw.between(0.7, 1.0) + draw.chance(0.75)).float()


def relight(rgb: Tensor, draw: Draws) -> Tensor:
    uneven = draw.field(4) * draw.between(0, 0.25) + draw.field(12, 3) * draw.between(0, 0.04)
    vignette = draw.radius**2 * draw.between(-0.2, 0.9) * draw.chance(0.5)
    mottle = draw.field(min(96, draw.side // 4)) * draw.between(0, 0.05) * draw.chance(0.3)
    return rgb * torch.exp(uneven - vignette + mottle)


def add_shadow(rgb: Tensor, draw: Draws) -> Tensor:
    """A small pupil leaves one side dim and flat, and people still trace the vessels there."""
    angle = draw.between(0, 2 * math.pi)
    depth = (draw.x * angle.cos() + draw.y * angle.sin() + draw.between(-0.3, 0.4)).clamp(0, 1)
    ground = resize(blur(F.adaptive_avg_pool2d(rgb, 64), draw.between(1, 2)), draw.side)
    return torch.lerp(rgb, ground, depth * draw.between(0, 0.6)) * torch.exp(-depth * draw.between(0.3, 1.4))


def add_haze(rgb: Tensor, inside: Tensor, draw: Draws) -> Tensor:
    mean = (rgb * inside).sum((2, 3), keepdim=True) / (inside.sum((2, 3), keepdim=True) + 1)
    haze = ((draw.field(3) * 0.3 + 0.7) * draw.between(0, 0.6)).clamp(0, 0.75)
    return rgb + (mean * draw.between(0.9, 1.4, 3) - rgb) * haze


def add_spots(rgb: Tensor, draw: Draws) -> Tensor:
    spots = ((draw.field(draw.side // 16) + draw.field(8) * 0.6 - 2.6) * 2).clamp(0, 1)
    strength = draw.between(-0.3, 0.45)
    colour = torch.cat([torch.full_like(strength, 0.4), draw.between(0.8, 1.2, 2)], 1)
    return rgb * (1 + spots * strength * colour)


def defocus(rgb: Tensor, draw: Draws) -> Tensor:
    return blur(rgb, 0.25 + draw.between(0, 2.0) * draw.side / 1024)


def tint_surround(rgb: Tensor, inside: Tensor, draw: Draws) -> Tensor:
    """What scanned film and some cameras show outside the field of view: a dim, uneven, grainy colour."""
    grain = torch.randn_like(rgb) * draw.between(0, 0.012)
    return rgb + (draw.between(0, 0.22, 3) * torch.exp(draw.field(4) * 0.15) + grain) * (1 - inside)


def imitate_cameras(
    rgb: Tensor, labels: Tensor, settings: AugmentationSettings, vary_eye: VaryEye
) -> tuple[Tensor, Tensor]:
    draw = Draws(rgb)
    moved, opening = move(torch.cat([rgb, labels], 1), draw, settings), aperture(draw)
    rgb, labels = moved[:, :3], moved[:, 3:] * opening
    inside = ((rgb.amax(1, keepdim=True) - 0.03) * 25).clamp(0, 1) * opening
    rgb = sometimes(0.25, add_shadow, relight(vary_eye(rgb, labels), draw))
    rgb = sometimes(0.2, add_spots, sometimes(0.3, add_haze, rgb, inside))
    rgb = vary_texture(vary_colour(sometimes(0.2, defocus, rgb))) * inside
    black_level = draw.between(0, 0.03) * draw.chance(0.3)
    rgb = sometimes(settings.tinted_surround_share, tint_surround, rgb, inside)
    return (rgb + black_level).clamp(0, 1), labels
