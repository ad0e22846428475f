"""The vessel networks' examples by use. Their label planes are artery, vein, any vessel and haemorrhage."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
import torch.nn.functional as F

from ..errors import TrainingError
from ..settings import Recipe
from .examples import Example, load_prepared, stack, store_labels
from .fundus_avseg import load_fundus_avseg
from .walls import redraw_walls


def read_folders(recipe: Recipe, data: Path) -> dict[str, list[Example]]:
    side = recipe.network.side
    if recipe.data.layout == "fundus-avseg":
        split = load_fundus_avseg(data, side, recipe.data.framing, recipe.seed)
        return {"av": split["train"], "watch": split["validation"], "test": split["test"]}
    folders = {"av", "watch", *(folder for odds in recipe.data.mix for folder in odds)}
    if recipe.augmentation.haemorrhage_share:
        folders.add("lesions")
    parts = {folder: load_prepared(data / folder, side) for folder in sorted(folders)}
    if not parts["av"]:
        raise TrainingError(f"{data / 'av'} holds no photographs. Make the folder with the prepare command.")
    return parts


def redraw(example: Example) -> None:
    rgb, labels = stack([example])
    store_labels(example, redraw_walls(rgb, labels[:, :3]))


def load_vessel_sets(recipe: Recipe, data: Path, device: torch.device) -> dict[str, list[Example]]:
    parts = read_folders(recipe, data)
    for folder, examples in parts.items():
        for example in examples:
            example.planes = planes = F.pad(example.planes.to(device), (0, 0, 0, 0, 0, 1)).contiguous()
            if folder == "lesions":  # their outlines are grey, so they were read as all three vessel planes
                planes[6], planes[3:6] = planes[5], 0
    lesions = parts.get("lesions", [])
    parts["watch"] += [example for example in lesions if example.is_held_out]
    lesions[:] = [example for example in lesions if not example.is_held_out]
    if recipe.data.redraw_walls:
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            list(pool.map(redraw, parts["av"] + parts.get("vessel", [])))
    return parts
