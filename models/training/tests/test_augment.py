import pytest
import torch
from support import SAMPLE
from torchvision.transforms.v2.functional import jpeg

from tffm_training.augment import augment, eye
from tffm_training.augment.camera import add_shadow, trim_rim
from tffm_training.augment.draws import Draws, sometimes
from tffm_training.augment.haemorrhages import paste_haemorrhages
from tffm_training.augment.jpeg import compress
from tffm_training.augment.sensor import vary_colour
from tffm_training.data.field_of_view import read_field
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
    new_rgb, new_labels = augment(rgb, labels, AugmentationSettings(kind=kind, zoom=(1, 1)), eye.vary_vessels)
    assert (new_labels - labels).abs().sum() > labels.sum() / 2
    for photograph, mask in zip(new_rgb[:, 1, 16:48, 16:48], new_labels[:, 0, 16:48, 16:48], strict=True):
        assert photograph[mask > 0.9].mean() < 0.8 * photograph[mask < 0.1].mean()


@pytest.mark.parametrize("kind", ["paper", "camera"])
def test_the_seed_decides_the_result(kind):
    def augmented(seed):
        torch.manual_seed(seed)
        return augment(*scene(4), AugmentationSettings(kind=kind), eye.vary_vessels)[0]

    assert torch.equal(augmented(1), augmented(1))
    assert not torch.equal(augmented(1), augmented(2))


def test_a_tint_colours_the_surround_and_nothing_else():
    def augmented(share):
        torch.manual_seed(0)
        settings = AugmentationSettings(kind="camera", zoom=(1, 1), tinted_surround_share=share)
        return augment(*scene(16), settings, eye.vary_vessels)

    (plain, plain_labels), (tinted, tinted_labels) = augmented(0), augmented(1)
    assert plain[..., 0, 0].max() <= 0.03
    assert tinted[..., 0, 0].std(1).mean() > 0.03
    assert torch.equal(plain[..., 24:40, 24:40], tinted[..., 24:40, 24:40])
    assert torch.equal(plain_labels, tinted_labels)


def bar(width, plane):
    """A flat retina, and labels of one vessel across it."""
    labels = torch.zeros(8, 3, 128, 128)
    labels[:, [plane, 2], 64 - width // 2 : 64 + width // 2] = 1
    return torch.full_like(labels, 0.4), labels


def test_a_central_reflex_lies_along_the_middle_of_wide_vessels():
    def brightening(width):
        rgb, labels = bar(width, 0)
        return (eye.add_central_reflex(rgb, labels, Draws(rgb)) - rgb)[:, 1].mean((0, 2))

    wide = brightening(16)
    assert wide.argmax() in (63, 64) and wide.max() > 0.02
    assert max(wide[:57].max(), wide[71:].max()) < 0.001
    assert not brightening(2).any()


def test_sheen_leaves_the_vessel_itself_alone():
    rgb, labels = bar(16, 1)
    added = eye.add_sheen(rgb, labels, Draws(rgb)) - rgb
    assert added[..., 50:56, :].mean() > 0.01
    assert not added[..., 56:72, :].any()


def test_atrophy_surrounds_the_disc_and_leaves_it_alone():
    rgb = torch.full((16, 3, 128, 128), 0.4)
    draw, labels = Draws(rgb), torch.zeros_like(rgb)
    distance = torch.hypot(draw.x - 0.4, draw.y)[0, 0]
    labels[:, 0] = distance < 0.15
    change = (eye.add_atrophy(rgb, labels, draw) - rgb).abs().mean((0, 1))
    assert change[(distance > 0.15) & (distance < 0.2)].mean() > 0.02
    assert not change[(distance < 0.15) | (distance > 0.6)].any()


def test_some_photographs_lose_their_blue_and_none_burns_out_its_green():
    varied = vary_colour(torch.full((400, 3, 16, 16), 0.4)).mean((2, 3))
    assert 0.03 < (varied[:, 2] < 0.1).float().mean() < 0.3
    assert varied[:, 1].max() < 0.43


def test_an_effect_reaches_its_share_of_the_batch_with_each_photograph_s_own_planes():
    numbers = torch.arange(1.0, 401).view(-1, 1, 1, 1)
    result = sometimes(0.25, lambda rgb, own, draw: rgb + own, torch.zeros_like(numbers), numbers)
    assert 70 < (result > 0).sum() < 130
    assert torch.equal(result[result > 0], numbers[result > 0])


def test_a_shadow_dims_one_side_and_leaves_the_other():
    rgb = torch.full((8, 3, 64, 64), 0.5)
    shaded = add_shadow(rgb, Draws(rgb)).flatten(1)
    assert (shaded.amin(1) < 0.42).all()
    assert (shaded.amax(1) == 0.5).all()


def test_twins_have_mirrored_labels_and_other_colours():
    settings = AugmentationSettings(kind="camera", zoom=(1, 1))
    rgb, labels = (x[..., 20:44, 20:44] for x in augment(*scene(8), settings, eye.vary_vessels, twins=True))
    assert labels.any() and torch.equal(labels[:8], labels[8:].flip(3))
    assert ((rgb[:8] - rgb[8:].flip(3)).abs().mean((1, 2, 3)) > 0.01).all()


def test_a_rim_is_trimmed_to_many_depths_and_no_further():
    inside = torch.zeros(32, 1, 256, 256)
    inside[..., 64:] = 1
    rows = trim_rim(inside, Draws(inside))[:, 0, 128]
    edges = (rows[:, :128] < 0.5).sum(1)
    assert edges.min() >= 64 and edges.max() - edges.min() > 8
    assert (rows[:, 104:200] > 0.99).all()


def test_a_pasted_haemorrhage_darkens_what_its_outline_marks():
    donor, outline = torch.full((1, 3, 256, 256), 0.5), torch.zeros(1, 1, 256, 256)
    outline[..., 110:140, 110:140] = 1
    rgb, labels = torch.full_like(donor, 0.3), torch.zeros(1, 4, 256, 256)
    paste_haemorrhages(rgb, labels, donor - 0.2 * outline, outline)
    marked = labels[0, 3]
    assert marked.sum() > 500 and not labels[0, :3].any()
    assert rgb[0, 1, marked > 0.99].max() < 0.22 and rgb[0, 1, marked == 0].min() > 0.29


def test_compression_loses_about_what_jpeg_does():
    rgb = read_field(SAMPLE).network_input(512)
    best, worst = ((jpeg((rgb * 255).round().byte(), q) / 255 - rgb).std() for q in (95, 35))
    copies = rgb.expand(8, -1, -1, -1)
    lost = (compress(copies, Draws(copies)) - rgb).std((1, 2, 3))
    assert best < lost.min() < lost.max() < worst
