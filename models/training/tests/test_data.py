import shutil

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from support import SAMPLE, command

from tffm_training.data.examples import load_prepared
from tffm_training.data.field_of_view import read_field
from tffm_training.data.fundus_avseg import split_names
from tffm_training.data.images import read_rgb, read_vessel_labels
from tffm_training.errors import TrainingError
from tffm_training.tasks.disc import peak

RETINA = (190, 90, 40)


def save_circle(path, surround=(0, 0, 0)):
    path.parent.mkdir(exist_ok=True)
    image = Image.new("RGB", (300, 200), surround)
    ImageDraw.Draw(image).ellipse((70, 20, 229, 179), RETINA)
    image.save(path)
    return path


def test_the_sample_gets_the_crop_that_the_weights_were_made_with():
    assert read_field(SAMPLE).box == pytest.approx((8, 7, 1401, 1400), abs=2)


@pytest.mark.parametrize("surround", [(0, 0, 0), (20, 45, 20), (255, 255, 255)])
def test_any_surround_becomes_black(tmp_path, surround):
    field = read_field(save_circle(tmp_path / "a.png", surround))
    assert field.box == pytest.approx((70, 20, 230, 180), abs=1)
    cropped = field.cropped_photograph(64)
    assert (cropped.getpixel((1, 1)), cropped.getpixel((32, 32))) == ((0, 0, 0), RETINA)


def test_a_photograph_with_no_surround_is_kept_whole(tmp_path):
    assert read_field(save_circle(tmp_path / "a.png", (150, 70, 30))).box == (0, -50, 300, 250)


def test_sixteen_bits_are_scaled_not_clipped(tmp_path):
    Image.fromarray(np.full((2, 2), 0x8000, np.uint16)).save(tmp_path / "a.png")
    assert read_rgb(tmp_path / "a.png").getpixel((0, 0)) == (128, 128, 128)


def test_label_colours(tmp_path):
    colours = [(0, 0, 0), (255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)]
    Image.fromarray(np.array([colours], np.uint8)).save(tmp_path / "a.png")
    artery, vessel, vein = (np.array(read_vessel_labels(tmp_path / "a.png", (5, 1)))[0].T // 255).tolist()
    assert (artery, vein, vessel) == ([0, 1, 0, 1, 0], [0, 0, 1, 1, 0], [0, 1, 1, 1, 1])


def test_the_split_is_80_10_10_and_seeded():
    names = [str(number) for number in range(100)]
    split = split_names(names, 0)
    assert [len(split[part]) for part in ("train", "validation", "test")] == [80, 10, 10]
    assert {name for part in split.values() for name in part} == set(names)
    assert split == split_names(names[::-1], 0) != split_names(names, 1)


def test_prepare_sorts_photographs_by_their_labels(data):
    counts = {folder.name: len(list(folder.glob("*.jpg"))) for folder in data.iterdir()}
    assert counts == {"av": 9, "watch": 1, "vessel": 1, "unlabelled": 1, "lesions": 2}
    (example,) = load_prepared(data / "vessel", 256)
    green, vessel = example.planes[1].float(), example.planes[5] > 127
    around = torch.nn.functional.avg_pool2d(green[None], 9, 1, 4)[0]
    assert (green - around)[vessel].mean() < -2  # the labels still lie on the dark vessels


def test_preparing_again_moves_photographs_between_parts(tmp_path):
    for name in "ab":
        save_circle(tmp_path / "in" / f"{name}.png")
    for share in (0.5, 0):
        command(
            "prepare", tmp_path / "in", "--labels", tmp_path / "in", "--out", tmp_path, "--watch-share", share
        )
    assert [len(list((tmp_path / folder).glob("*.jpg"))) for folder in ("av", "watch")] == [2, 0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda root: (root / "in/a.png").write_text("words"), "Cannot read"),
        (lambda root: Image.new("RGB", (300, 200)).save(root / "in/a.png"), "no field of view"),
        (lambda root: shutil.copy(root / "in/a.png", root / "in/a.JPG"), "same name"),
        (lambda root: (root / "in/a.png").unlink(), "holds no images"),
        (lambda root: (root / "labels/a.png").rename(root / "labels/b.png"), "missing: b"),
        (lambda root: Image.new("RGB", (9, 9)).save(root / "labels/a.png"), "is 9 x 9"),
        (lambda root: Image.new("L", (300, 200), 2).save(root / "labels/a.png"), "class numbers"),
    ],
)
def test_bad_input_is_named(tmp_path, spoil, message):
    save_circle(tmp_path / "in/a.png")
    save_circle(tmp_path / "labels/a.png")
    spoil(tmp_path)
    with pytest.raises(TrainingError, match=message):
        command("prepare", tmp_path / "in", "--labels", tmp_path / "labels", "--out", tmp_path / "out")


def test_prepare_disc_places_the_fovea_and_ignores_an_undrawn_disc(tmp_path):
    save_circle(tmp_path / "in/a.png")
    (tmp_path / "foveae.csv").write_text("name,x,y\na,110,100\n")
    command("prepare-disc", tmp_path / "in", "--foveae", tmp_path / "foveae.csv", "--out", tmp_path)
    (example,) = load_prepared(tmp_path / "disc", 256, order=(0, 1, 2))
    assert peak(example.planes[5]) == pytest.approx((128, 64), abs=1)
    assert example.planes[4].all()
