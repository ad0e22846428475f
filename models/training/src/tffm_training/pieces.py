"""Connected pieces of masks, on their own device. Through SciPy they would take most of a GPU's step."""

import torch
import torch.nn.functional as F
from torch import Tensor

LARGEST_ISLAND = 400
HALVINGS = 6


def roots_of(count: int, first: Tensor, second: Tensor) -> Tensor:
    """For each node, the lowest that these links join it to."""
    root = torch.arange(count, device=first.device)
    while len(apart := (root[first] != root[second]).nonzero()[:, 0]):
        a, b = root[first[apart]], root[second[apart]]
        root.scatter_reduce_(0, torch.maximum(a, b), torch.minimum(a, b), "amin")
        for _ in range(HALVINGS):
            root = root[root]
    return root


def islands(found: Tensor) -> Tensor:
    """Small 8-connected pieces of each plane. One at the frame may go on outside it, and is none."""
    padded = F.pad(found, [1] * 4).contiguous()
    flat, (height, width) = padded.view(-1), padded.shape[-2:]
    pixels = flat.nonzero()[:, 0]
    onward = torch.stack([pixels + offset for offset in (1, width - 1, width, width + 1)], 1)
    first, direction = flat[onward].nonzero().T
    root = roots_of(len(pixels), first, torch.searchsorted(pixels, onward[first, direction]))
    x, y = pixels % width, pixels // width % height
    at_frame = (x == 1) | (x == width - 2) | (y == 1) | (y == height - 2)
    size = torch.zeros_like(root, dtype=torch.int32).index_add_(0, root, 1 + LARGEST_ISLAND * at_frame.int())
    flat[pixels] = size[root] <= LARGEST_ISLAND
    return padded[..., 1:-1, 1:-1]
