"""The architectures that the paper's Table 2 compares, from MONAI and segmentation-models-pytorch."""

import segmentation_models_pytorch as smp
from monai.networks.nets.attentionunet import AttentionUnet
from monai.networks.nets.basic_unetplusplus import BasicUNetPlusPlus
from monai.networks.nets.segresnet import SegResNet
from monai.networks.nets.swin_unetr import SwinUNETR
from monai.networks.nets.unet import UNet
from torch import Tensor, nn

from ..errors import TrainingError
from ..settings import NetworkSettings
from .base import VesselNetwork
from .normalise import build_normalise

WIDTHS, STRIDES = (16, 32, 64, 128, 256), (2, 2, 2, 2)


def with_encoder(architecture: str, own_encoder: str, settings: NetworkSettings, inputs: int) -> nn.Module:
    encoder = f"tu-{settings.encoder}" if settings.encoder else own_encoder
    weights = "imagenet" if settings.pretrained else None
    try:
        body: nn.Module = smp.create_model(architecture, encoder, weights, inputs, settings.outputs)
    except Exception as error:  # timm and the model hub raise many unrelated kinds
        raise TrainingError(f"Cannot load the timm encoder {settings.encoder!r}: {error}") from error
    return body


def build_body(settings: NetworkSettings, inputs: int) -> nn.Module:
    outputs = settings.outputs
    match settings.architecture:
        case "unet":
            return UNet(2, inputs, outputs, WIDTHS, STRIDES)
        case "attention-unet":
            return AttentionUnet(2, inputs, outputs, WIDTHS, STRIDES)
        case "unet++":
            return BasicUNetPlusPlus(2, inputs, outputs)
        case "segresnet":
            return SegResNet(2, in_channels=inputs, out_channels=outputs)
        case "swin-unetr":
            return SwinUNETR(in_channels=inputs, out_channels=outputs, spatial_dims=2)
        case "deeplabv3+":
            return with_encoder("deeplabv3plus", "resnet34", settings, inputs)
        case "segformer":
            return with_encoder("segformer", "mit_b0", settings, inputs)
    raise ValueError(f"{settings.architecture} is not a library architecture")


class PeerNetwork(VesselNetwork):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__(build_normalise(settings.normalisation))
        self.body = build_body(settings, self.normalise.channels)

    def decode(self, normalised: Tensor) -> Tensor:
        output = self.body(normalised)
        logits: Tensor = output[0] if isinstance(output, list) else output  # MONAI's U-Net++ gives a list
        return logits
