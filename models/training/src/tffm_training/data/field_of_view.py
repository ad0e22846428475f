"""Crops a photograph to the square around its lit circle, with black outside the circle."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull
from torch import Tensor

from ..errors import TrainingError
from .images import read_rgb

SMALLEST_LIT_SHARE = 0.1
REDDEST_SURROUND = 50


@dataclass(frozen=True)
class Field:
    photograph: Image.Image
    inside: Image.Image
    box: tuple[int, int, int, int]

    def crop(self, image: Image.Image, side: int, resampling: Image.Resampling) -> Image.Image:
        """Any image of the photograph's size. The box may reach past it, and is black there."""
        masked = Image.composite(image, Image.new(image.mode, image.size), self.inside)
        return masked.crop(self.box).resize((side, side), resampling)

    def cropped_photograph(self, side: int) -> Image.Image:
        return self.crop(self.photograph, side, Image.Resampling.LANCZOS)

    def network_input(self, side: int) -> Tensor:
        pixels = np.array(self.cropped_photograph(side), np.float32) / 255
        return torch.from_numpy(pixels).permute(2, 0, 1)[None].contiguous()


def lit_region(rgb: np.ndarray) -> np.ndarray:
    """The hull of the largest region that differs from the surround, whose colour the corners give."""
    rows, columns = (max(1, length // 40) for length in rgb.shape[:2])
    corners = [rgb[y, x] for y in (np.s_[:rows], np.s_[-rows:]) for x in (np.s_[:columns], np.s_[-columns:])]
    surround = np.median([np.median(corner, (0, 1)) for corner in corners], 0)
    if surround[0] - surround[2] > REDDEST_SURROUND:  # the corners show retina, so there is no surround
        return np.ones(rgb.shape[:2], bool)
    difference = np.abs(rgb - surround.astype(np.float32)).max(-1)
    regions = np.zeros(difference.shape, np.int32)
    ndimage.label(difference > max(8, 0.12 * np.percentile(difference, 75)), output=regions)
    largest = np.bincount(regions.ravel(), minlength=2)[1:].argmax() + 1
    return convex_hull(regions == largest)


def convex_hull(mask: np.ndarray) -> np.ndarray:
    """The product's field of view is convex too, and the networks notice a rim that lies elsewhere."""
    outline = np.argwhere(mask & ~ndimage.binary_erosion(mask))
    if len(outline) < 4:
        return mask
    corners = outline[ConvexHull(outline, qhull_options="QJ").vertices]
    hull = Image.new("1", mask.shape[::-1])
    ImageDraw.Draw(hull).polygon([(int(x), int(y)) for y, x in corners], 1)
    return np.array(hull)


def read_field(path: Path) -> Field:
    photograph = read_rgb(path)
    lit = lit_region(np.asarray(photograph))
    if lit.mean() < SMALLEST_LIT_SHARE:
        raise TrainingError(f"Found no field of view in {path}.")
    xs, ys = np.flatnonzero(lit.mean(0) > 0.05), np.flatnonzero(lit.mean(1) > 0.05)
    side = int(max(xs[-1] - xs[0], ys[-1] - ys[0])) + 1
    left, top = int(xs[0] + xs[-1] + 1 - side) // 2, int(ys[0] + ys[-1] + 1 - side) // 2
    return Field(photograph, Image.fromarray(lit), (left, top, left + side, top + side))
