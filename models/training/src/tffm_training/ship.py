"""Makes a run's weights the project's own: checkpoints, graphs, golden masks, answers and the manifest."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import get_args

import numpy as np
import torch
from PIL import Image

from .check import write_check
from .checkpoints import Checkpoint, read_checkpoint
from .data.field_of_view import read_field
from .export import export_checkpoint
from .settings import Variant
from .tasks.vessels import decide


def golden_labels(checkpoint: Checkpoint, photograph: Path) -> Image.Image:
    """By PyTorch and Pillow alone, as the reference for the product's own path. Green is a crossing."""
    field = read_field(photograph)
    with torch.no_grad():
        logits = checkpoint.network()(field.network_input(checkpoint.settings.side))[0]
    side, planes = field.box[2] - field.box[0], []
    for plane in logits.numpy():
        canvas = Image.new("F", field.photograph.size)
        canvas.paste(Image.fromarray(plane).resize((side, side), Image.Resampling.BILINEAR), field.box[:2])
        planes.append(np.array(canvas))
    artery, vein, _ = decide(torch.from_numpy(np.stack(planes))).numpy() & np.array(field.inside)
    return Image.fromarray(
        np.stack([artery & ~vein, artery & vein, vein & ~artery], -1).astype(np.uint8) * 255
    )


def ship_weights(weights: list[Path], version: str, models: Path, photograph: Path) -> None:
    for checkpoint in [read_checkpoint(path) for path in weights]:
        name = checkpoint.variant
        export_checkpoint(checkpoint, photograph, models / f"{name}.onnx")
        shutil.copyfile(checkpoint.path, models / "checkpoints" / f"{name}.safetensors")
        if name != "disc":
            golden_labels(checkpoint, photograph).save(models / "golden" / f"{name}.png", optimize=True)
    graphs = {name: (models / f"{name}.onnx").read_bytes() for name in get_args(Variant)}
    write_check(graphs, photograph, models / "check.json")
    networks = {
        name: {"file": f"{name}.onnx", "bytes": len(graph), "sha256": hashlib.sha256(graph).hexdigest()}
        for name, graph in graphs.items()
    }
    (models / "manifest.json").write_text(
        json.dumps({"version": version, "networks": networks}, indent=2) + "\n"
    )
