from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from support import SAMPLE

from tffm_training.checkpoints import read_checkpoint
from tffm_training.cli import CHECKPOINTS
from tffm_training.data.field_of_view import read_field
from tffm_training.onnx_graph import round_to_half, store_as_half, trace
from tffm_training.tuning import rewrites
from tffm_training.tuning.graph import Graph

SIDE = 512


@pytest.fixture(scope="module")
def plain():
    """Trained weights, because a random network's output hardly depends on its deeper layers."""
    shipped = read_checkpoint(CHECKPOINTS / "tffm.safetensors")
    network = replace(shipped, settings=shipped.settings.model_copy(update={"side": SIDE})).network()
    for block in network.tffm:
        block.gate.bias.data.zero_()  # half open, so that a mistake inside a block shows
    model = trace(network, SIDE)
    round_to_half(model)
    return model


@pytest.fixture(autouse=True)
def slice_small_planes(monkeypatch):
    monkeypatch.setattr(rewrites, "FEWEST_SLICED_VALUES", 0)


def logits_of(model):
    onnx.checker.check_model(model)
    rgb = np.array(read_field(SAMPLE).cropped_photograph(SIDE), np.float32).transpose(2, 0, 1)[None] / 255
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"rgb": rgb})[0]


@pytest.fixture(scope="module")
def expected(plain):
    return logits_of(plain)


@pytest.mark.parametrize(
    ("apply", "operator", "change"),
    [
        (rewrites.split_concatenations, "Concat", -24),
        (rewrites.expand_in_slices, "Concat", 4),
        (rewrites.pool_once, "MatMul", -5),
        (rewrites.spread_grids_by_matrices, "Resize", -3),
        (rewrites.subtract_in_blocks, "Sub", -5),
    ],
)
def test_a_rewrite_changes_the_graph_but_not_its_output(plain, expected, apply, operator, change):
    graph = Graph(plain)
    before = len(graph.nodes(operator))
    apply(graph)
    assert len(graph.nodes(operator)) - before == change
    np.testing.assert_allclose(logits_of(graph.model()), expected, rtol=1e-5, atol=2e-4)


def test_the_rewritten_graph_is_stored_small_and_without_loss(plain, expected):
    graph = Graph(plain)
    rewrites.speed_up(graph)
    model = graph.model()
    store_as_half(model)
    assert model.ByteSize() < 0.6 * plain.ByteSize()
    assert {node.domain for node in model.graph.node} == {""}
    np.testing.assert_allclose(logits_of(model), expected, rtol=1e-5, atol=2e-4)
