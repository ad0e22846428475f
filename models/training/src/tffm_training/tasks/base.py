"""What the training loop needs from a task: batches, a loss and scores."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor

from ..augment import VaryEye, augment
from ..data.examples import Example
from ..networks import Network
from ..networks.normalise import RangeNormalise, build_normalise
from ..settings import Recipe

Figures = dict[str, float]


class Batch(NamedTuple):
    normalised: Tensor
    truth: Tensor
    known: Tensor


def seed_chance(*keys: object) -> random.Random:
    """Seeds torch, and returns a generator, from the keys alone. So a resumed run needs no saved chance."""
    generator = random.Random(repr(keys))
    torch.manual_seed(generator.getrandbits(63))
    return generator


def dice(found: Tensor, truth: Tensor) -> float:
    """In per cent. Two empty masks agree."""
    areas = int(found.sum() + truth.sum())
    return 200 * int((found & truth).sum()) / areas if areas else 100.0


def means(rows: list[Figures]) -> Figures:
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: fmean(row[key] for row in rows if key in row) for key in keys}


class Task(ABC):
    """`parts` holds the examples by use. `watch` is scored during training, and `test` after it."""

    def __init__(self, recipe: Recipe, parts: dict[str, list[Example]], device: torch.device) -> None:
        self.recipe, self.parts, self.device = recipe, parts, device
        self.normalise = build_normalise(recipe.network.normalisation).to(device)

    @property
    @abstractmethod
    def steps_per_epoch(self) -> int: ...

    @abstractmethod
    def batch(self, step: int) -> Batch:
        """Depends on the seed and the step, never on the batches drawn before."""

    @abstractmethod
    def loss(self, logits: Tensor, batch: Batch) -> Tensor: ...

    @abstractmethod
    def measure(self, network: Network, example: Example) -> Figures:
        """One photograph's figures, among them its `loss`."""

    def relabel(self, teachers: list[Network]) -> None:
        raise NotImplementedError("this task has no self-training")

    def augmented(self, rgb: Tensor, labels: Tensor, vary_eye: VaryEye) -> tuple[Tensor, Tensor]:
        """Normalised input, and labels."""
        settings, twins = self.recipe.augmentation, self.recipe.loss.agreement > 0
        if isinstance(self.normalise, RangeNormalise):  # scaling afterwards would undo intensity shifts
            return augment(self.normalise(rgb), labels, settings, vary_eye, twins)
        rgb, labels = augment(rgb, labels, settings, vary_eye, twins)
        return self.normalise(rgb), labels

    @torch.no_grad()
    def score(self, network: Network, part: str) -> dict[str, Figures]:
        """Means for each source, and for `all`. Empty if the part is."""
        rows: dict[str, list[Figures]] = defaultdict(list)
        for example in self.parts.get(part, []):
            rows[example.source].append(self.measure(network, example))
        everything = [row for group in rows.values() for row in group]
        groups = {**rows, "all": everything} if len(rows) > 1 else {"all": everything}
        return {source: means(group) for source, group in groups.items() if group}
