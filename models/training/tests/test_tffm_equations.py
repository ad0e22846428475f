"""Each equation of the block, against the paper's formula written out directly."""

from itertools import product

import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close

from tffm_training.networks.tffm import GraphAttention, GridPool, Level, Tffm, nearest_neighbours

SIDE = 14


@pytest.fixture
def block():
    return Tffm(Level(channels=6, grid=5, hidden=8, neighbours=3), SIDE).eval()


def adjacency(nodes, k):
    edges = torch.eye(len(nodes), dtype=torch.bool)
    for i, node in enumerate(nodes):
        cosines = [float(node @ other / (node.norm() * other.norm())) for other in nodes]
        edges[i, sorted(range(len(nodes)), key=cosines.__getitem__)[-k:]] = True
    return edges


def pair_score(layer, first, second):
    a, w = torch.cat([layer.source.weight[0], layer.target.weight[0]]), layer.project.weight
    value = a @ torch.cat([w @ first, w @ second])
    return max(value, 0.2 * value)


@pytest.mark.parametrize(("side", "grid"), [(14, 5), (16, 4), (4, 9)])
def test_grid_pooling_is_adaptive_average_pooling(side, grid):
    x = torch.randn(2, 3, side, side)
    assert_close(GridPool(side, grid)(x), F.adaptive_avg_pool2d(x, grid))


def test_equation_1_joins_each_node_to_its_most_similar_and_itself():
    nodes = torch.randn(9, 4) * torch.rand(9, 1) * 10
    found = nearest_neighbours(nodes[None], 3)[0]
    assert torch.equal(found.sort().values, adjacency(nodes, 3).nonzero()[:, 1].view(9, 3))


def test_equation_2_scores_each_pair():
    layer, nodes = GraphAttention(4), torch.randn(5, 4)
    scores = layer.scores(layer.project(nodes[None]), torch.arange(5).expand(1, 5, 5))[0]
    assert scores.min() < 0 < scores.max()
    for i, j in product(range(5), repeat=2):
        assert_close(scores[i, j], pair_score(layer, nodes[i], nodes[j]))


def test_equation_3_is_a_tempered_softmax():
    layer, scores, temperature = GraphAttention(4), torch.randn(6, 3), 0.4
    layer.log_temperature.data = torch.tensor(temperature).log()
    powers = torch.exp(scores / temperature)
    weights = layer.weights(scores[None])[0]
    assert_close(weights, powers / powers.sum(1, keepdim=True))


def test_a_layer_adds_the_weighted_neighbours_to_each_node():
    layer, nodes = GraphAttention(4), torch.randn(6, 4)
    batch = torch.stack([torch.randn(6, 4), nodes])
    updated = layer(batch, nearest_neighbours(batch, 3))[1]
    for node, edges, result in zip(nodes, adjacency(nodes, 3), updated, strict=True):
        weights = torch.stack([pair_score(layer, node, other) for other in nodes[edges]]).softmax(0)
        assert_close(result, layer.norm(node + F.elu(weights @ layer.project(nodes[edges]))))


def test_equation_4_weights_by_channel_and_by_place(block):
    fused = torch.randn(8, 5, 5)
    squeeze, _, excite = block.channel_attention
    hidden = (squeeze.weight.flatten(1) @ fused.flatten(1).mean(1) + squeeze.bias).relu()
    by_channel = (excite.weight.flatten(1) @ hidden + excite.bias).sigmoid()
    summary = F.pad(torch.stack([fused.mean(0), fused.max(0).values]), (3, 3, 3, 3))
    spatial, attended = block.spatial_attention, block.attend(fused[None])[0]
    for y, x in product(range(5), repeat=2):
        by_place = ((spatial.weight[0] * summary[:, y : y + 7, x : x + 7]).sum() + spatial.bias).sigmoid()
        assert_close(attended[:, y, x], fused[:, y, x] * by_channel * by_place)


def test_equation_5_scales_all_channels_of_a_place_by_its_vesselness(block):
    attended = torch.randn(1, 8, 5, 5)
    vesselness = block.vesselness(attended)
    assert vesselness.shape == (1, 1, 5, 5)
    assert_close(block.refine(attended), attended / (1 + torch.exp(-vesselness)))


def test_equations_6_and_7_blend_by_a_gate(block):
    x, expanded = torch.randn(2, 1, 6, 3, 3)
    both, blended = torch.cat([x, expanded], 1), block.blend(x, expanded)[0]
    fusion = block.fusion(both)[0]
    for row, column in product(range(3), repeat=2):
        at = (slice(None), row, column)
        gate = (block.gate.weight.flatten(1) @ both[0][at] + block.gate.bias).sigmoid()
        assert_close(blended[at], gate * fusion[at] + (1 - gate) * x[0][at])


def test_the_block_equals_the_papers_order_of_operations(block):
    x = torch.randn(2, 6, SIDE, SIDE)
    compressed = block.compress(x)
    main = block.reason(F.adaptive_avg_pool2d(compressed, 5))
    aux = F.interpolate(F.adaptive_avg_pool2d(compressed, 4), 5, mode="bilinear")
    refined = block.refine(block.attend(block.fuse(torch.cat([main, aux], 1))))
    assert_close(block(x), block.blend(x, block.expand(F.interpolate(refined, SIDE, mode="bilinear"))))


def test_upsampling_is_the_same_in_training(block):
    context = torch.randn(1, 6, 5, 5)
    assert_close(block.eval().upsample(context, SIDE), block.train().upsample(context, SIDE))


def test_an_open_start_changes_nothing_yet_learns(block):
    block.start_open()
    x = torch.rand(1, 6, SIDE, SIDE)
    y = block(x)
    assert_close(y, x, atol=1e-4, rtol=0)
    y.sum().backward()
    assert block.fusion[0].weight.grad[:, 6:].abs().min() > 0
