"""Photographs with their labels, held in memory at the network's size."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from ..errors import TrainingError
from .images import read_rgb

# On disk the planes are artery, any vessel, vein, which looks right as RGB. Networks give any vessel last.
VESSEL_PLANES = (0, 2, 1)


@dataclass
class Example:
    name: str
    source: str
    planes: Tensor  # bytes: red, green, blue, then the labels

    @property
    def is_held_out(self) -> bool:
        return self.source.endswith("test")


def to_planes(photograph: Image.Image, labels: Image.Image, order: tuple[int, int, int]) -> Tensor:
    planes = np.concatenate([np.asarray(photograph), np.asarray(labels)[..., order]], -1)
    return torch.from_numpy(planes).permute(2, 0, 1)


def stack(examples: list[Example]) -> tuple[Tensor, Tensor]:
    """RGB and labels, in [0, 1]."""
    planes = torch.stack([example.planes for example in examples]).float() / 255
    return planes[:, :3], planes[:, 3:]


def store_labels(example: Example, labels: Tensor) -> None:
    """Replaces artery, vein and any vessel."""
    example.planes[3:6] = (labels[0] * 255).round().byte()


def load_prepared(folder: Path, side: int, order: tuple[int, int, int] = VESSEL_PLANES) -> list[Example]:
    """Every SOURCE_NAME.jpg of one folder of a prepared data folder. A missing folder is empty."""

    def load(path: Path) -> Example:
        photograph, labels_path = read_rgb(path).resize((side, side)), path.with_suffix(".png")
        if folder.name == "unlabelled":
            labels = Image.new("RGB", photograph.size)
        elif labels_path.exists():
            labels = read_rgb(labels_path).resize((side, side))
        else:
            raise TrainingError(f"{path} has no labels: {labels_path.name} is missing.")
        return Example(path.stem, path.stem.split("_")[0], to_planes(photograph, labels, order))

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return list(pool.map(load, sorted(folder.glob("*.jpg"))))
