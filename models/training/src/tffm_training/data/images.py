"""Reads photographs and colour labels."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..errors import TrainingError

SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".gif", ".bmp", ".ppm"}


def images_by_stem(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise TrainingError(f"{folder} is not a folder.")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        is_image = path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
        if is_image and found.setdefault(path.stem, path) != path:
            raise TrainingError(f"{path} and {found[path.stem]} have the same name. Rename one.")
    if not found:
        raise TrainingError(f"{folder} holds no images ({', '.join(sorted(SUFFIXES))}).")
    return found


def read_rgb(path: Path) -> Image.Image:
    try:
        with Image.open(path) as file:
            image = ImageOps.exif_transpose(file)
    except OSError as error:
        raise TrainingError(f"Cannot read {path}: {error}") from error
    if image.mode.startswith("I;16"):  # Pillow would clip these at 255
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def read_mask(path: Path, size: tuple[int, int]) -> np.ndarray:
    """Whether each of red, green and blue is on."""
    image = read_rgb(path)
    if image.size != size:
        raise TrainingError(
            f"{path} is {image.width} x {image.height}, but its photograph is {size[0]} x {size[1]}."
        )
    values = np.asarray(image)
    if 0 < values.max() < 128:
        raise TrainingError(f"{path} is nearly black. Labels need full colours, not class numbers.")
    return values > 127


def read_vessel_labels(path: Path, size: tuple[int, int]) -> Image.Image:
    """From red artery, blue vein, green crossing and white unknown, to planes artery, any vessel, vein."""
    red, green, blue = read_mask(path, size).transpose(2, 0, 1)
    classed = ~(red & green & blue)
    crossing = green & ~red & ~blue
    planes = [(red | crossing) & classed, red | green | blue, (blue | crossing) & classed]
    return Image.fromarray(np.stack(planes, -1).astype(np.uint8) * 255)
