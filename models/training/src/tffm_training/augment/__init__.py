"""Augmentation. Chance comes from torch's global generator, which the caller seeds for each step."""

from torch import Tensor

from ..settings import AugmentationSettings
from .camera import VaryEye, imitate_cameras

__all__ = ["VaryEye", "augment"]


def augment(
    rgb: Tensor, labels: Tensor, settings: AugmentationSettings, vary_eye: VaryEye, twins: bool = False
) -> tuple[Tensor, Tensor]:
    match settings.kind:
        case "none":
            return rgb, labels
        case "camera":
            return imitate_cameras(rgb, labels, settings, vary_eye, twins)
        case "paper":
            from .paper import augment_as_paper  # MONAI takes seconds to import

            return augment_as_paper(rgb, labels)
