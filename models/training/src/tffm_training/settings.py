"""Every setting that a recipe can hold. The defaults switch things off; recipes switch them on."""

from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    field_validator,
    model_validator,
)
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Count

Share = Annotated[float, Field(ge=0, le=1)]
Side = Annotated[int, Field(ge=64, multiple_of=64)]
Variant = Literal["tffm", "baseline", "disc"]
Folder = Literal["av", "vessel", "unlabelled", "lesions"]
Framing = Literal["field", "whole"]
Architecture = Literal[
    "attention-unet++",
    "unet",
    "attention-unet",
    "unet++",
    "segresnet",
    "swin-unetr",
    "deeplabv3+",
    "segformer",
]
TORCHVISION_ENCODER = "torchvision-b0"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class NetworkSettings(Settings):
    """The defaults describe the full-size network, which a checkpoint without metadata holds."""

    side: Side = 1024
    architecture: Architecture = "attention-unet++"
    encoder: str | None = TORCHVISION_ENCODER
    pretrained: bool = False
    normalisation: Literal["contrast", "range"] = "contrast"
    outputs: Literal[2, 3] = 3
    detail_stage: bool = False
    tffm_after: Literal["level", "node"] = "level"

    @field_validator("encoder")
    @classmethod
    def present_name(cls, encoder: str | None) -> str | None:
        """Checkpoints stored by release 0.1 name torchvision's encoder after the weights of the time."""
        return TORCHVISION_ENCODER if encoder == "shipped-b0" else encoder

    @model_validator(mode="after")
    def encoder_fits(self) -> Self:
        if self.detail_stage and self.architecture != "attention-unet++":
            raise ValueError("the detail stage fits attention-unet++ alone: set network.detail_stage=false")
        if self.encoder and self.architecture not in ("attention-unet++", "deeplabv3+", "segformer"):
            raise ValueError(f"{self.architecture} has its own encoder: set network.encoder=null")
        if self.encoder == TORCHVISION_ENCODER and self.architecture != "attention-unet++":
            raise ValueError(
                f"{TORCHVISION_ENCODER} fits attention-unet++ alone: name a timm encoder, or null"
            )
        if self.pretrained and self.encoder in (None, TORCHVISION_ENCODER):
            raise ValueError("only timm encoders are pretrained: name one, or set network.pretrained=false")
        return self


class DataSettings(Settings):
    layout: Literal["prepared", "fundus-avseg"] = "prepared"
    framing: Framing = "field"
    batch: Count = 1
    mix: list[dict[Folder, Positive]] = Field(default_factory=list)
    crop: Side | None = None
    unknown_margin: NonNegativeInt = 0
    redraw_walls: bool = False
    relabel_at: list[Share] = Field(default_factory=list)
    source_odds: dict[str, Positive] = Field(default_factory=dict)


class AugmentationSettings(Settings):
    kind: Literal["none", "paper", "camera"] = "none"
    zoom: tuple[Positive, Positive] = (0.75, 1.5)
    full_turn_share: Share = 0.3
    tinted_surround_share: Share = 0
    trimmed_rim_share: Share = 0
    defocus_share: Share = 0.2
    haemorrhage_share: Share = 0


class LossSettings(Settings):
    region: Literal["tversky", "bce", "bce-dice", "log-cosh-dice", "boundary-dou"] = "tversky"
    false_negative_weight: Share = 0.65
    cl_dice: NonNegativeFloat = 0
    skeleton_rounds: Count = 8
    skeleton_shrink: Count = 1
    cross_entropy: NonNegativeFloat = 0
    artery_against_vein: NonNegativeFloat = 0
    fragments: NonNegativeFloat = 0
    junctions: NonNegativeFloat = 0
    haemorrhages: NonNegativeFloat = 0
    agreement: NonNegativeFloat = 0


class OptimiserSettings(Settings):
    rate: Positive = 1e-3
    tffm_rate: Positive | None = None
    backbone_rate: Positive | None = None
    muon: bool = False
    cpu_bfloat16: bool = False
    betas: tuple[Share, Share] = (0.9, 0.999)
    weight_decay: NonNegativeFloat = 0.01
    decay_biases: bool = True
    clip_norm: Positive | None = None
    warmup_steps: NonNegativeInt = 0
    hold_share: Share = 1
    final_rate_share: Share = 0
    averaging_rate: Annotated[float, Field(gt=0, le=1)] = 1
    freeze_statistics: bool = False
    tffm_statistics_share: Share = 0
    tffm_start: Literal["random", "shut", "open"] = "random"


class Recipe(Settings):
    stage: Literal["teacher", "pretraining", "last"] = "last"
    variants: Annotated[list[Variant], Field(min_length=1)]
    seed: NonNegativeInt = 0
    steps: Count | None = None
    epochs: Count | None = None
    minutes: Positive | None = None
    patience: Count | None = None
    reports: Count = 10
    compile: bool = False
    network: NetworkSettings = NetworkSettings()
    data: DataSettings = DataSettings()
    augmentation: AugmentationSettings = AugmentationSettings()
    loss: LossSettings = LossSettings()
    optimiser: OptimiserSettings = OptimiserSettings()

    @model_validator(mode="after")
    def parts_agree(self) -> Self:
        tffm, data = "tffm" in self.variants, self.data
        conflicts = {
            "set steps, epochs or minutes": not (self.steps or self.epochs or self.minutes),
            "variants has a name twice": len(set(self.variants)) < len(self.variants),
            "the disc network trains alone": "disc" in self.variants and len(self.variants) > 1,
            "the disc network has no self-training": "disc" in self.variants and bool(data.relabel_at),
            "the disc network needs network.normalisation=contrast": (
                "disc" in self.variants and self.network.normalisation != "contrast"
            ),
            "TFFM fits attention-unet++ alone: set variants=[baseline]": (
                tffm and self.network.architecture != "attention-unet++"
            ),
            "TFFM needs whole photographs: set data.crop=null": tffm and data.crop is not None,
            "loss.agreement needs augmentation.kind=camera and data.crop=null": (
                self.loss.agreement > 0 and (self.augmentation.kind != "camera" or data.crop is not None)
            ),
            "data.crop is larger than network.side": (data.crop or 0) > self.network.side,
            "data.crop needs a data.mix to draw from": data.crop is not None and not data.mix,
            "data.relabel_at needs a data.mix to draw from": bool(data.relabel_at) and not data.mix,
        }
        if found := [message for message, applies in conflicts.items() if applies]:
            raise ValueError("; ".join(found))
        return self
