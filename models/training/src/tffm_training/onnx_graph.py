"""Writes a network as the ONNX graph that the viewer and the command line load."""

import io
import warnings
from collections.abc import Iterator

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

OPSET = 17
SMALLEST_HALVED_WEIGHT = 2049
FLOAT16_MAX = float(np.finfo(np.float16).max)


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    return options


def open_graph(graph: bytes) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(graph, session_options(), ["CPUExecutionProvider"])


def trace(network: nn.Module, side: int) -> onnx.ModelProto:
    """A graph from `rgb`, float32 1 x 3 x side x side, to `logits`, with every dimension fixed."""
    rgb, buffer = torch.zeros(1, 3, side, side), io.BytesIO()
    network.eval()
    with torch.no_grad(), warnings.catch_warnings():
        # Tracing warns that shapes become constants, which is what a fixed side asks for.
        warnings.simplefilter("ignore")
        output_shape = network(rgb).shape
        torch.onnx.export(
            network,
            (rgb,),
            buffer,  # type: ignore[arg-type]
            input_names=["rgb"],
            output_names=["logits"],
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    model.graph.output[0].CopyFrom(helper.make_tensor_value_info("logits", TensorProto.FLOAT, output_shape))
    return model


def large_weights(model: onnx.ModelProto) -> Iterator[tuple[TensorProto, np.ndarray]]:
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        large = values.ndim > 1 and values.size >= SMALLEST_HALVED_WEIGHT
        if weight.data_type == TensorProto.FLOAT and large and np.abs(values).max() < FLOAT16_MAX:
            yield weight, values


def round_to_half(model: onnx.ModelProto) -> None:
    """Comes before any rewrite, so that a rewritten graph has the same weights as a plain one."""
    for weight, values in large_weights(model):
        weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16).astype(np.float32), weight.name))


def store_as_half(model: onnx.ModelProto) -> None:
    """Halves the rounded weights in the file. They are cast back on loading, so arithmetic stays float32."""
    for weight, values in large_weights(model):
        name, halves = weight.name, values.astype(np.float16)
        if np.array_equal(halves, values):
            weight.CopyFrom(numpy_helper.from_array(halves, f"{name}_half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=TensorProto.FLOAT))
