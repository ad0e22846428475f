import csv
import subprocess
import sys
from statistics import fmean

import pytest
import torch
from PIL import Image, ImageDraw
from safetensors.torch import load_file
from support import SAMPLE, command, record

from tffm_training.checkpoints import read_checkpoint, write_checkpoint
from tffm_training.cli import CHECKPOINTS, REPOSITORY
from tffm_training.errors import TrainingError
from tffm_training.learner import Learner, rate_share, starting_network
from tffm_training.muon import orthogonalise
from tffm_training.networks import build_network
from tffm_training.recipe_files import load_stages
from tffm_training.run import Run
from tffm_training.settings import NetworkSettings, OptimiserSettings
from tffm_training.tasks.vessels import VesselTask

SMALL = ["network.side=64", "reports=1"]
PAPER = ["--recipe", "paper", *SMALL, "network.pretrained=false", "data.batch=2"]
TAUGHT = ["network.pretrained=false", "network.encoder=null", "teacher.network.encoder=null", "compile=false"]
CPU = torch.device("cpu")


def assert_same_weights(first, second):
    torch.testing.assert_close(load_file(first), load_file(second), rtol=0, atol=0)


def test_the_loss_falls_and_the_export_runs_through_tffm_segment(raw, tmp_path):
    run, masks = tmp_path / "run", tmp_path / "masks"
    command(
        "train",
        raw,
        "--out",
        run,
        *PAPER,
        "network.side=128",
        "epochs=null",
        "steps=24",
        "optimiser.rate=0.01",
    )
    losses = record(run)["losses"]["tffm"]
    assert fmean(losses[-4:]) < fmean(losses[:4]) - 0.05

    command("export", run, "--out", tmp_path)
    segment = ["node", REPOSITORY / "bin/tffm.js", "segment", SAMPLE, "--out", masks]
    subprocess.run([*segment, "--model", tmp_path / "tffm.onnx"], check=True, timeout=120)
    mask = Image.open(masks / "retina.png").convert("RGB")
    assert mask.size == Image.open(SAMPLE).size
    assert mask.getbbox() is not None
    assert len(list(csv.DictReader((masks / "results.csv").read_text().splitlines()))) == 1


@pytest.mark.parametrize(
    ("recipe", "switches"),
    [
        ("gpu", ["data.relabel_at=[0.2]"]),
        ("shipped", ["network.pretrained=false", "pretraining.steps=4", "pretraining.data.crop=64"]),
        ("teacher", [*TAUGHT, "variants=[baseline]", "teacher.steps=4"]),
    ],
)
def test_a_killed_run_resumes_to_the_same_weights(data, tmp_path, monkeypatch, recipe, switches):
    words = ["train", data, "--recipe", recipe, *SMALL, "steps=4", "reports=2", *switches]
    if recipe == "gpu":
        words.append("variants=[baseline]")
    command(*words, "--out", tmp_path / "straight")

    step, taken, killed = Run.step, [], set()

    def step_or_die(run):
        if run.status.step == 3 and run.out not in killed:
            killed.add(run.out)
            raise InterruptedError
        taken.append(run.status.step)
        step(run)

    monkeypatch.setattr(Run, "step", step_or_die)
    stages = len(load_stages(recipe))
    for _ in range(stages):
        with pytest.raises(InterruptedError):
            command(*words, "--out", tmp_path / "killed")
    command(*words, "--out", tmp_path / "killed")
    assert taken == [0, 1, 2, 2, 3] * stages
    for weights in (tmp_path / "straight").glob("*.safetensors"):
        assert_same_weights(weights, tmp_path / "killed" / weights.name)
    assert record(tmp_path / "straight")["losses"] == record(tmp_path / "killed")["losses"]


def test_both_variants_start_from_one_trunk():
    (recipe,) = load_stages("gpu", SMALL)
    tffm, baseline = (starting_network(variant, recipe, None).state_dict() for variant in recipe.variants)
    assert {key.split(".")[0] for key in tffm.keys() - baseline.keys()} == {"tffm"}
    assert all(torch.equal(tffm[key], baseline[key]) for key in baseline)


