import pytest
import torch
from PIL import Image, ImageDraw
from support import GOLDEN, SAMPLE, command


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def raw(tmp_path_factory):
    """Ten views of the sample in Fundus-AVSeg's layout, labelled by the shipped network."""
    root = tmp_path_factory.mktemp("raw")
    for folder, path in (("images", SAMPLE), ("annotation", GOLDEN)):
        (root / folder).mkdir()
        resampling = Image.Resampling.LANCZOS if folder == "images" else Image.Resampling.NEAREST
        small = Image.open(path).convert("RGB").resize((256, 256), resampling)
        for number in range(10):
            small.rotate(36 * number).save(root / folder / f"{number:03}_N.png")
    return root


@pytest.fixture(scope="session")
def data(raw, tmp_path_factory):
    """A prepared folder with photographs of every kind."""
    out, white = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("white")
    few = tmp_path_factory.mktemp("few")
    for name in ("000_N.png", "001_N.png"):
        Image.open(raw / "images" / name).save(few / name)
    labels = Image.open(raw / "annotation" / "000_N.png")
    labels.convert("L").point(lambda value: 255 * (value > 0)).save(white / "000_N.png")
    command("prepare", raw / "images", "--labels", raw / "annotation", "--out", out)
    command("prepare", few, "--labels", white, "--out", out, "--source", "other")
    outlines, outline = tmp_path_factory.mktemp("outlines"), Image.new("L", labels.size)
    ImageDraw.Draw(outline).circle((128, 70), 20, 255)
    for name in ("000_N.png", "001_N.png"):
        outline.save(outlines / name)
    command("prepare-lesions", few, "--outlines", outlines, "--out", out, "--source", "bled")
    return out
