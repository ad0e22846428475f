"""Weights as safetensors files, which say in their metadata what network they belong to."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from .errors import TrainingError
from .files import replacing
from .networks import Network, build_network
from .settings import NetworkSettings, Variant

SHIPPED_DISC = NetworkSettings(side=256)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    variant: Variant
    settings: NetworkSettings
    weights: dict[str, Tensor]

    def load_into(self, network: Network) -> None:
        """Either side may lack TFFM blocks. Everything else has to match."""
        shapes, offered = (
            {key: tensor.shape for key, tensor in weights.items() if not key.startswith("tffm.")}
            for weights in (network.state_dict(), self.weights)
        )
        if shapes != offered:
            raise TrainingError(
                f"{self.path} holds another network than the recipe's: {self.variant}, {self.settings}"
            )
        network.load_state_dict(self.weights, strict=False)

    def digest(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()

    def network(self) -> Network:
        network = build_network(self.variant, self.settings.model_copy(update={"pretrained": False}))
        self.load_into(network)
        return network.eval()


def variant_of(weights: dict[str, Tensor]) -> Variant:
    modules = {key.split(".")[0] for key in weights}
    return "tffm" if "tffm" in modules else "disc" if "down" in modules else "baseline"


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        weights = load_file(path)
        with safe_open(path, "pt") as file:
            described = (file.metadata() or {}).get("network")
    except (OSError, SafetensorError) as error:
        raise TrainingError(f"Cannot read the checkpoint {path}: {error}") from error
    variant = variant_of(weights)
    if described:
        return Checkpoint(path, variant, NetworkSettings.model_validate_json(described), weights)
    return Checkpoint(path, variant, SHIPPED_DISC if variant == "disc" else NetworkSettings(), weights)


def write_checkpoint(path: Path, network: Network, settings: NetworkSettings) -> None:
    """Matrices are stored as float16. Batch statistics are vectors, and need float32's range."""
    weights = {
        key: (tensor.half() if tensor.ndim > 1 and tensor.is_floating_point() else tensor).contiguous().cpu()
        for key, tensor in network.state_dict().items()
    }
    with replacing(path) as partial:
        partial.write_bytes(save(weights, {"network": settings.model_dump_json()}))
