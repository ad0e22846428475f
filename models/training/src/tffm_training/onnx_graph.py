"""Writes a network as the ONNX graph that the viewer and the command line load."""

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

OPSET = 17
SMALLEST_HALVED_WEIGHT = 2049
FLOAT16_MAX = float(np.finfo(np.float16).max)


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


def store_as_half(model: onnx.ModelProto) -> None:
    """Halves the file. The weights are cast back on loading, so the arithmetic stays float32."""
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        large = values.ndim > 1 and values.size >= SMALLEST_HALVED_WEIGHT
        if weight.data_type == TensorProto.FLOAT and large and np.abs(values).max() < FLOAT16_MAX:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}_half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=TensorProto.FLOAT))
