"""The Topological Feature Fusion Module. Equation numbers are the paper's."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import conv_bn_relu, fill_bias, resize


class Level(NamedTuple):
    channels: int
    grid: int
    hidden: int
    neighbours: int


class GridPool(nn.Module):
    """Adaptive average pooling as two matrix products, which ONNX can express at any ratio."""

    matrix: Tensor

    def __init__(self, side: int, grid: int) -> None:
        super().__init__()
        matrix = F.adaptive_avg_pool1d(torch.eye(side)[None], grid)[0]
        self.register_buffer("matrix", matrix, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.matrix.T @ (x @ self.matrix)


def nearest_neighbours(nodes: Tensor, count: int) -> Tensor:
    """Eq. 1, as each node's list of neighbours, numbered through the whole batch.

    A node is its own nearest neighbour, which supplies the identity.
    """
    batch, size = int(nodes.shape[0]), int(nodes.shape[1])
    with torch.no_grad(), torch.autocast(nodes.device.type, enabled=False):
        unit = F.normalize(nodes.float(), dim=-1, eps=1e-6)
        nearest = (unit @ unit.transpose(1, 2)).topk(count, -1).indices
    # An exported graph has one photograph, and WebGPU has no 64-bit sums.
    return nearest if batch == 1 else nearest + size * torch.arange(batch).view(-1, 1, 1).to(nearest)


def gather(values: Tensor, neighbours: Tensor) -> Tensor:
    """From batch x node x channel to batch x node x neighbour x channel."""
    return F.embedding(neighbours, values.flatten(0, 1))


class GraphAttention(nn.Module):
    """One graph attention layer, with a residual."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, hidden, bias=False)
        self.source = nn.Linear(hidden, 1, bias=False)
        self.target = nn.Linear(hidden, 1, bias=False)
        self.log_temperature = nn.Parameter(torch.zeros(()))
        self.norm = nn.LayerNorm(hidden)

    def scores(self, projected: Tensor, neighbours: Tensor) -> Tensor:
        """Eq. 2, for neighbours alone, as the paper's text intends. Its product by zero would not."""
        return F.leaky_relu(
            self.source(projected) + gather(self.target(projected), neighbours).flatten(2), 0.2
        )

    def weights(self, scores: Tensor) -> Tensor:
        """Eq. 3."""
        return torch.softmax(scores * torch.exp(-self.log_temperature), -1)

    def forward(self, nodes: Tensor, neighbours: Tensor) -> Tensor:
        projected = self.project(nodes)
        weights = self.weights(self.scores(projected, neighbours))
        gathered = (weights.unsqueeze(2) @ gather(projected, neighbours)).flatten(2)
        normalised: Tensor = self.norm(nodes + F.elu(gathered))
        return normalised


class Tffm(nn.Module):
    """Eq. 1 to 7, for square features of the given side.

    The 1x1 compression and expansion are linear, so they run on the grid side of the pooling
    and of the upsampling: the same function for a fraction of the work.
    """

    spread: Tensor

    def __init__(self, level: Level, side: int) -> None:
        super().__init__()
        channels, self.grid, hidden, self.neighbours = level
        self.pool_main = GridPool(side, self.grid)
        self.pool_aux = GridPool(side, max(self.grid // 2, 4))
        self.compress = nn.Conv2d(channels, hidden, 1)
        self.layers = nn.ModuleList(GraphAttention(hidden) for _ in range(2))
        self.fuse = conv_bn_relu(2 * hidden, hidden)
        self.channel_attention = nn.Sequential(
            nn.Conv2d(hidden, hidden // 4, 1), nn.ReLU(), nn.Conv2d(hidden // 4, hidden, 1)
        )
        self.spatial_attention = nn.Conv2d(2, 1, 7, padding=3)
        self.vesselness = nn.Sequential(conv_bn_relu(hidden, hidden // 2), nn.Conv2d(hidden // 2, 1, 1))
        self.expand = nn.Conv2d(hidden, channels, 1)
        self.gate = nn.Conv2d(2 * channels, channels, 1)
        self.fusion = conv_bn_relu(2 * channels, channels, 1)
        spread = F.interpolate(torch.eye(self.grid)[None], side, mode="linear")[0]
        self.register_buffer("spread", spread, persistent=False)

    def start_shut(self) -> None:
        """Leaves a trained trunk nearly undisturbed, at the price of a twentieth of the gradient."""
        fill_bias(self.gate, -3.0)

    def start_open(self) -> None:
        """Leaves a trained trunk undisturbed with the gate half open: the fusion starts as a copy of x.

        This holds while batch statistics are frozen, because x comes from a ReLU.
        """
        fill_bias(self.gate, 0.0)
        nn.init.dirac_(self.fusion.get_parameter("0.weight"))

    def reason(self, main: Tensor) -> Tensor:
        nodes = main.flatten(2).transpose(1, 2)
        neighbours = nearest_neighbours(nodes, self.neighbours)
        for layer in self.layers:
            nodes = layer(nodes, neighbours)
        return nodes.transpose(1, 2).reshape(main.shape)

    def attend(self, fused: Tensor) -> Tensor:
        """Eq. 4."""
        by_channel = torch.sigmoid(self.channel_attention(fused.mean((2, 3), keepdim=True)))
        summary = torch.cat([fused.mean(1, keepdim=True), fused.amax(1, keepdim=True)], 1)
        return fused * by_channel * torch.sigmoid(self.spatial_attention(summary))

    def refine(self, attended: Tensor) -> Tensor:
        """Eq. 5."""
        return attended * torch.sigmoid(self.vesselness(attended))

    def blend(self, x: Tensor, expanded: Tensor) -> Tensor:
        """Eq. 6 and 7."""
        both = torch.cat([x, expanded.to(x.dtype)], 1)
        fused: Tensor = self.fusion(both)
        return x + torch.sigmoid(self.gate(both)) * (fused - x)

    def upsample(self, context: Tensor, side: int) -> Tensor:
        if self.training:  # the same function, whose gradient needs no atomic adds on a GPU
            return self.spread.T @ context @ self.spread
        return resize(context, side)

    def forward(self, x: Tensor) -> Tensor:
        main = self.reason(self.compress(self.pool_main(x)))
        aux = resize(self.compress(self.pool_aux(x)), self.grid)
        context = self.expand(self.refine(self.attend(self.fuse(torch.cat([main, aux], 1)))))
        return self.blend(x, self.upsample(context, int(x.shape[-1])))
