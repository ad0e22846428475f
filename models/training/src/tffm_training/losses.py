"""The vessel networks' objective. Equation numbers are the paper's.

Tensors are batch x class x height x width. Sums run over the whole batch, and classes are then averaged.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from .morphology import dilate, erode
from .settings import LossSettings
from .topology_losses import fragment_loss, near_junctions

# One pixel added above and below each ratio keeps it defined for a class that the batch lacks.
SMOOTH = 1.0


def per_class(x: Tensor) -> Tensor:
    return x.sum((0, 2, 3))


def tversky_loss(found: Tensor, truth: Tensor, false_negative_weight: float) -> Tensor:
    """Eq. 8 and 9. The two weights sum to one, so the denominator needs only the two areas."""
    weighted_area = false_negative_weight * per_class(truth) + (1 - false_negative_weight) * per_class(found)
    return 1 - ((per_class(found * truth) + SMOOTH) / (weighted_area + SMOOTH)).mean()


def soft_skeleton(x: Tensor, rounds: int) -> Tensor:
    """Eq. 10 (Shit et al. 2021). It reaches the middle of vessels up to 2 x rounds pixels wide."""
    skeleton = torch.zeros_like(x)
    for _ in range(rounds):
        eroded = erode(x)
        skeleton = skeleton + F.relu(x - dilate(eroded)) * (1 - skeleton)
        x = eroded
    return skeleton


def share_inside(skeleton: Tensor, mask: Tensor) -> Tensor:
    """Eq. 11."""
    return (per_class(skeleton * mask) + SMOOTH) / (per_class(skeleton) + SMOOTH)


def cl_dice_loss(found: Tensor, truth: Tensor, rounds: int) -> Tensor:
    """Eq. 12."""
    precision = share_inside(soft_skeleton(found, rounds), truth)
    sensitivity = share_inside(soft_skeleton(truth, rounds), found)
    return 1 - (2 * precision * sensitivity / (precision + sensitivity)).mean()


def boundary_dou_loss(found: Tensor, truth: Tensor) -> Tensor:
    """Boundary difference over union (Sun et al. 2023): overlap counts for less in thick shapes."""
    boundary_share = (per_class(truth - erode(truth)) + SMOOTH) / (per_class(truth) + SMOOTH)
    discount = (1 - 2 * boundary_share).clamp(max=0.8)
    overlap, areas = per_class(found * truth), per_class(found**2 + truth**2)
    return ((areas - 2 * overlap) / (areas - (1 + discount) * overlap + SMOOTH)).mean()


def artery_against_vein_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy of the choice between the two, on pixels that are one and not the other."""
    side = truth[:, 0] - truth[:, 1]
    wrongness = F.softplus(-side.sign() * (logits[:, 0] - logits[:, 1]))
    return (wrongness * side.abs()).sum() / (side.abs().sum() + SMOOTH)


def haemorrhage_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Lowers every output inside a haemorrhage, except along a vessel that runs through it."""
    return (F.softplus(logits) * truth[:, 3:] * (1 - dilate(truth[:, 2:3]))).mean()


def agreement_loss(found: Tensor, truth: Tensor) -> Tensor:
    """One less the soft Dice of each photograph and its mirrored twin, where no rim hides one of them."""
    (first, second), (first_truth, second_truth) = found.chunk(2), truth.amax(1, keepdim=True).chunk(2)
    second, shared = second.flip(3), 1 - (first_truth - second_truth.flip(3)).abs()
    return (per_class(shared * (first - second) ** 2) / (per_class(first**2 + second**2) + SMOOTH)).mean()


def region_loss(found: Tensor, truth: Tensor, entropy: Tensor, settings: LossSettings) -> Tensor:
    match settings.region:
        case "tversky":
            return tversky_loss(found, truth, settings.false_negative_weight)
        case "bce":
            return entropy
        case "bce-dice":
            return entropy + tversky_loss(found, truth, 0.5)
        case "log-cosh-dice":
            return tversky_loss(found, truth, 0.5).cosh().log()
        case "boundary-dou":
            return boundary_dou_loss(found, truth)


def vessel_loss(logits: Tensor, truth: Tensor, known: Tensor, settings: LossSettings) -> Tensor:
    """Eq. 13, with optional terms of ours. Pixels count as far as they are `known`."""
    classes, labels = logits.shape[1], truth
    truth, known = truth[:, :classes], known[:, :classes]
    entropy = F.binary_cross_entropy_with_logits(logits, truth, known)
    loss = settings.cross_entropy * entropy
    if settings.haemorrhages:
        loss = loss + settings.haemorrhages * haemorrhage_loss(logits, labels)
    if settings.junctions:
        near = known * near_junctions(truth.amax(1, keepdim=True))
        loss = loss + settings.junctions * F.binary_cross_entropy_with_logits(logits, truth, near)
    if settings.fragments:
        loss = loss + settings.fragments * fragment_loss(logits, truth, known)
    found, truth = logits.sigmoid() * known, truth * known
    loss = loss + region_loss(found, truth, entropy, settings)
    if settings.artery_against_vein:
        loss = loss + settings.artery_against_vein * artery_against_vein_loss(logits, truth)
    if settings.cl_dice:
        found, truth = (F.max_pool2d(x, settings.skeleton_shrink) for x in (found, truth))
        loss = loss + settings.cl_dice * cl_dice_loss(found, truth, settings.skeleton_rounds)
    return loss
