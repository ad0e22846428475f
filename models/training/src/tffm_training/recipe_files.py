"""Reads a recipe, built in or the user's own, and applies `key=value` switches to it."""

from collections.abc import Sequence
from pathlib import Path

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError
from yaml import YAMLError

from .errors import TrainingError
from .settings import Recipe

BUILT_IN = Path(__file__).parent / "recipes"


def find_recipe(name: str) -> Path:
    for path in (BUILT_IN / f"{name}.yaml", Path(name)):
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in BUILT_IN.glob("*.yaml")))
    raise TrainingError(f"No recipe {name!r}. Give a YAML file, or one of: {names}.")


def load_stages(name: str, switches: Sequence[str] = ()) -> list[Recipe]:
    """The recipe's stages in order. The sections `teacher` and `pretraining` list how theirs differ."""
    if malformed := [switch for switch in switches if "=" not in switch]:
        raise TrainingError(f"A switch looks like loss.cl_dice=0, not {malformed[0]!r}.")
    try:
        last = OmegaConf.merge(OmegaConf.load(find_recipe(name)), OmegaConf.from_dotlist(list(switches)))
        assert isinstance(last, DictConfig)
        earlier = {stage: last.pop(stage, None) for stage in ("teacher", "pretraining")}
        stages = [OmegaConf.merge(last, own, {"stage": stage}) for stage, own in earlier.items() if own]
        stages.append(last)
        return [Recipe.model_validate(OmegaConf.to_container(stage, resolve=True)) for stage in stages]
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'recipe'}: {fault['msg']}" for fault in error.errors()
        )
        raise TrainingError(f"Bad settings for {name}:\n  " + "\n  ".join(faults)) from error
    except (OmegaConfBaseException, YAMLError, TypeError, ValueError, OSError) as error:
        raise TrainingError(f"Cannot read the recipe {name}: {error}") from error
