"""The training loop. Every variant takes the same batches for the same steps, and a killed run resumes."""

import copy
import json
import logging
import math
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from .checkpoints import Checkpoint, read_checkpoint, write_checkpoint
from .errors import TrainingError
from .files import replacing
from .learner import Learner
from .settings import Recipe
from .tasks import load_task

log = logging.getLogger(__name__)
SECONDS_BETWEEN_SAVES = 60


@dataclass
class Status:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0
    reports: int = 0
    relabellings: int = 0
    finished: bool = False
    best_loss: dict[str, float] = field(default_factory=dict)
    reports_since_best: int = 0
    losses: dict[str, list[float]] = field(default_factory=dict)
    scores: list[dict[str, Any]] = field(default_factory=list)


class Run:
    def __init__(
        self,
        recipe: Recipe,
        data: Path,
        out: Path,
        start: Checkpoint | None,
        teacher: Checkpoint | None,
        device: torch.device,
    ) -> None:
        self.recipe, self.out, self.teacher, self.status = recipe, out, teacher, Status()
        self.task = load_task(recipe, data, device)
        if recipe.patience and not self.task.parts["watch"]:
            raise TrainingError(f"patience needs photographs to validate on, and {data} has none.")
        self.learners = [Learner(variant, self.task, start) for variant in recipe.variants]
        self.teachers: list[dict[str, Any]] = []
        self.plan = {
            "recipe": recipe.model_dump(mode="json"),
            "start": start.digest() if start else None,
            "teacher": teacher.digest() if teacher else None,
            "photographs": {
                part: [example.name for example in found] for part, found in self.task.parts.items()
            },
        }

    @property
    def progress(self) -> float:
        """From 0 to 1, by whichever limit is nearest."""
        recipe, status = self.recipe, self.status
        limits = (
            (status.step, recipe.steps),
            (status.step / self.task.steps_per_epoch, recipe.epochs),
            (status.seconds / 60, recipe.minutes),
        )
        return min(1, max(spent / limit for spent, limit in limits if limit))

    @property
    def reports_due(self) -> int:
        if self.recipe.epochs:
            return self.status.step // self.task.steps_per_epoch
        return math.floor(self.progress * self.recipe.reports)

    def train(self) -> None:
        if (self.out / "state.pt").exists():
            self.resume()
        else:
            self.begin()
        if not self.status.finished:
            self.relabel()
        status, saved_at = self.status, time.monotonic()
        while not status.finished:
            began = time.monotonic()
            self.step()
            status.seconds += time.monotonic() - began
            if self.reports_due > status.reports or self.progress == 1:
                began = time.monotonic()
                self.report()
                status.seconds += time.monotonic() - began
            elif time.monotonic() - saved_at < SECONDS_BETWEEN_SAVES:
                continue
            self.save()
            saved_at = time.monotonic()
        log.info("Finished after %d steps. The weights are in %s", status.step, self.out)

    def begin(self) -> None:
        if any(self.weights_path(learner).exists() for learner in self.learners):
            raise TrainingError(f"{self.out} already holds weights. Choose another folder.")
        log.info(
            "Photographs: %s", ", ".join(f"{len(found)} {part}" for part, found in self.task.parts.items())
        )
        for learner in self.learners:
            self.score(learner, "watch")
        self.save()

    def step(self) -> None:
        status, progress = self.status, self.progress
        if (due := sum(progress >= share for share in self.recipe.data.relabel_at)) > status.relabellings:
            status.relabellings = due
            self.teachers = [copy.deepcopy(learner.average.state_dict()) for learner in self.learners]
            self.relabel()
        batch = self.task.batch(status.step)
        for learner in self.learners:
            loss = learner.step(batch, status.step, progress)
            status.losses.setdefault(learner.variant, []).append(loss)
        status.step += 1

    def relabel(self) -> None:
        """By the teacher stage's network, and by this run's own as they stood at the last relabelling."""
        teachers = [self.teacher.network().to(self.task.device)] if self.teacher else []
        for learner, weights in zip(self.learners, self.teachers, strict=False):
            teachers.append(copy.deepcopy(learner.average))
            teachers[-1].load_state_dict(weights)
        if teachers:
            self.task.relabel(teachers)

    def score(self, learner: Learner, part: str) -> float:
        """Records the averaged network's figures, and returns its loss."""
        scores = self.task.score(learner.average, part)
        for source, figures in scores.items():
            where = {"step": self.status.step, "variant": learner.variant, "part": part, "source": source}
            self.status.scores.append(where | figures)
            shown = ", ".join(
                f"{name} {value:.{3 if name == 'loss' else 1}f}" for name, value in figures.items()
            )
            log.info("step %d %s %s/%s: %s", *where.values(), shown)
        return scores.get("all", {}).get("loss", math.inf)

    def report(self) -> None:
        """With patience, each variant keeps its best weights, and all go on while any of them improves."""
        status, patience = self.status, self.recipe.patience
        status.reports = self.reports_due
        status.reports_since_best += 1
        for learner in self.learners:
            loss = self.score(learner, "watch")
            improved = loss < status.best_loss.get(learner.variant, math.inf)
            if improved:
                status.best_loss[learner.variant], status.reports_since_best = loss, 0
            if improved or not patience:
                write_checkpoint(self.weights_path(learner), learner.average, self.recipe.network)
        status.finished = self.progress == 1 or status.reports_since_best == patience
        if status.finished and self.task.parts.get("test"):
            for learner in self.learners:
                read_checkpoint(self.weights_path(learner)).load_into(learner.average)
                self.score(learner, "test")

    def weights_path(self, learner: Learner) -> Path:
        return self.out / f"{learner.variant}.safetensors"

    def save(self) -> None:
        status = asdict(self.status)
        learners = [learner.state_dict() for learner in self.learners]
        with replacing(self.out / "run.json") as partial:
            partial.write_text(json.dumps(self.plan | status, indent=1))
        with replacing(self.out / "state.pt") as partial:
            torch.save(
                {"plan": self.plan, "standing": status, "learners": learners, "teachers": self.teachers},
                partial,
            )
        recent = (
            f", {name} loss {sum(x[-20:]) / len(x[-20:]):.3f}" for name, x in self.status.losses.items()
        )
        log.info("step %d saved, %.0f%% done%s", self.status.step, 100 * self.progress, "".join(recent))

    def resume(self) -> None:
        state = torch.load(self.out / "state.pt", self.task.device, weights_only=True)
        if changed := [key for key, value in self.plan.items() if state["plan"].get(key) != value]:
            raise TrainingError(
                f"{self.out} holds a run that differs in its {' and '.join(changed)}. "
                "Repeat its command to resume it, or choose another folder."
            )
        self.status, self.teachers = Status(**state["standing"]), state["teachers"]
        for learner, saved in zip(self.learners, state["learners"], strict=True):
            learner.load_state_dict(saved)
        log.info("Resumed at step %d", self.status.step)


def train_stages(
    stages: list[Recipe], data: Path, out: Path, start: Checkpoint | None, device: torch.device
) -> None:
    """Each earlier stage has a folder. Later ones learn from the teacher, and start from pretraining."""
    *earlier, last = stages
    teacher = None
    for recipe in earlier:
        Run(recipe, data, out / recipe.stage, start, teacher, device).train()
        made = read_checkpoint(out / recipe.stage / f"{recipe.variants[0]}.safetensors")
        start, teacher = (start, made) if recipe.stage == "teacher" else (made, teacher)
    Run(last, data, out, start, teacher, device).train()
