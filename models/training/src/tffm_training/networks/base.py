"""What training and export need from any network."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from .normalise import Normalise


class Network(nn.Module, ABC):
    """Normalising is apart from decoding so that training can crop a photograph between the two."""

    def __init__(self, normalise: Normalise) -> None:
        super().__init__()
        self.normalise = normalise

    @abstractmethod
    def decode(self, normalised: Tensor) -> Tensor:
        """The logits that the loss sees."""

    def forward(self, rgb: Tensor) -> Tensor:
        return self.decode(self.normalise(rgb))


class VesselNetwork(Network):
    """Logits of artery, vein and any vessel. A crossing is both artery and vein."""

    def forward(self, rgb: Tensor) -> Tensor:
        logits = super().forward(rgb)
        if int(logits.shape[1]) == 3:
            return logits
        return torch.cat([logits, logits.amax(1, keepdim=True)], 1)
