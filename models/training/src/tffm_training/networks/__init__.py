"""The networks. All take RGB in [0, 1], cropped to the field of view, and give logits at the same size."""

from ..settings import NetworkSettings, Variant
from .base import Network
from .disc import DiscNetwork
from .nested_unet import NestedUnet

__all__ = ["Network", "build_network"]


def build_network(variant: Variant, settings: NetworkSettings) -> Network:
    if variant == "disc":
        return DiscNetwork()
    if settings.architecture == "attention-unet++":
        return NestedUnet(settings, tffm=variant == "tffm")
    from .peers import PeerNetwork  # its libraries take seconds to import

    return PeerNetwork(settings)
