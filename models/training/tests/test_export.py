import json
import shutil
from hashlib import sha256
from typing import get_args

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from PIL import Image
from safetensors.torch import save_file
from support import GOLDEN, SAMPLE, command

from tffm_training import export
from tffm_training.checkpoints import read_checkpoint, write_checkpoint
from tffm_training.cli import CHECKPOINTS, REPOSITORY
from tffm_training.data.field_of_view import read_field
from tffm_training.data.images import read_vessel_labels
from tffm_training.errors import TrainingError
from tffm_training.networks import build_network
from tffm_training.settings import Architecture, NetworkSettings, Variant
from tffm_training.tasks.base import dice
from tffm_training.tasks.vessels import decide
from tffm_training.tuning.graph import attributes


def assert_contract(path, side, planes=3):
    model = onnx.load(path)
    ends = {
        end.name: (end.type.tensor_type.elem_type, [d.dim_value for d in end.type.tensor_type.shape.dim])
        for end in (*model.graph.input, *model.graph.output)
    }
    float32 = onnx.TensorProto.FLOAT
    assert ends == {"rgb": (float32, [1, 3, side, side]), "logits": (float32, [1, planes, side, side])}
    assert [opset.version for opset in model.opset_import] == [17]
    assert all(a.s == b"NOTSET" for node in model.graph.node for a in node.attribute if a.name == "auto_pad")
    assert_fit_for_webgpu(model)


def assert_fit_for_webgpu(model):
    graph = onnx.shape_inference.infer_shapes(model).graph
    shapes = {v.name: [d.dim_value for d in v.type.tensor_type.shape.dim] for v in graph.value_info}
    shapes |= {tensor.name: tensor.dims for tensor in graph.initializer}
    dense = [n for n in graph.node if n.op_type == "Conv" and attributes(n)["group"] == 1]
    channels = {shapes[conv.input[1]][1] for conv in dense}
    assert channels and min(channels) > 0
    assert [count for count in channels if count > 3 and count % 3 == 0 and count % 4] == []


def logits_of(path, rgb):
    return onnxruntime.InferenceSession(path).run(None, {"rgb": rgb})[0][0]


def noise(side):
    return torch.rand(1, 3, side, side).numpy()


@pytest.mark.parametrize(
    ("architecture", "encoder"),
    [
        *((architecture, None) for architecture in get_args(Architecture)),
        ("attention-unet++", "resnet18"),
        ("attention-unet++", "convnext_atto"),
        ("deeplabv3+", "efficientnet_b0"),
    ],
)
def test_every_architecture_exports_to_the_contract(tmp_path, architecture, encoder):
    settings = NetworkSettings(
        side=64, architecture=architecture, encoder=encoder, normalisation="range", outputs=2
    )
    write_checkpoint(tmp_path / "a.safetensors", build_network("baseline", settings), settings)
    command("export", tmp_path, "--out", tmp_path)
    assert_contract(tmp_path / "a.onnx", 64)
    artery, vein, vessel = logits_of(tmp_path / "a.onnx", noise(64))
    assert np.array_equal(vessel, np.maximum(artery, vein))


def test_shipping_the_checkpoint_again_gives_the_same_graph_and_golden_masks(tmp_path):
    shutil.copytree(
        CHECKPOINTS.parent, tmp_path, ignore=shutil.ignore_patterns("training", "tffm.*"), dirs_exist_ok=True
    )
    command("ship", CHECKPOINTS / "tffm.safetensors", "--version", "9.9.9", "--models", tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["version"] == "9.9.9"
    assert manifest["networks"]["tffm"]["sha256"] == sha256((tmp_path / "tffm.onnx").read_bytes()).hexdigest()
    made, committed = (json.loads((x / "check.json").read_text()) for x in (tmp_path, CHECKPOINTS.parent))
    assert made["picture"] == committed["picture"]
    for name, answer in committed["answers"].items():
        np.testing.assert_allclose(made["answers"][name], answer, atol=0.01)
    made, committed = (
        torch.from_numpy(np.array(Image.open(x)) > 0) for x in (tmp_path / "golden/tffm.png", GOLDEN)
    )
    assert dice(made, committed) > 99.5
    assert_contract(tmp_path / "tffm.onnx", 1024)
    assert (tmp_path / "tffm.onnx").stat().st_size < 15e6
    field = read_field(SAMPLE)
    rgb = np.array(field.cropped_photograph(1024), np.float32).transpose(2, 0, 1)[None] / 255
    logits = logits_of(tmp_path / "tffm.onnx", rgb)
    np.testing.assert_allclose(logits, logits_of(REPOSITORY / "models/tffm.onnx", rgb), atol=0.01)
    found = decide(torch.from_numpy(logits))
    golden = field.crop(read_vessel_labels(GOLDEN, field.photograph.size), 1024, Image.Resampling.BILINEAR)
    artery, vessel, vein = torch.from_numpy(np.array(golden) > 127).unbind(-1)
    assert min(map(dice, found, (artery, vein, vessel))) > 95


@pytest.mark.parametrize("name", get_args(Variant))
def test_the_shipped_graphs_are_fit_for_webgpu(name):
    assert_fit_for_webgpu(onnx.load(REPOSITORY / "models" / f"{name}.onnx"))


def test_the_disc_network_exports_two_planes(tmp_path):
    command("export", CHECKPOINTS / "disc.safetensors", "--out", tmp_path)
    assert_contract(tmp_path / "disc.onnx", 256, planes=2)


def test_a_graph_that_disagrees_is_not_written(tmp_path, monkeypatch):
    def spoil(model):
        bias = next(weight for weight in model.graph.initializer if weight.name == "head.0.bias")
        bias.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(bias) + 0.5, bias.name))

    monkeypatch.setattr(export, "store_as_half", spoil)
    with pytest.raises(TrainingError, match="differs from PyTorch"):
        command("export", CHECKPOINTS / "disc.safetensors", "--out", tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_of_release_0_1_still_opens(tmp_path):
    network = build_network("tffm", NetworkSettings(side=64))
    stored = """{"side":64,"architecture":"attention-unet++","encoder":"shipped-b0","pretrained":false,
        "normalisation":"contrast","outputs":3}"""
    weights = {key: tensor.contiguous() for key, tensor in network.state_dict().items()}
    save_file(weights, tmp_path / "old.safetensors", {"network": stored})
    torch.testing.assert_close(read_checkpoint(tmp_path / "old.safetensors").network().state_dict(), weights)


def test_a_file_that_is_no_checkpoint_is_refused():
    with pytest.raises(TrainingError, match="Cannot read the checkpoint"):
        read_checkpoint(SAMPLE)


def test_the_command_remakes_the_tiny_graph(tmp_path):
    command("tiny-graph", tmp_path / "tiny.onnx")
    assert_contract(tmp_path / "tiny.onnx", 64)
    rgb = noise(64)
    committed = logits_of(REPOSITORY / "test/fixtures/tiny.onnx", rgb)
    np.testing.assert_allclose(logits_of(tmp_path / "tiny.onnx", rgb), committed, atol=1e-3)
