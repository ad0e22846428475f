import json

from typer.testing import CliRunner

from tffm_training.cli import REPOSITORY, SAMPLE, app

__all__ = ["GOLDEN", "SAMPLE", "command", "record"]

GOLDEN = REPOSITORY / "models" / "golden" / "tffm.png"


def command(*words):
    result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def record(out):
    return json.loads((out / "run.json").read_text())
