"""The `tffm-training` command."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import torch
from typer import Argument, Option, Typer

from .checkpoints import read_checkpoint
from .data.prepare import Collected, prepare_discs, prepare_haemorrhages, prepare_vessels, summarise
from .errors import TrainingError
from .export import export_checkpoint
from .recipe_files import load_stages
from .run import train_stages
from .ship import ship_weights
from .tiny_graph import write_tiny_graph

REPOSITORY = Path(__file__).parents[4]
CHECKPOINTS = REPOSITORY / "models" / "checkpoints"
SAMPLE = REPOSITORY / "samples" / "retina.jpg"

Data = Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder.")]
Out = Annotated[Path, Option(file_okay=False, help="The folder to write to.")]
Switches = Annotated[list[str] | None, Argument(help="Settings to change, such as loss.cl_dice=0.")]
RecipeName = Annotated[str, Option(help="A recipe, such as shipped, fine-tune or gpu, or a YAML file.")]
Photographs = Annotated[Path, Argument(exists=True, file_okay=False, help="A folder of photographs.")]
Source = Annotated[str, Option(help="A name for this set or camera. Scores are grouped by it.")]
WatchShare = Annotated[float, Option(min=0, max=1, help="The share of labelled photographs held out.")]
DeviceName = Literal["auto", "cpu", "cuda"]

app = Typer(
    help="Train and export the TFFM networks. For research use; not a medical device.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def choose_device(name: DeviceName) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise TrainingError("PyTorch finds no CUDA device. Leave out --device to train on the CPU.")
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    return torch.device("cuda")


@app.command()
def prepare(
    photographs: Photographs,
    out: Out,
    labels: Annotated[
        Path | None, Option(help="A folder of colour labels, named as the photographs.")
    ] = None,
    source: Source = "own",
    watch_share: WatchShare = 0.1,
    seed: int = 0,
) -> None:
    """Crop photographs and vessel labels into a data folder. Repeat to add other sets."""
    print(summarise(prepare_vessels(Collected(photographs, source, out, watch_share, seed), labels)))


@app.command()
def prepare_disc(
    photographs: Photographs,
    out: Out,
    outlines: Annotated[Path | None, Option(help="A folder of filled disc masks.")] = None,
    foveae: Annotated[Path | None, Option(help="A CSV file with the columns name, x and y.")] = None,
    source: Source = "own",
    watch_share: WatchShare = 0.1,
    seed: int = 0,
) -> None:
    """Crop photographs, disc masks and fovea centres into a data folder."""
    print(summarise(prepare_discs(Collected(photographs, source, out, watch_share, seed), outlines, foveae)))


@app.command()
def prepare_lesions(
    photographs: Photographs,
    out: Out,
    outlines: Annotated[Path, Option(help="A folder of filled haemorrhage masks.")],
    source: Source = "own",
    watch_share: WatchShare = 0.1,
    seed: int = 0,
) -> None:
    """Crop photographs and their haemorrhages into a data folder."""
    print(summarise(prepare_haemorrhages(Collected(photographs, source, out, watch_share, seed), outlines)))


@app.command()
def train(
    data: Data, out: Out, recipe: RecipeName, switches: Switches = None, device: DeviceName = "auto"
) -> None:
    """Train by a recipe. Repeat the command to resume."""
    train_stages(load_stages(recipe, switches or []), data, out, None, choose_device(device))


@app.command()
def fine_tune(
    data: Data,
    out: Out,
    switches: Switches = None,
    recipe: RecipeName = "fine-tune",
    start: Annotated[
        Path | None, Option("--from", help="A checkpoint to start from, if not the shipped one.")
    ] = None,
    device: DeviceName = "auto",
) -> None:
    """Train on from the shipped weights, or your own. Repeat the command to resume."""
    last = load_stages(recipe, switches or [])[-1]
    # Two variants both start from the baseline, so that TFFM is the only difference between them.
    shipped = last.variants[0] if len(last.variants) == 1 else "baseline"
    checkpoint = read_checkpoint(start or CHECKPOINTS / f"{shipped}.safetensors")
    network = checkpoint.settings.model_copy(update=last.network.model_dump(exclude_unset=True))
    train_stages([last.model_copy(update={"network": network})], data, out, checkpoint, choose_device(device))


@app.command()
def export(
    weights: Annotated[Path, Argument(exists=True, help="A checkpoint, or a folder of them.")],
    out: Out,
    photograph: Annotated[Path, Option(show_default="the sample", help="What to check parity on.")] = SAMPLE,
) -> None:
    """Write ONNX graphs for the viewer and `tffm segment --model`, checked against PyTorch."""
    paths = sorted(weights.glob("*.safetensors")) if weights.is_dir() else [weights]
    if not paths:
        raise TrainingError(f"{weights} holds no .safetensors files.")
    for path in paths:
        graph = out / f"{path.stem}.onnx"
        parity = export_checkpoint(read_checkpoint(path), photograph, graph)
        print(f"{graph}: within {parity.largest_gap:.4f} of PyTorch, mask Dice {parity.mask_dice:.2f}")


@app.command()
def tiny_graph(path: Annotated[Path, Argument(dir_okay=False)]) -> None:
    """Write the small random-weight TFFM graph that the tests use for speed."""
    write_tiny_graph(path)


@app.command()
def ship(
    weights: Annotated[list[Path], Argument(exists=True, dir_okay=False, help="The new checkpoints.")],
    version: Annotated[str, Option(help="What SEG and SR will record.")],
    models: Annotated[
        Path, Option(exists=True, show_default="this clone's", help="The folder to update.")
    ] = CHECKPOINTS.parent,
) -> None:
    """Replace the shipped checkpoints, graphs, golden masks and answers, and write the manifest."""
    ship_weights(weights, version, models, SAMPLE)


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        app()
    except (TrainingError, OSError) as error:
        sys.exit(f"tffm-training: {error}")
