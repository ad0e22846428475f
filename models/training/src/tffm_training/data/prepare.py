"""Turns a user's photographs and labels into the data folder that training reads."""

import csv
import random
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import TrainingError
from ..files import replacing
from .field_of_view import Field, read_field
from .images import images_by_stem, read_mask, read_vessel_labels

VESSEL_SIDE, DISC_SIDE = 1024, 256
FOVEA_SIGMA = 5
VESSEL_FOLDERS = ("av", "vessel", "unlabelled", "watch")
SKIPPED = "skipped for lack of labels"
SOFT = Image.Resampling.BILINEAR


@dataclass(frozen=True)
class Collected:
    """One set of photographs, and where it goes."""

    photographs: Path
    source: str
    out: Path
    watch_share: float
    seed: int

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^\W_]+", self.source) or self.source.endswith("test"):
            raise TrainingError(
                f"--source takes letters and digits, and may not end in 'test': {self.source!r}."
            )

    def held_out(self, names: Collection[str]) -> set[str]:
        """One at least if any are asked for, but never all."""
        count = max(1, round(self.watch_share * len(names))) if self.watch_share else 0
        return set(random.Random(self.seed).sample(sorted(names), max(0, min(count, len(names) - 1))))

    def save_in(self, folder: str, stem: str, is_watched: bool, field: Field, labels: Image.Image) -> str:
        """For the folders that keep their held-out photographs, marked by name. Returns the use."""
        names = {folder: f"{self.source}_{stem}", "watch": f"{self.source}test_{stem}"}
        for earlier in names.values():
            remove_example(self.out / folder, earlier)
        use = "watch" if is_watched else folder
        save_example(self.out / folder, names[use], field.cropped_photograph(labels.width), labels)
        return use


def require_photographs(labelled: Collection[str], photographs: Collection[str], origin: Path | None) -> None:
    if orphans := sorted(set(labelled) - set(photographs)):
        raise TrainingError(
            f"{origin} labels photographs that are missing: {', '.join(orphans)}. Names must match."
        )


def save_example(folder: Path, name: str, photograph: Image.Image, labels: Image.Image | None) -> None:
    if labels:  # first, because training finds an example by its photograph
        with replacing(folder / f"{name}.png") as partial:
            labels.save(partial, "PNG")
    with replacing(folder / f"{name}.jpg") as partial:
        photograph.save(partial, "JPEG", quality=95, subsampling=0)


def remove_example(folder: Path, name: str) -> None:
    """An earlier split may have put it here, and no photograph may be both trained on and watched."""
    for suffix in ("jpg", "png"):
        (folder / f"{name}.{suffix}").unlink(missing_ok=True)


def prepare_vessels(collected: Collected, labels_folder: Path | None) -> Iterator[str]:
    """Yields the folder that each photograph went to."""
    photographs = images_by_stem(collected.photographs)
    label_paths = images_by_stem(labels_folder) if labels_folder else {}
    require_photographs(label_paths, photographs, labels_folder)
    watched = collected.held_out(label_paths)
    for stem, path in photographs.items():
        field, labels, folder = read_field(path), None, "unlabelled"
        if stem in label_paths:
            labels = field.crop(
                read_vessel_labels(label_paths[stem], field.photograph.size), VESSEL_SIDE, SOFT
            )
            folder = "watch" if stem in watched else "av" if np.asarray(labels)[..., ::2].any() else "vessel"
        name = f"{collected.source}_{stem}"
        for earlier in VESSEL_FOLDERS:
            remove_example(collected.out / earlier, name)
        save_example(collected.out / folder, name, field.cropped_photograph(VESSEL_SIDE), labels)
        yield folder


def prepare_haemorrhages(collected: Collected, outlines_folder: Path) -> Iterator[str]:
    """Yields the use of each photograph."""
    photographs, outlines = images_by_stem(collected.photographs), images_by_stem(outlines_folder)
    require_photographs(outlines, photographs, outlines_folder)
    watched = collected.held_out(outlines)
    for stem, path in photographs.items():
        if stem not in outlines:
            yield SKIPPED
            continue
        field = read_field(path)
        labels = read_outline(field, outlines[stem], VESSEL_SIDE)
        yield collected.save_in("lesions", stem, stem in watched, field, labels)


def read_outline(field: Field, path: Path, side: int) -> Image.Image:
    return field.crop(
        Image.fromarray(read_mask(path, field.photograph.size).any(-1)).convert("L"), side, SOFT
    )


def read_foveae(path: Path) -> dict[str, tuple[float, float]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        try:
            return {row["name"]: (float(row["x"]), float(row["y"])) for row in csv.DictReader(file)}
        except (KeyError, TypeError, ValueError) as error:
            raise TrainingError(
                f"{path} needs the columns name, x and y, with numbers in x and y."
            ) from error


def fovea_heat_map(field: Field, x: float, y: float) -> Image.Image:
    left, top, right, bottom = field.box
    if not (left <= x < right and top <= y < bottom):
        raise TrainingError(f"The fovea at ({x:g}, {y:g}) is outside its photograph's field of view.")
    centres, scale = np.arange(DISC_SIDE) + 0.5, DISC_SIDE / (right - left)
    squared = (centres - (x + 0.5 - left) * scale) ** 2 + (centres[:, None] - (y + 0.5 - top) * scale) ** 2
    return Image.fromarray((255 * np.exp(-squared / (2 * FOVEA_SIGMA**2))).round().astype(np.uint8))


def disc_labels(field: Field, outline: Path | None, fovea: tuple[float, float] | None) -> Image.Image:
    """Planes disc, ignore, fovea. Without an outline, the disc is ignored everywhere."""
    nothing, everything = (Image.new("L", (DISC_SIDE, DISC_SIDE), value) for value in (0, 255))
    heat = fovea_heat_map(field, *fovea) if fovea else nothing
    if outline is None:
        return Image.merge("RGB", (nothing, everything, heat))
    return Image.merge("RGB", (read_outline(field, outline, DISC_SIDE), nothing, heat))


def prepare_discs(
    collected: Collected, outlines_folder: Path | None, foveae_file: Path | None
) -> Iterator[str]:
    """Yields the use of each photograph."""
    if not (outlines_folder or foveae_file):
        raise TrainingError("Give --outlines, --foveae or both.")
    photographs = images_by_stem(collected.photographs)
    outlines = images_by_stem(outlines_folder) if outlines_folder else {}
    foveae = read_foveae(foveae_file) if foveae_file else {}
    require_photographs(outlines, photographs, outlines_folder)
    require_photographs(foveae, photographs, foveae_file)
    labelled = outlines.keys() | foveae.keys()
    watched = collected.held_out(labelled)
    for stem, path in photographs.items():
        if stem not in labelled:
            yield SKIPPED
            continue
        field = read_field(path)
        labels = disc_labels(field, outlines.get(stem), foveae.get(stem))
        yield collected.save_in("disc", stem, stem in watched, field, labels)


def summarise(uses: Iterator[str]) -> str:
    return ", ".join(f"{count} {use}" for use, count in sorted(Counter(uses).items()))
