"""Encoders for the nested U-Net. Each gives five feature maps, at 1/2 to 1/32 of the input's side."""

from collections.abc import Sequence
from typing import Any

import timm
from torch import Tensor, nn
from torchvision.models import efficientnet_b0

from ..errors import TrainingError
from ..settings import TORCHVISION_ENCODER
from .layers import conv_bn_relu

STRIDES = [2, 4, 8, 16, 32]


def taps(inputs: Sequence[int], widths: Sequence[int]) -> nn.ModuleList:
    return nn.ModuleList(conv_bn_relu(a, b, 1) for a, b in zip(inputs, widths, strict=True))


class TorchvisionEncoder(nn.Module):
    """torchvision's EfficientNet-B0, from random weights, with its last layer of 1,280 channels."""

    STAGES = (1, 2, 3, 5, 8)

    def __init__(self, inputs: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.features = efficientnet_b0(stochastic_depth_prob=0.1).features
        self.features[0][0] = nn.Conv2d(inputs, 32, 3, 2, 1, bias=False)
        self.taps = taps((16, 24, 40, 112, 1280), widths)

    def forward(self, x: Tensor) -> list[Tensor]:
        tapped: list[Tensor] = []
        for index, stage in enumerate(self.features):
            x = stage(x)
            if index in self.STAGES:
                tapped.append(self.taps[len(tapped)](x))
        return tapped


class TimmEncoder(nn.Module):
    def __init__(self, name: str, pretrained: bool, inputs: int, widths: Sequence[int]) -> None:
        super().__init__()
        try:
            backbone: Any = timm.create_model(name, pretrained, features_only=True, in_chans=inputs)
        except Exception as error:  # timm and the model hub raise many unrelated kinds
            raise TrainingError(f"Cannot load the timm encoder {name!r}: {error}") from error
        self.backbone: nn.Module = backbone
        strides, channels = backbone.feature_info.reduction(), backbone.feature_info.channels()
        if strides not in (STRIDES, STRIDES[1:]):
            raise TrainingError(f"The encoder {name!r} has strides {strides}; it needs 4, 8, 16 and 32.")
        # ConvNeXt starts at a quarter of the side, and thin vessels need the half.
        self.stem = conv_bn_relu(inputs, widths[0], stride=2) if strides != STRIDES else None
        self.taps = taps(channels if self.stem is None else [widths[0], *channels], widths)

    def forward(self, x: Tensor) -> list[Tensor]:
        features = self.backbone(x) if self.stem is None else [self.stem(x), *self.backbone(x)]
        return [tap(feature) for tap, feature in zip(self.taps, features, strict=True)]


class PlainEncoder(nn.ModuleList):
    """Two convolutions a level, as in U-Net."""

    def __init__(self, inputs: int, widths: Sequence[int]) -> None:
        super().__init__(
            nn.Sequential(conv_bn_relu(a, b, stride=2), conv_bn_relu(b, b))
            for a, b in zip((inputs, *widths[:-1]), widths, strict=True)
        )

    def forward(self, x: Tensor) -> list[Tensor]:
        features = []
        for stage in self:
            x = stage(x)
            features.append(x)
        return features


def build_encoder(name: str | None, pretrained: bool, inputs: int, widths: Sequence[int]) -> nn.Module:
    if name is None:
        return PlainEncoder(inputs, widths)
    if name == TORCHVISION_ENCODER:
        return TorchvisionEncoder(inputs, widths)
    return TimmEncoder(name, pretrained, inputs, widths)
