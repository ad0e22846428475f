"""The paper's network: an attention U-Net++, with or without one TFFM block on each decoder level."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..settings import NetworkSettings
from .base import VesselNetwork
from .encoders import build_encoder
from .layers import conv_bn_relu, doubling_head, resize
from .normalise import build_normalise
from .tffm import Level, Tffm

LEVELS = (
    Level(channels=16, grid=20, hidden=24, neighbours=5),
    Level(channels=32, grid=24, hidden=32, neighbours=7),
    Level(channels=64, grid=28, hidden=48, neighbours=9),
    Level(channels=128, grid=32, hidden=48, neighbours=12),
    Level(channels=256, grid=32, hidden=64, neighbours=15),
)
DEPTH = len(LEVELS) - 1


class AttentionGate(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            conv_bn_relu(2 * channels, channels // 2, 1), nn.Conv2d(channels // 2, 1, 1)
        )

    def forward(self, skip: Tensor, signal: Tensor) -> Tensor:
        return skip * torch.sigmoid(self.score(torch.cat([skip, signal], 1)))


class Node(nn.Module):
    """A U-Net++ node. The last one of each level gates the encoder's features."""

    def __init__(self, channels: int, skips: int, gated: bool) -> None:
        super().__init__()
        self.reduce = nn.Conv2d(2 * channels, channels, 1, bias=False)
        self.gate = AttentionGate(channels) if gated else None
        self.block = nn.Sequential(
            conv_bn_relu((skips + 1) * channels, channels), conv_bn_relu(channels, channels)
        )

    def forward(self, skips: list[Tensor], below: Tensor) -> Tensor:
        reduced = self.reduce(below)
        up = resize(reduced, 2 * int(below.shape[-1])).to(reduced.dtype)
        first = skips[0] if self.gate is None else self.gate(skips[0], up)
        merged: Tensor = self.block(torch.cat([first, *skips[1:], up], 1))
        return merged


class DetailStage(nn.Module):
    """A thin level above the U-Net++, which then runs at half the side, for a quarter of the work."""

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv_bn_relu(inputs, channels, stride=2), conv_bn_relu(channels, channels))
        self.down = conv_bn_relu(channels, channels, stride=2)
        self.block = nn.Sequential(conv_bn_relu(channels, channels), conv_bn_relu(channels, channels))

    def merge(self, fine: Tensor, coarse: Tensor) -> Tensor:
        merged: Tensor = self.block(fine + resize(coarse, int(fine.shape[-1])).to(fine.dtype))
        return merged


def build_tffm(row: int, settings: NetworkSettings) -> Tffm:
    level = LEVELS[row]
    if not settings.detail_stage:
        return Tffm(level, settings.side >> (row + 1))
    side = settings.side >> (row + 2)
    grid = min(level.grid, side)  # a finer grid would make each node its own copies' neighbour
    return Tffm(level._replace(grid=grid, neighbours=min(level.neighbours, grid**2)), side)


class NestedUnet(VesselNetwork):
    def __init__(self, settings: NetworkSettings, tffm: bool) -> None:
        super().__init__(build_normalise(settings.normalisation))
        widths = [level.channels for level in LEVELS]
        self.encoder = build_encoder(settings.encoder, settings.pretrained, self.normalise.channels, widths)
        self.nodes = nn.ModuleDict(
            {
                f"{row}_{column}": Node(widths[row], column, gated=row + column == DEPTH)
                for column in range(1, DEPTH + 1)
                for row in range(DEPTH - column + 1)
            }
        )
        self.head = doubling_head(widths[0], settings.outputs, bias=-2.5)
        self.detail = DetailStage(self.normalise.channels, widths[0]) if settings.detail_stage else None
        self.tffm_places = [(row, DEPTH - row) for row in range(DEPTH + 1)]
        if settings.tffm_after == "node":
            self.tffm_places += [(row, column) for row in range(DEPTH) for column in range(1, DEPTH - row)]
        # Built last, so that one seed gives the same trunk with and without TFFM.
        self.tffm = nn.ModuleList(
            build_tffm(row, settings) if tffm else nn.Identity() for row, _ in self.tffm_places
        )

    def nest(self, features: list[Tensor]) -> Tensor:
        rows = [[x] for x in features]
        blocks = dict(zip(self.tffm_places, self.tffm, strict=True))
        rows[DEPTH][0] = blocks[DEPTH, 0](rows[DEPTH][0])
        for column in range(1, DEPTH + 1):
            for row in range(DEPTH - column + 1):
                x = self.nodes[f"{row}_{column}"](rows[row][:column], rows[row + 1][column - 1])
                rows[row].append(blocks[row, column](x) if (row, column) in blocks else x)
        return rows[0][-1]

    def decode(self, normalised: Tensor) -> Tensor:
        if self.detail is None:
            features = self.nest(self.encoder(normalised))
        else:
            fine = self.detail.stem(normalised)
            first, *deeper = self.encoder(F.avg_pool2d(normalised, 2))
            features = self.detail.merge(fine, self.nest([first + self.detail.down(fine), *deeper]))
        logits: Tensor = self.head(features)
        return logits
