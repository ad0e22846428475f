"""The paper's Table 1, in MONAI as the paper did it."""

import math

import torch
from monai.transforms.compose import Compose
from monai.transforms.intensity import dictionary as intensity
from monai.transforms.spatial import dictionary as spatial
from torch import Tensor

BOTH, INTERPOLATION = ("rgb", "labels"), ("bilinear", "nearest")


def table_1(side: int) -> Compose:
    shift, sigma = 0.05 * side, (0.5, 1.0)
    return Compose(
        [
            spatial.RandRotated(BOTH, math.radians(30), prob=0.5, mode=INTERPOLATION, padding_mode="zeros"),
            spatial.RandFlipd(BOTH, prob=0.5, spatial_axis=0),
            spatial.RandFlipd(BOTH, prob=0.5, spatial_axis=1),
            spatial.RandAffined(
                BOTH, prob=0.3, translate_range=(shift, shift), mode=INTERPOLATION, padding_mode="zeros"
            ),
            intensity.RandAdjustContrastd("rgb", prob=0.3, gamma=(0.8, 1.2)),
            intensity.RandShiftIntensityd("rgb", offsets=0.1, prob=0.3),
            intensity.RandGaussianNoised("rgb", prob=0.2, mean=0.0, std=0.01, sample_std=False),
            intensity.RandGaussianSmoothd("rgb", sigma_x=sigma, sigma_y=sigma, prob=0.2),
        ]
    )


def augment_as_paper(rgb: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    transform = table_1(rgb.shape[-1]).set_random_state(int(torch.randint(2**31, ())))
    samples = [transform({"rgb": x, "labels": y}) for x, y in zip(rgb, labels, strict=True)]
    rgb, labels = (torch.stack([sample[key].as_tensor() for sample in samples]) for key in BOTH)
    return rgb, labels
