"""What other sensors and their software do to a photograph."""

import torch
from torch import Tensor

from .draws import Draws, sometimes
from .jpeg import compress

BRIGHTEST_MEAN_GREEN = 0.42


def recolour(rgb: Tensor, draw: Draws) -> Tensor:
    rgb = rgb.clamp_min(1e-4) ** torch.exp(draw.between(-0.4, 0.4) + draw.between(-0.15, 0.15, 3))
    grey = rgb.mean(1, keepdim=True)
    rgb = grey + (rgb - grey) * draw.between(0.5, 1.35)
    return rgb.clamp_min(0) * torch.exp(draw.between(-0.22, 0.22, 3) + draw.between(-0.5, 0.3))


def lose_blue(rgb: Tensor, draw: Draws) -> Tensor:
    """Many cameras record almost no blue, or only a glow in which no vessel shows."""
    glow = (draw.between(-0.01, 0.08) + draw.field(5) * draw.between(0, 0.03)).clamp_min(0)
    return torch.cat([rgb[:, :2], rgb[:, 2:] * draw.between(-0.2, 0.4).clamp_min(0) + glow], 1)


def leak_green(rgb: Tensor, draw: Draws) -> Tensor:
    """Others give red and blue some of green's contrast."""
    mean = rgb.mean((2, 3), keepdim=True) + 1e-3
    return torch.lerp(rgb, rgb[:, 1:2] * mean / mean[:, 1:2], draw.between(-0.4, 0.8, 3).clamp_min(0))


def red_free(rgb: Tensor, draw: Draws) -> Tensor:
    return (rgb[:, 1:2] * draw.between(1, 1.6)).expand_as(rgb)


def limit_exposure(rgb: Tensor) -> Tensor:
    """Red may burn out, as it does in real photographs. Green holds the vessels, and must not."""
    return rgb / (rgb[:, 1:2].mean((2, 3), keepdim=True) / BRIGHTEST_MEAN_GREEN).clamp_min(1)


def add_grain(rgb: Tensor, draw: Draws) -> Tensor:
    """Noise in brightness and in colour, from one to three pixels across."""
    noise = draw.field(round(draw.side / (1 + 2 * float(torch.rand(())))), 4)
    return rgb + noise[:, :1] * draw.between(0, 0.014) + noise[:, 1:] * draw.between(0, 0.014, 3)


def sharpen(rgb: Tensor, draw: Draws) -> Tensor:
    return rgb + (rgb - draw.blur(rgb, 0.8, 2.5)) * draw.between(0.2, 1.2)


def vary_colour(rgb: Tensor) -> Tensor:
    rgb = recolour(sometimes(0.15, leak_green, rgb), Draws(rgb))
    return limit_exposure(sometimes(0.04, red_free, sometimes(0.2, lose_blue, rgb)))


def vary_texture(rgb: Tensor) -> Tensor:
    return sometimes(0.2, compress, sometimes(0.1, sharpen, sometimes(0.4, add_grain, rgb)))
