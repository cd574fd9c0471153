"""What a profile's `encoder_options` may say about training."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hybridcoref import limits
from hybridcoref.errors import ProfileError
from hybridcoref.profile import Profile


@dataclass(frozen=True)
class Shape:
    layers: int  # of the pretrained encoder that are run; those above are dropped
    frozen: int  # the lowest of them, which get no adapter
    rank: int

    def __post_init__(self) -> None:
        if not (0 <= self.frozen <= self.layers and 0 < self.rank <= limits.ADAPTER_RANK):
            raise ValueError("not the shape of an encoder")


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    epochs: int = Field(7, ge=0)
    warm_start: bool = False  # go on from the profile's trained weights, and keep their shape
    layers: int = Field(10, ge=1)
    adapted_layers: int = Field(6, ge=0)
    rank: int = Field(32, ge=1, le=limits.ADAPTER_RANK)
    rate: float = Field(0.001, gt=0)
    dropout: float = Field(0.2, ge=0, lt=1)
    seed: int = Field(0, ge=0, lt=2**31)

    @classmethod
    def of(cls, profile: Profile) -> Options:
        try:
            return cls.model_validate(profile.encoder_options)
        except ValidationError as error:
            fault = error.errors()[0]
            raise ProfileError(
                f"{profile.name}: encoder_options: {fault['loc'][0]}: {fault['msg']}. "
                f"The options are {', '.join(cls.model_fields)}"
            ) from None

    @property
    def shape(self) -> Shape:
        return Shape(self.layers, max(self.layers - self.adapted_layers, 0), self.rank)
