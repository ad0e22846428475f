"""Exports a checkpoint to ONNX, and keeps the graph only if it agrees with PyTorch."""

from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from torch import Tensor, nn

from .checkpoints import Checkpoint
from .data.field_of_view import read_field
from .errors import TrainingError
from .files import replacing
from .networks.nested_unet import NestedUnet
from .onnx_graph import open_graph, round_to_half, store_as_half, trace
from .tasks.base import dice
from .tuning.graph import Graph
from .tuning.rewrites import speed_up
from .tuning.webgpu import pad_input_channels

# Float16 storage moves a probability by about a thousandth. A wrong graph moves it by tenths.
LARGEST_PROBABILITY_GAP = 0.02


class Parity(NamedTuple):
    largest_gap: float
    mask_dice: float


def measure_parity(network: nn.Module, model: onnx.ModelProto, rgb: Tensor) -> Parity:
    session = open_graph(model.SerializeToString())
    exported = torch.from_numpy(session.run(["logits"], {"rgb": rgb.numpy()})[0])
    with torch.no_grad():
        original = network(rgb)
    return Parity(
        float((exported.sigmoid() - original.sigmoid()).abs().max()), dice(exported > 0, original > 0)
    )


def export_checkpoint(checkpoint: Checkpoint, photograph: Path, out: Path) -> Parity:
    side = checkpoint.settings.side
    rgb = read_field(photograph).network_input(side)
    network = checkpoint.network()
    model = trace(network, side)
    round_to_half(model)
    graph = Graph(model)
    if isinstance(network, NestedUnet):
        speed_up(graph)
    pad_input_channels(graph)
    model = graph.model()
    store_as_half(model)
    onnx.checker.check_model(model)
    parity = measure_parity(network, model, rgb)
    if not parity.largest_gap <= LARGEST_PROBABILITY_GAP:  # written this way to catch NaN
        raise TrainingError(
            f"The graph of {checkpoint.path} differs from PyTorch by {parity.largest_gap:.3f} "
            f"in probability, over the limit of {LARGEST_PROBABILITY_GAP}. It was not written."
        )
    with replacing(out) as partial:
        partial.write_bytes(model.SerializeToString())
    return parity
