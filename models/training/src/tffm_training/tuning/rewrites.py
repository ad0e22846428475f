"""Rewrites that spare a graph copies of its large tensors. They use only operators that WebGPU has."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from onnx import NodeProto

from .graph import Graph, attributes

# On x86, ONNX Runtime keeps channels in blocks of 8 or 16, and copies a tensor to enter or leave them.
CHANNEL_BLOCK = 8
SLICE_CHANNELS = 16
FEWEST_SLICED_VALUES = 2**24
LARGEST_GRID = 32


def split_concatenations(graph: Graph) -> None:
    """A convolution of joined tensors is the sum of one for each, and CPUs add inside the convolution."""
    for conv in graph.nodes("Conv"):
        concat = graph.producer(conv.input[0], "Concat")
        if concat is None or attributes(concat)["axis"] != 1 or not graph.is_dense(conv):
            continue
        widths = [graph.shapes[part][1] for part in concat.input]
        if any(width % CHANNEL_BLOCK for width in widths):
            continue
        (kernel, bias), settings = graph.weights_of(conv), attributes(conv)
        *pieces, last = np.split(kernel, np.cumsum(widths)[:-1], 1)
        total = graph.add("Conv", concat.input[-1], last, bias, **settings)
        for part, piece in zip(concat.input[:-1], pieces, strict=True):
            total = graph.add("Add", graph.add("Conv", part, piece, np.zeros_like(bias), **settings), total)
        graph.replace(conv.output[0], total)


def before_silu(graph: Graph, name: str) -> NodeProto | None:
    """The convolution behind `name`, if only a SiLU lies between them."""
    product = graph.producer(name, "Mul")
    sigmoid = graph.producer(product.input[1], "Sigmoid") if product else None
    if product and sigmoid and sigmoid.input[0] == product.input[0]:
        return graph.producer(product.input[0], "Conv")
    return None


def expand_in_slices(graph: Graph) -> None:
    """EfficientNet widens its largest planes only to stride over them, so it never needs all at once."""
    for depthwise in graph.nodes("Conv"):
        expand = before_silu(graph, depthwise.input[0])
        if expand is None or not graph.is_dense(expand) or not graph.has_fixed_weights(depthwise):
            continue
        settings, wide = attributes(depthwise), graph.shapes[depthwise.input[0]]
        if settings["group"] != wide[1] or settings["strides"] == [1, 1]:
            continue
        if wide[1] % SLICE_CHANNELS or math.prod(wide) < FEWEST_SLICED_VALUES:
            continue
        weights = (*graph.weights_of(expand), *graph.weights_of(depthwise))
        settings["group"], slices = SLICE_CHANNELS, []
        for pieces in zip(*(np.split(weight, wide[1] // SLICE_CHANNELS) for weight in weights), strict=True):
            widened = graph.add("Conv", expand.input[0], *pieces[:2], **attributes(expand))
            active = graph.add("Mul", widened, graph.add("Sigmoid", widened))
            slices.append(graph.add("Conv", active, *pieces[2:], **settings))
        graph.replace(depthwise.output[0], graph.add("Concat", *slices, axis=1))


def pool_once(graph: Graph) -> None:
    """TFFM pools one tensor to two grids. With the two matrices side by side, it is read once."""
    readers: dict[str, list[NodeProto]] = {}
    for product in graph.nodes("MatMul"):
        source, matrix = product.input
        is_matrix = matrix in graph.constants and graph.constants[matrix].ndim == 2
        if is_matrix and len(graph.shapes.get(source, [])) == 4:
            readers.setdefault(source, []).append(product)
    for source, products in readers.items():
        if len(products) == 1:
            continue
        matrices = [graph.constants[product.input[1]] for product in products]
        joined, start = graph.add("MatMul", source, np.concatenate(matrices, 1)), 0
        for product, columns in zip(products, matrices, strict=True):
            end = start + columns.shape[1]
            bounds = np.array([[start], [end], [3]], np.int64)
            graph.replace(product.output[0], graph.add("Slice", joined, *bounds))
            start = end


def spread_grids_by_matrices(graph: Graph) -> None:
    """Resize is fast only at whole ratios. From a grid as small as TFFM's, two matrix products beat it."""
    for resize in graph.nodes("Resize"):
        settings = attributes(resize)
        if (settings["mode"], settings["coordinate_transformation_mode"]) != (b"linear", b"half_pixel"):
            continue
        (*_, rows, grid), (*_, height, side) = graph.shapes[resize.input[0]], graph.shapes[resize.output[0]]
        if rows == grid <= LARGEST_GRID and height == side and side % grid:
            spread = F.interpolate(torch.eye(grid)[None], side, mode="linear")[0].numpy()
            tall = graph.add("MatMul", spread.T, resize.input[0])
            graph.replace(resize.output[0], graph.add("MatMul", tall, spread))


def subtract_in_blocks(graph: Graph) -> None:
    """TFFM's blend would leave the channel blocks for its Sub, but not for a negating batch norm and Add."""
    for difference in graph.nodes("Sub"):
        if all(graph.producer(name, "Relu") for name in difference.input):
            first, second = difference.input
            ones = np.ones(graph.shapes[second][1], np.float32)
            scale, shift, mean, variance = -ones, 0 * ones, 0 * ones, ones / 2
            negated = graph.add("BatchNormalization", second, scale, shift, mean, variance, epsilon=0.5)
            graph.replace(difference.output[0], graph.add("Add", negated, first))


REWRITES = (split_concatenations, expand_in_slices, pool_once, spread_grids_by_matrices, subtract_in_blocks)


def speed_up(graph: Graph) -> None:
    for apply in REWRITES:
        apply(graph)
