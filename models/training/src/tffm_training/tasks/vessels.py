"""Learning arteries and veins."""

import math
import random
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from ..augment.eye import vary_vessels
from ..augment.haemorrhages import paste_haemorrhages
from ..data.examples import Example, stack, store_labels
from ..data.vessel_sets import load_vessel_sets
from ..losses import agreement_loss, vessel_loss
from ..morphology import dilate
from ..networks import Network
from ..settings import Recipe
from .base import Batch, Figures, Task, dice, seed_chance
from .self_training import label_by_teachers

# Augmenting a whole photograph costs more than a step on crops, so crops share the last few.
RECENT_PHOTOGRAPHS, STEPS_PER_NEW_PHOTOGRAPH = 16, 2


def known_pixels(truth: Tensor, has_classes: Tensor, margin: int) -> Tensor:
    """Where each plane of the truth can be trusted. Any vessel always can.

    The margin masks the background around a vessel of unknown class too, and a photograph with no classes
    is masked whole: trained on their negatives alone, a network learns that such cameras show neither class.
    """
    unknown = ((truth[:, 2:3] - truth[:, :1] - truth[:, 1:2]) * 4 - 0.5).clamp(0, 1)
    labelled = (truth[:, :2].amax(1, keepdim=True) > 0.1) * (1 - unknown)
    classed = torch.maximum(1 - dilate(unknown, margin), labelled) * has_classes
    return torch.cat([classed, classed, torch.ones_like(classed)], 1)


def decide(logits: Tensor) -> Tensor:
    """One photograph's masks of artery, vein and any vessel. A crossing is in both classes."""
    artery, vein, vessel = logits
    crossing = (artery > 0) & (vein > 0)
    classes = torch.stack([(artery > vein) | crossing, (artery <= vein) | crossing, vessel > 0])
    return classes.logical_and(vessel > 0)


def count_components(mask: Tensor) -> int:
    regions = np.zeros(mask.shape, np.int32)
    ndimage.label(mask.cpu().numpy(), np.ones((3, 3), bool), output=regions)
    return int(regions.max())


class VesselTask(Task):
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        super().__init__(recipe, load_vessel_sets(recipe, data, device), device)
        self.relabelled = False
        self.donor_odds = [float(example.planes[6].sum().sqrt()) for example in self.parts.get("lesions", [])]
        self.recent_photograph = lru_cache(2 * RECENT_PHOTOGRAPHS)(self.photograph_to_crop)

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.parts["av"]) / self.recipe.data.batch)

    def draw(self, place: int, chance: random.Random) -> Example:
        """From the folders that the mix gives this place in the batch, or from `av` if they have none."""
        mix = self.recipe.data.mix
        odds = {
            folder: weight
            for folder, weight in mix[place % len(mix)].items()
            if self.parts.get(folder) and (folder in ("av", "vessel") or self.relabelled)
        } or {"av": 1.0}
        return chance.choice(self.parts[chance.choices(list(odds), list(odds.values()))[0]])

    def next_in_epoch(self, step: int) -> list[Example]:
        epoch, index = divmod(step, self.steps_per_epoch)
        examples, size = self.parts["av"], self.recipe.data.batch
        shuffled = random.Random(repr((self.recipe.seed, epoch))).sample(examples, len(examples))
        return (shuffled * size)[index * size : (index + 1) * size]  # the last batch is filled from the first

    def whole(self, examples: list[Example], chance: random.Random) -> Batch:
        rgb, labels = stack(examples)
        has_classes = labels[:, :2].amax((1, 2, 3), keepdim=True) > 0
        for place in range(len(examples)):
            if any(self.donor_odds) and chance.random() < self.recipe.augmentation.haemorrhage_share:
                donor_rgb, donor_labels = stack(chance.choices(self.parts["lesions"], self.donor_odds))
                paste_haemorrhages(rgb[place, None], labels[place, None], donor_rgb, donor_labels[:, 3:])
        normalised, truth = self.augmented(rgb, labels, vary_vessels)
        has_classes = has_classes.repeat(len(truth) // len(examples), 1, 1, 1)
        return Batch(normalised, truth, known_pixels(truth, has_classes, self.recipe.data.unknown_margin))

    def photograph_to_crop(self, number: int) -> Batch:
        chance = seed_chance(self.recipe.seed, "photograph", number)
        return self.whole([self.draw(number, chance)], chance)

    def busy_crop(self, step: int, side: int, chance: random.Random) -> Batch:
        """Of two random crops, the one with more vessel."""
        photograph = self.recent_photograph(
            step // STEPS_PER_NEW_PHOTOGRAPH + chance.randrange(RECENT_PHOTOGRAPHS)
        )
        room = self.recipe.network.side - side
        corners = [(chance.randint(0, room), chance.randint(0, room)) for _ in range(2)]
        crops = [
            Batch(*(x[..., top : top + side, left : left + side] for x in photograph))
            for top, left in corners
        ]
        return max(crops, key=lambda crop: float(crop.truth[:, 2].sum()))

    @torch.no_grad()
    def batch(self, step: int) -> Batch:
        chance, data = seed_chance(self.recipe.seed, "batch", step), self.recipe.data
        if data.crop:
            crops = [self.busy_crop(step, data.crop, chance) for _ in range(data.batch)]
            return Batch(*(torch.cat(planes) for planes in zip(*crops, strict=True)))
        if data.mix:
            return self.whole([self.draw(place, chance) for place in range(data.batch)], chance)
        return self.whole(self.next_in_epoch(step), chance)

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        loss, agreement = (
            vessel_loss(logits, batch.truth, batch.known, self.recipe.loss),
            self.recipe.loss.agreement,
        )
        return loss + agreement * agreement_loss(logits.sigmoid(), batch.truth) if agreement else loss

    def measure(self, network: Network, example: Example) -> Figures:
        rgb, truth = stack([example])
        logits, has_classes = network(rgb), truth[:, :2].amax() > 0
        if not truth[0, 2].any():  # only its haemorrhages are labelled
            drawn = logits[0, 2][truth[0, 3] > 0.5] > 0
            return {"haemorrhage_as_vessel": 100 * float(drawn.float().mean())} if len(drawn) else {}
        known = known_pixels(truth, has_classes, margin=0)
        loss = vessel_loss(logits[:, : self.recipe.network.outputs], truth, known, self.recipe.loss)
        found, wanted = decide(logits[0]) & (known[0] > 0.5), (truth[0, :3] > 0.5) & (known[0] > 0.5)
        planes = {"artery": 0, "vein": 1, "vessel": 2} if has_classes else {"vessel": 2}
        return {
            "loss": float(loss),
            **{f"{name}_dice": dice(found[plane], wanted[plane]) for name, plane in planes.items()},
            "components": count_components(found[2]),
            "true_components": count_components(wanted[2]),
        }

    def relabel(self, teachers: list[Network]) -> None:
        for folder in ("vessel", "unlabelled", "lesions"):
            for example in self.parts.get(folder, []):
                rgb, labels = stack([example])
                drawn = labels[:, 2:3] if folder == "vessel" else None
                store_labels(example, label_by_teachers(teachers, rgb, drawn, labels[:, 3:]))
        self.relabelled = True
        self.recent_photograph.cache_clear()
