"""Keeps a graph clear of what ONNX Runtime miscomputes on WebGPU."""

import numpy as np

from .graph import Graph, attributes


def pad_input_channels(graph: Graph) -> None:
    """Adds channels of zeros to each convolution with 6, 9, 15, 18, 21, ... of them.

    Where the count divides by 3 but not by 4, the shader of ONNX Runtime 1.31 reads three channels at a
    time, and finds only the first three in the right place (microsoft/onnxruntime#29651).
    """
    for conv in graph.nodes("Conv"):
        if not graph.is_dense(conv):
            continue
        kernel, bias = graph.weights_of(conv)
        channels = kernel.shape[1]
        if channels == 3 or channels % 3 or channels % 4 == 0:
            continue
        padding = np.zeros((kernel.ndim, 2), np.int64)
        padding[1, 1] = -channels % 4
        padded = graph.add("Pad", conv.input[0], padding.T.flatten())
        graph.replace(
            conv.output[0], graph.add("Conv", padded, np.pad(kernel, padding), bias, **attributes(conv))
        )
