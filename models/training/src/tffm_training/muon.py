"""Muon (Jordan et al. 2024), scaled to share AdamW's rates (Liu et al. 2025).

PyTorch's and timm's orthogonalise in bfloat16, which most CPUs only emulate. This one keeps to float32.
"""

import math
from typing import Any

import torch
from torch import Tensor

MOMENTUM, ROUNDS = 0.95, 5
QUINTIC = (3.4445, -4.775, 2.0315)
ADAMW_UPDATE_SIZE = 0.2
FEWEST_ROWS = 8


def suits_muon(weight: Tensor) -> bool:
    """Matrices that mix channels. Depthwise kernels, scores and vectors are left to AdamW."""
    return weight.ndim > 1 and min(weight.shape[:2]) >= FEWEST_ROWS


def orthogonalise(matrix: Tensor) -> Tensor:
    """Newton-Schulz rounds, which bring every singular value near one."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    a, b, c = QUINTIC
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                gradient = weight.grad.flatten(1)
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
                update = orthogonalise(gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
                size = group["lr"] * ADAMW_UPDATE_SIZE * math.sqrt(max(update.shape))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update.reshape(weight.shape), alpha=size)
