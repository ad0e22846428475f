"""A fixed picture and each graph's answer to it. src/inference/check.ts holds a backend to them."""

import base64
import json
from pathlib import Path

import numpy as np
from einops import reduce

from .data.field_of_view import read_field
from .onnx_graph import open_graph

PICTURE_SIDE = 256
GRID = 16


def answer_of(graph: bytes, picture: np.ndarray) -> list[float]:
    """The least, mean and greatest logit of each cell of each plane, so that every logit counts."""
    session = open_graph(graph)
    side = session.get_inputs()[0].shape[-1]
    nearest = np.arange(side) * PICTURE_SIDE // side
    rgb = picture[None, :, nearest[:, None], nearest].astype(np.float32) / 255
    logits = session.run(["logits"], {"rgb": np.ascontiguousarray(rgb)})[0].astype(np.float64)
    by_cell = "1 plane (row y) (column x) -> plane row column"
    summaries = [reduce(logits, by_cell, how, row=GRID, column=GRID) for how in ("min", "mean", "max")]
    return [round(float(value), 3) for value in np.stack(summaries, -1).flat]


def write_check(graphs: dict[str, bytes], photograph: Path, out: Path) -> None:
    picture = np.array(read_field(photograph).cropped_photograph(PICTURE_SIDE)).transpose(2, 0, 1)
    check = {
        "picture": {"side": PICTURE_SIDE, "planes": base64.b64encode(picture.tobytes()).decode()},
        "grid": GRID,
        "answers": {name: answer_of(graph, picture) for name, graph in graphs.items()},
    }
    out.write_text(json.dumps(check, separators=(",", ":")) + "\n")
