"""The two things there are to learn: vessels, and the disc with the fovea."""

from pathlib import Path

import torch

from ..settings import Recipe
from .base import Task
from .disc import DiscTask
from .vessels import VesselTask

__all__ = ["Task", "load_task"]


def load_task(recipe: Recipe, data: Path, device: torch.device) -> Task:
    return DiscTask(recipe, data, device) if "disc" in recipe.variants else VesselTask(recipe, data, device)
