import pytest
import torch
import torch.nn.functional as F

from tffm_training.morphology import dilate, erode


def pooled_erosion(x):
    return -torch.maximum(F.max_pool2d(-x, (3, 1), 1, (1, 0)), F.max_pool2d(-x, (1, 3), 1, (0, 1)))


@pytest.mark.parametrize("shape", [(1, 1, 1, 1), (1, 3, 2, 9), (2, 3, 17, 12)])
@pytest.mark.parametrize(
    ("ours", "pooled"),
    [
        (erode, pooled_erosion),
        (dilate, lambda x: F.max_pool2d(x, 3, 1, 1)),
        (lambda x: dilate(x, 3), lambda x: F.max_pool2d(x, 7, 1, 3)),
    ],
)
def test_values_and_gradients_equal_max_poolings(shape, ours, pooled):
    x, weights = torch.rand(shape, dtype=torch.float64, requires_grad=True), torch.rand(shape).double()
    assert torch.equal(ours(x.detach()), pooled(x))
    torch.testing.assert_close(ours(x), pooled(x))
    torch.testing.assert_close(*(torch.autograd.grad(f(x), x, weights) for f in (ours, pooled)))
