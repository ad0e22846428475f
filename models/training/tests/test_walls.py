import pytest
import torch

from tffm_training.data.walls import redraw_walls

ROWS = torch.arange(256.0).view(1, 1, -1, 1).expand(1, 3, -1, 256)


def band(centre, width):
    return (width / 2 + 0.5 - (ROWS - centre).abs()).clamp(0, 1)


def photograph(*vessels):
    """Each vessel has half its depth at half its width."""
    return 0.5 * torch.exp(-sum(0.3 * 0.5 ** (2 * (ROWS - y) / width).abs() ** 4 for y, width in vessels))


@pytest.mark.parametrize("drawn", [10, 12, 15])
def test_labellers_of_any_width_end_at_half_depth(drawn):
    labels = band(128, drawn) * torch.tensor([1, 0, 1]).view(3, 1, 1)
    artery, vein, vessel = redraw_walls(photograph((128, 12)), labels)[0, :, :, 128].sum(1)
    assert artery == vessel == pytest.approx(12, abs=0.6)
    assert vein == 0


def test_a_thin_vessel_keeps_two_pixels_when_the_wide_ones_narrow():
    redrawn = redraw_walls(photograph((64, 12), (192, 3)), band(64, 16) + band(192, 1))
    assert redrawn[0, 2, 128:, 128].sum() == pytest.approx(2, abs=0.1)


def test_a_photograph_that_shows_nothing_leaves_the_walls():
    assert redraw_walls(torch.full_like(ROWS, 0.5), band(128, 12)).equal(band(128, 12))