def test_fine_tuning_starts_level_and_the_baseline_is_unaffected_by_its_rival(data, tmp_path):
    command("fine-tune", data, "--out", tmp_path / "both", *SMALL, "steps=2")
    command("fine-tune", data, "--out", tmp_path / "alone", *SMALL, "steps=2", "variants=[baseline]")
    losses = record(tmp_path / "both")["losses"]
    assert losses["tffm"][0] == pytest.approx(losses["baseline"][0], abs=1e-3)
    assert_same_weights(tmp_path / "both/baseline.safetensors", tmp_path / "alone/baseline.safetensors")
    tuned, shipped = (
        load_file(x / "baseline.safetensors")["head.0.bias"] for x in (tmp_path / "both", CHECKPOINTS)
    )
    assert 0 < (tuned - shipped).abs().max() < 1e-3

    with pytest.raises(TrainingError, match="differs in its recipe"):
        command("fine-tune", data, "--out", tmp_path / "both", *SMALL, "steps=3")
    (tmp_path / "both/state.pt").unlink()
    with pytest.raises(TrainingError, match="already holds weights"):
        command("fine-tune", data, "--out", tmp_path / "both", *SMALL, "steps=2")


def test_bfloat16_on_a_cpu_stays_near_float32_and_trains_the_depthwise_kernels(data, tmp_path):
    for half in (False, True):
        switches = [*SMALL, "steps=2", "optimiser.rate=0.01", f"optimiser.cpu_bfloat16={half}"]
        command("fine-tune", data, "--out", tmp_path / str(half), *switches)
    exact, rounded = (record(tmp_path / str(half))["losses"]["tffm"][0] for half in (False, True))
    assert 0 < abs(rounded - exact) < 0.05 * exact
    tuned, shipped = (
        load_file(x / "baseline.safetensors")["encoder.backbone.blocks.0.0.conv_dw.weight"]
        for x in (tmp_path / "True", CHECKPOINTS)
    )
    assert not torch.equal(tuned, shipped)


def test_fine_tuning_takes_its_network_from_the_checkpoint(data, tmp_path):
    full_size = NetworkSettings(side=64)
    write_checkpoint(tmp_path / "own.safetensors", build_network("baseline", full_size), full_size)
    words = ["--out", tmp_path / "run", "--from", tmp_path / "own.safetensors", "variants=[baseline]"]
    command("fine-tune", data, *words, "steps=1")
    assert read_checkpoint(tmp_path / "run/baseline.safetensors").settings == full_size


@pytest.mark.parametrize("shape", [(16, 144), (40, 8)])
def test_muon_keeps_a_gradients_directions_and_evens_their_sizes(shape):
    left, sizes, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    gradient = left * torch.logspace(0, -1.5, len(sizes)) @ right
    evened = left.T @ orthogonalise(gradient) @ right.T
    torch.testing.assert_close(evened, evened.diag().diag(), atol=1e-3, rtol=0)
    assert evened.diag().min() > 0.6 and evened.diag().max() < 1.25


