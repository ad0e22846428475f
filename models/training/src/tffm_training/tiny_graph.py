"""A random-weight graph around one real TFFM block, for tests that need a quick network."""

from pathlib import Path

import onnx
import torch
from torch import nn

from .networks.layers import conv_bn_relu, doubling_head
from .networks.tffm import Level, Tffm
from .onnx_graph import trace

SIDE = 64


def tiny_network() -> nn.Module:
    torch.manual_seed(0)
    level = Level(channels=8, grid=6, hidden=8, neighbours=5)
    network = nn.Sequential(
        conv_bn_relu(3, level.channels, stride=2),
        Tffm(level, SIDE // 2),
        nn.BatchNorm2d(level.channels, affine=False),
        doubling_head(level.channels, 3, bias=0.0),
    )
    # Statistics from noise centre the logits on zero, so that masks are neither empty nor full.
    torch.optim.swa_utils.update_bn([torch.rand(8, 3, SIDE, SIDE) * torch.rand(8, 3, 1, 1)], network)
    return network.eval()


def write_tiny_graph(path: Path) -> None:
    onnx.save(trace(tiny_network(), SIDE), path)
