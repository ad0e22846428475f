import pytest
import torch

from tffm_training.augment import augment
from tffm_training.settings import AugmentationSettings


def scene(count):
    """A grey circle on black, with one dark bar off its centre that the labels mark."""
    axis = torch.linspace(-1, 1, 64)
    rgb = (torch.hypot(axis, axis[:, None]) < 0.9).float().repeat(count, 3, 1, 1) * 0.7
    labels = torch.zeros_like(rgb)
    labels[..., 20:28, 18:40] = 1
    return rgb - 0.5 * labels, labels


@pytest.mark.parametrize("kind", ["paper", "camera"])
def test_labels_move_with_the_photograph(kind):
    rgb, labels = scene(16)
    new_rgb, new_labels = augment(rgb, labels, AugmentationSettings(kind=kind, zoom=(1, 1)))
    assert (new_labels - labels).abs().sum() > labels.sum() / 2
    for photograph, mask in zip(new_rgb[:, 1, 16:48, 16:48], new_labels[:, 0, 16:48, 16:48], strict=True):
        assert photograph[mask > 0.9].mean() < 0.8 * photograph[mask < 0.1].mean()


@pytest.mark.parametrize("kind", ["paper", "camera"])
def test_the_seed_decides_the_result(kind):
    def augmented(seed):
        torch.manual_seed(seed)
        return augment(*scene(4), AugmentationSettings(kind=kind))[0]

    assert torch.equal(augmented(1), augmented(1))
    assert not torch.equal(augmented(1), augmented(2))


def test_a_tint_colours_the_surround_and_nothing_else():
    def augmented(share):
        torch.manual_seed(0)
        settings = AugmentationSettings(kind="camera", zoom=(1, 1), tinted_surround_share=share)
        return augment(*scene(16), settings)

    (plain, plain_labels), (tinted, tinted_labels) = augmented(0), augmented(1)
    assert plain[..., 0, 0].max() <= 0.03
    assert tinted[..., 0, 0].std(1).mean() > 0.03
    assert torch.equal(plain[..., 24:40, 24:40], tinted[..., 24:40, 24:40])
    assert torch.equal(plain_labels, tinted_labels)
