import numpy as np
import pytest
import torch
from scipy import ndimage

from tffm_training.pieces import LARGEST_ISLAND, islands
from tffm_training.topology_losses import fragment_loss, near_junctions


def vessel():
    truth = torch.zeros(1, 1, 64, 128)
    truth[..., 30:34, :] = 1
    return truth


def gradient(found):
    logits = (found * 2 - 1).requires_grad_()
    fragment_loss(logits, vessel(), torch.ones_like(found)).backward()
    return logits.grad[0, 0]


def test_an_island_is_lowered_and_the_gaps_beside_it_are_raised():
    found = vessel()
    found[..., 50:56] = found[..., 66:72] = 0
    expected = torch.zeros(64, 128)
    expected[30:34, 50:72] = -1
    expected[30:34, 56:66] = 1
    assert torch.equal(gradient(found).sign(), expected)


def test_pieces_that_are_large_or_leave_the_frame_cost_nothing():
    found = vessel()
    found[..., 4:8] = found[..., 120:124] = 0
    assert not gradient(found).any()


def test_a_fork_is_a_junction_and_a_plain_stretch_is_not():
    fork = vessel()
    fork[..., 34:, 62:66] = 1
    rows, columns = near_junctions(fork)[0, 0].nonzero().T
    assert near_junctions(fork)[0, 0, 32, 64] == 1
    assert (rows - 32).abs().max() < 16 and (columns - 64).abs().max() < 16
    assert not near_junctions(vessel()).any()


@pytest.mark.parametrize("share", [0, 0.1, 0.35, 0.42, 0.6, 1])
def test_islands_are_scipys(share):
    found = torch.rand(2, 3, 90, 130) < share
    for plane, small in zip(found.flatten(0, 1), islands(found).flatten(0, 1), strict=True):
        pieces, _ = ndimage.label(plane, np.ones((3, 3)))
        is_island = np.bincount(pieces.ravel()) <= LARGEST_ISLAND
        is_island[np.concatenate([[0], pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])] = False
        assert np.array_equal(small, is_island[pieces])
