"""One network in training, with its optimiser and the running average of its weights."""

import copy
import math
from typing import Any

import torch
from torch import nn

from .checkpoints import Checkpoint
from .errors import TrainingError
from .muon import Muon, suits_muon
from .networks import Network, build_network
from .networks.tffm import Tffm
from .precision import keep_depthwise_in_float32
from .settings import OptimiserSettings, Recipe, Variant
from .tasks.base import Batch, Task, seed_chance

BACKBONE = "encoder.backbone."


def rate_share(settings: OptimiserSettings, step: int, progress: float) -> float:
    """A linear warm-up, a hold, then a cosine fall."""
    warmth = min(1, (step + 1) / max(1, settings.warmup_steps))
    fallen = (
        (progress - settings.hold_share) / (1 - settings.hold_share) if progress > settings.hold_share else 0
    )
    floor = settings.final_rate_share
    return warmth * (floor + (1 - floor) * math.cos(math.pi / 2 * fallen) ** 2)


def starting_network(variant: Variant, recipe: Recipe, start: Checkpoint | None) -> Network:
    torch.manual_seed(recipe.seed)
    network = build_network(
        variant, recipe.network.model_copy(update={"pretrained": False}) if start else recipe.network
    )
    for block in network.modules():
        if isinstance(block, Tffm) and recipe.optimiser.tffm_start == "shut":
            block.start_shut()
        if isinstance(block, Tffm) and recipe.optimiser.tffm_start == "open":
            block.start_open()
    if start:
        start.load_into(network)
    return network


def parameter_groups(weights: dict[str, nn.Parameter], settings: OptimiserSettings) -> list[dict[str, Any]]:
    own_rates = {"tffm.": settings.tffm_rate, BACKBONE: settings.backbone_rate}
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, weight in weights.items():
        peak = next(
            (rate for part, rate in own_rates.items() if rate and name.startswith(part)), settings.rate
        )
        decay = settings.weight_decay if weight.ndim > 1 or settings.decay_biases else 0.0
        groups.setdefault((peak, decay), []).append(weight)
    return [{"params": group, "peak": peak, "weight_decay": decay} for (peak, decay), group in groups.items()]


def build_optimisers(network: Network, settings: OptimiserSettings) -> dict[str, torch.optim.Optimizer]:
    """Muon leaves a pretrained backbone to AdamW: its wide matrices would cost more than the step."""
    weights = dict(network.named_parameters())
    mixing = {
        name: weights.pop(name)
        for name, weight in network.named_parameters()
        if settings.muon and suits_muon(weight) and not name.startswith(BACKBONE)
    }
    adamw = torch.optim.AdamW(parameter_groups(weights, settings), betas=settings.betas, fused=True)
    return {"optimiser": adamw} | ({"muon": Muon(parameter_groups(mixing, settings))} if mixing else {})


class Learner:
    def __init__(self, variant: Variant, task: Task, start: Checkpoint | None) -> None:
        recipe, device = task.recipe, task.device
        self.variant, self.recipe, self.device = variant, recipe, device
        self.network = starting_network(variant, recipe, start)
        self.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(self.network).eval().requires_grad_(False)
        self.optimisers = build_optimisers(self.network, recipe.optimiser)
        self.bfloat16 = device.type == "cuda" or recipe.optimiser.cpu_bfloat16
        if self.bfloat16 and device.type == "cpu":
            keep_depthwise_in_float32(self.network)
        self.decode, self.loss = self.network.decode, task.loss
        if recipe.compile:
            self.decode, self.loss = torch.compile(self.decode), torch.compile(self.loss)
        self.slow, self.live = (
            [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]
            for network in (self.average, self.network)
        )

    def set_mode(self, progress: float) -> None:
        settings = self.recipe.optimiser
        self.network.train(not settings.freeze_statistics)
        for block in self.network.modules():
            if isinstance(block, Tffm) and progress < settings.tffm_statistics_share:
                block.train()

    def step(self, batch: Batch, step: int, progress: float) -> float:
        settings = self.recipe.optimiser
        seed_chance(self.recipe.seed, "dropout", step)  # the same blocks drop out in every variant
        self.set_mode(progress)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            logits = self.decode(batch.normalised.contiguous(memory_format=torch.channels_last))
        loss = self.loss(logits.float().contiguous(), batch)
        self.network.zero_grad()
        torch.autograd.backward(loss)
        if settings.clip_norm:
            nn.utils.clip_grad_norm_(self.network.parameters(), settings.clip_norm)
        for optimiser in self.optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate_share(settings, step, progress)
            optimiser.step()
        averaging_rate = max(settings.averaging_rate, 5 / (step + 6))  # forgets the start quickly
        torch._foreach_lerp_(self.slow, self.live, averaging_rate)
        if not loss.isfinite():  # asked last, because a GPU has to catch up to answer
            raise TrainingError(
                f"The {self.variant} loss is not finite at step {step}. Lower optimiser.rate."
            )
        return loss.item()

    @property
    def parts(self) -> dict[str, nn.Module | torch.optim.Optimizer]:
        return {"network": self.network, "average": self.average, **self.optimisers}

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self.parts.items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, saved in state.items():
            self.parts[name].load_state_dict(saved)
