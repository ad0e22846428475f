"""Reads Fundus-AVSeg's layout, `images/` and `annotation/`, and splits it as the paper does."""

import random
from pathlib import Path

from PIL import Image

from ..errors import TrainingError
from ..settings import Framing
from .examples import VESSEL_PLANES, Example, to_planes
from .field_of_view import read_field
from .images import images_by_stem, read_rgb, read_vessel_labels


def split_names(names: list[str], seed: int) -> dict[str, list[str]]:
    """80% to train on, 10% to validate on and 10% to test on."""
    if len(names) < 3:
        raise TrainingError(f"A split needs 3 photographs at least, not {len(names)}.")
    shuffled, tenth = random.Random(seed).sample(sorted(names), len(names)), max(1, round(len(names) / 10))
    return {
        "train": shuffled[2 * tenth :],
        "validation": shuffled[:tenth],
        "test": shuffled[tenth : 2 * tenth],
    }


def read_pair(photograph: Path, labels: Path, side: int, framing: Framing) -> tuple[Image.Image, Image.Image]:
    nearest = Image.Resampling.NEAREST
    if framing == "field":
        field = read_field(photograph)
        return field.cropped_photograph(side), field.crop(
            read_vessel_labels(labels, field.photograph.size), side, nearest
        )
    rgb = read_rgb(photograph)
    return rgb.resize((side, side)), read_vessel_labels(labels, rgb.size).resize((side, side), nearest)


def load_fundus_avseg(root: Path, side: int, framing: Framing, seed: int) -> dict[str, list[Example]]:
    photographs, labels = images_by_stem(root / "images"), images_by_stem(root / "annotation")
    if missing := sorted(photographs.keys() - labels.keys()):
        raise TrainingError(f"{root / 'annotation'} has no labels for {', '.join(missing)}.")
    return {
        part: [
            Example(
                name,
                part,
                to_planes(*read_pair(photographs[name], labels[name], side, framing), VESSEL_PLANES),
            )
            for name in names
        ]
        for part, names in split_names(list(photographs), seed).items()
    }
