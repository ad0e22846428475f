"""Learning the optic disc and the fovea. The label planes are disc, ignore and a fovea heat map."""

import math
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from ..augment.eye import vary_disc
from ..data.examples import Example, load_prepared, stack
from ..errors import TrainingError
from ..networks import Network
from ..settings import Recipe
from .base import Batch, Figures, Task, dice, seed_chance

DICE_SMOOTH, DISC_ENTROPY_WEIGHT, FOVEA_ENTROPY_WEIGHT = 20, 10, 60


def peak(plane: Tensor) -> tuple[int, int]:
    return divmod(int(plane.argmax()), plane.shape[-1])


def as_batch(normalised: Tensor, labels: Tensor, examples: list[Example]) -> Batch:
    has_fovea = torch.stack([example.planes[5].amax() > 0 for example in examples]).to(labels)
    known = torch.stack([1 - labels[:, 1], has_fovea.view(-1, 1, 1).expand_as(labels[:, 1])], 1)
    return Batch(normalised, labels[:, ::2], known)


class DiscTask(Task):
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        parts: dict[str, list[Example]] = {"disc": [], "watch": []}
        for example in load_prepared(data / "disc", recipe.network.side, order=(0, 1, 2)):
            example.planes = example.planes.to(device)
            parts["watch" if example.is_held_out else "disc"].append(example)
        if not parts["disc"]:
            raise TrainingError(
                f"{data / 'disc'} holds no photographs. Make it with the prepare-disc command."
            )
        super().__init__(recipe, parts, device)

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.parts["disc"]) / self.recipe.data.batch)

    @torch.no_grad()
    def batch(self, step: int) -> Batch:
        odds = [self.recipe.data.source_odds.get(example.source, 1.0) for example in self.parts["disc"]]
        chance = seed_chance(self.recipe.seed, "batch", step)
        examples = chance.choices(self.parts["disc"], odds, k=self.recipe.data.batch)
        return as_batch(*self.augmented(*stack(examples), vary_disc), examples)

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        found, disc = logits[:, 0].sigmoid() * batch.known[:, 0], batch.truth[:, 0]
        areas = found.sum((1, 2)) + (disc * batch.known[:, 0]).sum((1, 2))
        soft_dice = (2 * (found * disc).sum((1, 2)) + DICE_SMOOTH) / (areas + DICE_SMOOTH)
        entropy = F.binary_cross_entropy_with_logits(logits, batch.truth, batch.known, reduction="none")
        disc_entropy, fovea_entropy = entropy[:, 0].mean(), entropy[:, 1].mean()
        return (
            1 - soft_dice.mean() + DISC_ENTROPY_WEIGHT * disc_entropy + FOVEA_ENTROPY_WEIGHT * fovea_entropy
        )

    def measure(self, network: Network, example: Example) -> Figures:
        rgb, labels = stack([example])
        logits, (disc, ignore, fovea) = network(rgb), labels[0]
        figures = {"loss": float(self.loss(logits, as_batch(rgb, labels, [example])))}
        if not ignore.any():  # only a full outline can be scored
            figures["disc_dice"] = dice(logits[0, 0] > 0, disc >= 0.49)
        if fovea.any():
            figures["fovea_miss"] = math.dist(peak(logits[0, 1]), peak(fovea))
        return figures