def test_patience_stops_the_run_and_keeps_the_best_weights(raw, tmp_path, monkeypatch):
    watched = iter([9, 3, 1, 2, 2])

    def scripted(task, network, example):
        return {"loss": next(watched, 0), "epoch": float(network.head[0].bias[0])}

    def mark_epoch(learner, batch, step, progress):
        learner.average.head[0].bias.fill_(step // 4 + 1)
        return 0.0

    monkeypatch.setattr(VesselTask, "measure", scripted)
    monkeypatch.setattr(Learner, "step", mark_epoch)
    command("train", raw, "--out", tmp_path, *PAPER, "patience=2")
    last = record(tmp_path)["scores"][-1]
    assert (last["part"], last["step"], last["epoch"]) == ("test", 4 * 4, 2)


def test_an_epoch_shows_each_training_photograph_once(raw):
    task = VesselTask(load_stages("paper", ["network.side=64", "data.batch=2"])[0], raw, CPU)
    first, second = (
        [x.name for step in steps for x in task.next_in_epoch(step)] for steps in (range(4), range(4, 8))
    )
    assert first != second
    assert sorted(first) == sorted(second) == sorted(example.name for example in task.parts["av"])


def test_a_time_limit_ends_the_run(data, tmp_path):
    command("fine-tune", data, "--out", tmp_path, *SMALL, "minutes=0.005", "variants=[baseline]")
    assert 0 < record(tmp_path)["step"] < 100
    assert (tmp_path / "baseline.safetensors").exists()


def test_self_training_adds_classes_and_keeps_drawn_vessels(data):
    task = VesselTask(load_stages("gpu", ["network.side=512"])[0], data, CPU)
    (drawn,), (unlabelled,) = task.parts["vessel"], task.parts["unlabelled"]
    vessels = drawn.planes[5].clone()
    assert not drawn.planes[3:5].any() and not unlabelled.planes[3:].any()
    task.relabel([read_checkpoint(CHECKPOINTS / "baseline.safetensors").network()])
    assert torch.equal(drawn.planes[5], vessels)
    assert all(plane.any() for plane in (*drawn.planes[3:5], *unlabelled.planes[3:6]))
    (bled,) = task.parts["lesions"]
    assert bled.planes[5].any() and not bled.planes[3:6, bled.planes[6] == 255].any()


def test_a_teacher_labels_for_the_last_stage_which_starts_afresh(data, tmp_path, monkeypatch):
    taught_by = []
    monkeypatch.setattr(VesselTask, "relabel", lambda task, teachers: taught_by.append(teachers))
    switches = [*SMALL, *TAUGHT, "steps=1", "teacher.steps=2", "teacher.data.relabel_at=[]"]
    command("train", data, "--recipe", "teacher", "--out", tmp_path, *switches)
    ((teacher,),) = taught_by
    stored = read_checkpoint(tmp_path / "teacher/baseline.safetensors")
    torch.testing.assert_close(teacher.state_dict(), stored.network().state_dict())
    assert (record(tmp_path)["teacher"], record(tmp_path)["start"]) == (stored.digest(), None)


def test_held_out_haemorrhages_are_scored_and_never_pasted(data):
    task = VesselTask(load_stages("gpu", ["network.side=256"])[0], data, CPU)
    assert [example.source for example in task.parts["lesions"]] == ["bled"]
    for logit, share in ((1.0, 100), (-1.0, 0)):
        scores = task.score(lambda rgb, logit=logit: torch.full_like(rgb, logit), "watch")
        assert scores["bledtest"] == {"haemorrhage_as_vessel": share}


def test_the_trial_can_put_a_block_after_every_node():
    blocks = {}
    for after in ("level", "node"):
        network = build_network("tffm", NetworkSettings(side=64, encoder=None, tffm_after=after))
        network(torch.rand(2, 3, 64, 64)).sum().backward()
        blocks[after] = sum(bool(block.gate.weight.grad.any()) for block in network.tffm)
    assert blocks == {"level": 5, "node": 11}


def test_the_rate_warms_holds_and_falls():
    settings = OptimiserSettings(warmup_steps=10, hold_share=0.4, final_rate_share=0.1)
    shares = [rate_share(settings, step, step / 100) for step in (4, 40, 70, 100)]
    assert shares == pytest.approx([0.5, 1, 0.55, 0.1])


def test_the_disc_network_fine_tunes_on_prepared_outlines(tmp_path):
    photograph = Image.open(SAMPLE)
    outline = Image.new("L", photograph.size)
    ImageDraw.Draw(outline).circle((211, 649), 99, 255)
    for folder, image in (("in", photograph), ("outlines", outline)):
        (tmp_path / folder).mkdir()
        for name in "ab":
            image.save(tmp_path / folder / f"{name}.bmp")
    (tmp_path / "foveae.csv").write_text("name,x,y\na,707,711\nb,707,711\n")
    labels = ["--outlines", tmp_path / "outlines", "--foveae", tmp_path / "foveae.csv"]
    command("prepare-disc", tmp_path / "in", *labels, "--out", tmp_path)
    command("fine-tune", tmp_path, "--recipe", "disc", "--out", tmp_path / "run", "steps=2", "data.batch=2")
    before, *_, after = record(tmp_path / "run")["scores"]
    assert before["disc_dice"] > 85 and before["fovea_miss"] < 3
    assert after["step"] == 2 and after["loss"] != before["loss"]


def test_a_checkpoint_of_another_network_is_refused(data, tmp_path):
    with pytest.raises(TrainingError, match="another network"):
        command("fine-tune", data, "--out", tmp_path, *SMALL, "--from", CHECKPOINTS / "disc.safetensors")


def test_an_error_is_one_line_and_a_failing_status(tmp_path):
    words = ["-c", "from tffm_training.cli import main; main()", "fine-tune", tmp_path, "--out", tmp_path]
    result = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert result.returncode == 1
    assert "holds no photographs" in result.stderr and "Traceback" not in result.stderr
