"""Strong augmentation that imitates other cameras, on a whole batch and on its own device."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from ..settings import AugmentationSettings


class Draws:
    """Random values, one for each photograph of a batch, and the batch's coordinates in [-1, 1]."""

    def __init__(self, batch: Tensor) -> None:
        self.count, self.side, self.device = len(batch), batch.shape[-1], batch.device
        axis = (torch.arange(self.side, device=self.device) + 0.5) * 2 / self.side - 1
        self.x, self.y = axis.view(1, 1, 1, -1), axis.view(1, 1, -1, 1)
        self.radius = torch.hypot(self.x, self.y)

    def between(self, low: float, high: float, channels: int = 1) -> Tensor:
        return torch.rand(self.count, channels, 1, 1, device=self.device) * (high - low) + low

    def chance(self, share: float) -> Tensor:
        return (self.between(0, 1) < share).float()

    def field(self, cells: int, channels: int = 1) -> Tensor:
        """Smooth noise, with this many bumps across."""
        noise = torch.randn(self.count, channels, cells, cells, device=self.device)
        smooth = F.interpolate(noise, size=min(self.side, cells * 4), mode="bicubic", align_corners=False)
        return F.interpolate(smooth, size=self.side, mode="bilinear", align_corners=False)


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


def recolour(rgb: Tensor, draw: Draws) -> Tensor:
    rgb = rgb.clamp_min(1e-4) ** torch.exp(draw.between(-0.35, 0.35) + draw.between(-0.12, 0.12, 3))
    grey = rgb.mean(1, keepdim=True)
    rgb = grey + (rgb - grey) * draw.between(0.5, 1.2)
    rgb = rgb.clamp_min(0) * torch.exp(draw.between(-0.22, 0.22, 3) + draw.between(-0.5, 0.25))
    return rgb + (rgb[:, 1:2] * 1.3 - rgb) * draw.chance(0.04)  # red-free photographs


def relight(rgb: Tensor, draw: Draws) -> Tensor:
    uneven = draw.field(4) * draw.between(0, 0.25) + draw.field(12, 3) * draw.between(0, 0.04)
    vignette = draw.radius**2 * draw.between(-0.2, 0.6) * draw.chance(0.5)
    mottle = draw.field(min(96, draw.side // 4)) * draw.between(0, 0.05) * draw.chance(0.3)
    return rgb * torch.exp(uneven - vignette + mottle)


def add_haze(rgb: Tensor, inside: Tensor, draw: Draws) -> Tensor:
    mean = (rgb * inside).sum((2, 3), keepdim=True) / (inside.sum((2, 3), keepdim=True) + 1)
    haze = ((draw.field(3) * 0.3 + 0.7) * draw.between(0, 0.6) * draw.chance(0.35)).clamp(0, 0.75)
    return rgb + (mean * draw.between(0.9, 1.4, 3) - rgb) * haze


def add_spots(rgb: Tensor, draw: Draws) -> Tensor:
    spots = ((draw.field(draw.side // 16) + draw.field(8) * 0.6 - 2.6) * 2).clamp(0, 1)
    strength = draw.chance(0.2) * draw.between(-0.3, 0.45)
    colour = torch.cat([torch.full_like(strength, 0.4), draw.between(0.8, 1.2, 2)], 1)
    return rgb * (1 + spots * strength * colour)


def defocus(rgb: Tensor, draw: Draws) -> Tensor:
    sigma = 0.25 + draw.between(0, 2.0) * draw.chance(0.35) * draw.side / 1024
    bell = torch.exp(-(torch.arange(-4.0, 5.0, device=draw.device) ** 2) / (2 * sigma**2))
    bell = (bell / bell.sum(-1, keepdim=True)).repeat_interleave(3, 0)
    rows = F.conv2d(rgb.reshape(1, -1, draw.side, draw.side), bell, padding=(0, 4), groups=len(bell))
    return F.conv2d(rows, bell.transpose(2, 3), padding=(4, 0), groups=len(bell)).view(rgb.shape)


def tinted_surround(draw: Draws, share: float) -> Tensor:
    """What scanned film and some cameras show outside the field of view: a dim, uneven, grainy colour."""
    grain = torch.randn(draw.count, 3, draw.side, draw.side, device=draw.device) * draw.between(0, 0.012)
    return (draw.between(0, 0.22, 3) * torch.exp(draw.field(4) * 0.15) + grain) * draw.chance(share)


def imitate_cameras(rgb: Tensor, labels: Tensor, settings: AugmentationSettings) -> tuple[Tensor, Tensor]:
    draw = Draws(rgb)
    moved, opening = move(torch.cat([rgb, labels], 1), draw, settings), aperture(draw)
    rgb, labels = moved[:, :3], moved[:, 3:] * opening
    inside = ((rgb.amax(1, keepdim=True) - 0.03) * 25).clamp(0, 1) * opening
    rgb = relight(recolour(rgb, draw), draw)
    rgb = defocus(add_spots(add_haze(rgb, inside, draw), draw), draw)
    rgb = rgb + torch.randn_like(rgb) * draw.between(0, 0.015) * draw.chance(0.5)
    rgb = rgb * inside + tinted_surround(draw, settings.tinted_surround_share) * (1 - inside)
    black_level = draw.between(0, 0.03) * draw.chance(0.3)
    return (rgb + black_level).clamp(0, 1), labels
