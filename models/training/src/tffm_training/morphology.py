"""Grey dilation and erosion by shifted views. With few channels, a CPU's max pooling is far slower."""

import torch
import torch.nn.functional as F
from torch import Tensor


def neighbours(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """The pixels before and after, along axis 2 or 3. At the frame, a pixel stands in for its neighbour."""
    padded = F.pad(x, (0, 0, 1, 1) if axis == 2 else (1, 1, 0, 0), mode="replicate")
    return padded.narrow(axis, 0, x.shape[axis]), padded.narrow(axis, 2, x.shape[axis])


def larger(a: Tensor, b: Tensor) -> Tensor:
    """The gradient of torch.maximum costs several times that of a ReLU."""
    return a + F.relu(b - a) if a.requires_grad else torch.maximum(a, b)


def dilate(x: Tensor, reach: int = 1) -> Tensor:
    """By a square of side 2 x reach + 1."""
    for axis in (2, 3) * reach:
        x = larger(x, larger(*neighbours(x, axis)))
    return x


def erode(x: Tensor) -> Tensor:
    """By a cross of five pixels."""
    x = -x
    return -larger(x, larger(larger(*neighbours(x, 2)), larger(*neighbours(x, 3))))
