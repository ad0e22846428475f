"""Strong augmentation that imitates other cameras, on a whole batch and on its own device."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from ..networks.layers import resize
from ..settings import AugmentationSettings
from .draws import Draws, sometimes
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


def depth_inside(inside: Tensor, draw: Draws) -> Tensor:
    """A half at the rim, rising to one some 25 pixels inside it."""
    return resize(draw.blur(F.avg_pool2d(inside, 4), 2, 3), draw.side)


def trim_rim(inside: Tensor, draw: Draws) -> Tensor:
    """Cuts off the camera's own rim, at any depth and softness, so that it tells nothing of the camera."""
    cut = draw.between(0.5, 0.93)
    return inside * ((depth_inside(inside, draw) - cut) / (1 - cut) * draw.between(0.4, 3.4).exp()).clamp(
        0, 1
    )


def add_rim_arcs(rgb: Tensor, inside: Tensor, draw: Draws) -> Tensor:
    """Many apertures leave dark or bright arcs along the rim, which look like veins."""
    ring = torch.exp(-(((depth_inside(inside, draw) - draw.between(0.7, 0.93)) / 0.04) ** 2))
    return rgb * torch.exp(ring * draw.field(5).clamp(-1, 1) * draw.between(0, 0.3))


def relight(rgb: Tensor, draw: Draws) -> Tensor:
    uneven = draw.field(4) * draw.between(0, 0.25) + draw.field(12, 3) * draw.between(0, 0.04)
    vignette = draw.radius**2 * draw.between(-0.2, 0.9) * draw.chance(0.5)
    mottle = draw.field(min(96, draw.side // 4)) * draw.between(0, 0.05) * draw.chance(0.3)
    return rgb * torch.exp(uneven - vignette + mottle)


def add_shadow(rgb: Tensor, draw: Draws) -> Tensor:
    """A small pupil leaves one side dim and flat, and people still trace the vessels there."""
    angle = draw.between(0, 2 * math.pi)
    depth = (draw.x * angle.cos() + draw.y * angle.sin() + draw.between(-0.3, 0.4)).clamp(0, 1)
    ground = resize(draw.blur(F.adaptive_avg_pool2d(rgb, 64), 1, 2), draw.side)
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
    return draw.blur(rgb, 0.25, 0.25 + 2.5 * draw.side / 1024)


def tint_surround(rgb: Tensor, inside: Tensor, draw: Draws) -> Tensor:
    """What scanned film and some cameras show outside the field of view: a dim, uneven, grainy colour."""
    grain = torch.randn_like(rgb) * draw.between(0, 0.012)
    return rgb + (draw.between(0, 0.22, 3) * torch.exp(draw.field(4) * 0.15) + grain) * (1 - inside)


def imitate_cameras(
    rgb: Tensor, labels: Tensor, settings: AugmentationSettings, vary_eye: VaryEye, twins: bool
) -> tuple[Tensor, Tensor]:
    """With `twins`, the batch comes twice: the second time mirrored, and through other cameras."""
    moved = move(torch.cat([rgb, labels], 1), Draws(rgb), settings)
    if twins:
        moved = torch.cat([moved, moved.flip(3)])
    draw, rgb = Draws(moved), moved[:, :3]
    inside = ((rgb.amax(1, keepdim=True) - 0.03) * 25).clamp(0, 1) * aperture(draw)
    inside = sometimes(settings.trimmed_rim_share, trim_rim, inside)
    labels = moved[:, 3:] * (inside > 0.1)
    rgb = sometimes(settings.trimmed_rim_share / 4, add_rim_arcs, rgb, inside)
    rgb = sometimes(0.25, add_shadow, relight(vary_eye(rgb, labels), draw))
    rgb = sometimes(0.2, add_spots, sometimes(0.3, add_haze, rgb, inside))
    rgb = vary_texture(vary_colour(sometimes(settings.defocus_share, defocus, rgb))) * inside
    black_level = draw.between(0, 0.03) * draw.chance(0.3)
    rgb = sometimes(settings.tinted_surround_share, tint_surround, rgb, inside)
    return (rgb + black_level).clamp(0, 1), labels
