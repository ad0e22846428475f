import numpy as np
import pytest
import torch
from torch import nn

from tffm_training.onnx_graph import open_graph, trace
from tffm_training.tuning.graph import Graph
from tffm_training.tuning.webgpu import pad_input_channels


@pytest.mark.parametrize(
    ("channels", "padded"), [(2, 2), (3, 3), (5, 5), (6, 8), (9, 12), (12, 12), (15, 16), (18, 20)]
)
def test_padding_changes_the_channels_but_not_the_output(channels, padded):
    network = nn.Sequential(nn.Conv2d(3, channels, 1), nn.ReLU(), nn.Conv2d(channels, 4, 3, 2, 1, bias=False))
    graph = Graph(trace(network, 16))
    pad_input_channels(graph)
    assert [graph.weights_of(conv)[0].shape[1] for conv in graph.nodes("Conv")] == [3, padded]
    rgb = torch.rand(1, 3, 16, 16)
    found = open_graph(graph.model().SerializeToString()).run(None, {"rgb": rgb.numpy()})[0]
    np.testing.assert_allclose(found, network(rgb).detach(), atol=1e-5)
