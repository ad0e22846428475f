"""An ONNX graph in a form that is easy to edit."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import NodeProto, helper, numpy_helper

from ..onnx_graph import session_options


def fold_constants(model: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime's basic level, which writes only standard operators."""
    with tempfile.TemporaryDirectory() as folder:
        options = session_options()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def attributes(node: NodeProto) -> dict[str, Any]:
    """Without `auto_pad`, which is unset in every graph here but which ONNX Runtime writes out."""
    return {a.name: helper.get_attribute_value(a) for a in node.attribute if a.name != "auto_pad"}


class Graph:
    """Nodes are kept by their outputs, in no order. Writing the model sorts them and drops unused ones.

    `shapes` covers the tensors of the original graph.
    """

    def __init__(self, model: onnx.ModelProto) -> None:
        self.source = model
        graph = onnx.shape_inference.infer_shapes(fold_constants(model)).graph
        self.constants = {weight.name: numpy_helper.to_array(weight) for weight in graph.initializer}
        self.producers = {output: node for node in graph.node for output in node.output}
        self.shapes = {
            value.name: [dim.dim_value for dim in value.type.tensor_type.shape.dim]
            for value in (*graph.input, *graph.value_info, *graph.output)
        }

    def nodes(self, operator: str | None = None) -> list[NodeProto]:
        """Those that the outputs need, in running order."""
        ordered: dict[str, NodeProto] = {}
        # A stack of our own, because a deep encoder would pass Python's recursion limit.
        pending = [(output.name, False) for output in self.source.graph.output]
        while pending:
            name, is_ready = pending.pop()
            node = self.producers.get(name)
            if node is None or node.output[0] in ordered:
                continue
            if is_ready:
                ordered[node.output[0]] = node
            else:
                pending += [(name, True), *((source, False) for source in reversed(node.input))]
        return [node for node in ordered.values() if operator in (None, node.op_type)]

    def producer(self, name: str, operator: str) -> NodeProto | None:
        node = self.producers.get(name)
        return node if node is not None and node.op_type == operator else None

    def add(self, operator: str, *inputs: str | np.ndarray, **settings: Any) -> str:
        """Returns the new node's output. Arrays become constants."""
        output = f"{operator}.{len(self.producers)}"
        names = []
        for index, value in enumerate(inputs):
            names.append(value if isinstance(value, str) else f"{output}.{index}")
            if not isinstance(value, str):
                self.constants[names[-1]] = value
        self.producers[output] = helper.make_node(operator, names, [output], output, **settings)
        return output

    def replace(self, old: str, new: str) -> None:
        """Whatever read `old` now reads what `new` computes."""
        node = NodeProto()
        node.CopyFrom(self.producers[new])
        node.output[0] = node.name = old
        self.producers[old] = node

    def has_fixed_weights(self, conv: NodeProto) -> bool:
        return all(name in self.constants for name in conv.input[1:])

    def is_dense(self, conv: NodeProto) -> bool:
        return attributes(conv)["group"] == 1 and self.has_fixed_weights(conv)

    def weights_of(self, conv: NodeProto) -> tuple[np.ndarray, np.ndarray]:
        kernel = self.constants[conv.input[1]]
        return kernel, self.constants[conv.input[2]] if conv.input[2:] else np.zeros(len(kernel), np.float32)

    def model(self) -> onnx.ModelProto:
        nodes = [
            helper.make_node(node.op_type, node.input, node.output, node.name, **attributes(node))
            for node in self.nodes()
        ]
        used = sorted({name for node in nodes for name in node.input} & self.constants.keys())
        graph = helper.make_graph(
            nodes,
            self.source.graph.name,
            self.source.graph.input,
            self.source.graph.output,
            [numpy_helper.from_array(self.constants[name], name) for name in used],
        )
        return helper.make_model(
            graph, opset_imports=self.source.opset_import, ir_version=self.source.ir_version
        )
