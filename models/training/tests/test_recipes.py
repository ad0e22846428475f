import pytest

from tffm_training.errors import TrainingError
from tffm_training.recipe_files import BUILT_IN, load_stages


def test_a_switch_changes_one_setting_and_no_other():
    (paper,), (ablated,) = load_stages("paper"), load_stages("paper", ["loss.cl_dice=0"])
    assert (paper.loss.cl_dice, ablated.loss.cl_dice) == (0.5, 0)
    assert ablated.model_dump(exclude={"loss": {"cl_dice"}}) == paper.model_dump(
        exclude={"loss": {"cl_dice"}}
    )


def test_pretraining_inherits_what_it_does_not_change():
    first, last = load_stages("shipped", ["network.side=512", "pretraining.steps=7"])
    assert (first.steps, first.data.crop, first.variants) == (7, 448, ["baseline"])
    assert (last.steps, last.data.crop, last.variants) == (2800, None, ["tffm", "baseline"])
    assert first.network.side == last.network.side == 512


def test_a_recipe_can_be_a_file(tmp_path):
    (tmp_path / "mine.yaml").write_text((BUILT_IN / "gpu.yaml").read_text())
    assert load_stages(str(tmp_path / "mine.yaml")) == load_stages("gpu")


@pytest.mark.parametrize(
    ("recipe", "switches", "message"),
    [
        ("papre", [], "one of: disc, fine-tune, gpu, paper, shipped, teacher, trial"),
        ("paper", ["loss.cldice=0"], "loss.cldice: Extra inputs"),
        ("paper", ["steps"], "A switch looks like"),
        ("paper", ["variants=[tffm"], "Cannot read the recipe"),
        ("paper", ["network.side=500"], "multiple of 64"),
        ("paper", ["epochs=null"], "set steps, epochs or minutes"),
        ("paper", ["network.architecture=unet"], "network.encoder=null"),
        ("paper", ["network.architecture=segformer"], r"variants=\[baseline\]"),
        ("gpu", ["data.crop=320"], "whole photographs"),
        ("paper", ["loss.agreement=1"], "augmentation.kind=camera"),
    ],
)
def test_bad_settings_are_named(recipe, switches, message):
    with pytest.raises(TrainingError, match=message):
        load_stages(recipe, switches)


@pytest.mark.parametrize("text", ["", "- a list", "plain words", "a: ["])
def test_a_file_that_is_no_recipe_is_refused(tmp_path, text):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(TrainingError, match=r"bad\.yaml"):
        load_stages(str(tmp_path / "bad.yaml"))
