"""What the experiments API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, WithJsonSchema

from ...core.experiments.catalog import EXPERIMENTS, MAX_SEEDS, MAX_VALUES
from ..runs import requests
from .figures import Illustrated

Status = Literal["running", "finished", "cancelled", "failed"]
Number = Annotated[Any, WithJsonSchema({"type": "number"})]  # the plan checks it, and says what is allowed


@requests.with_fields(*requests.ALL_SPECS, "paused")
class ExperimentSettings(requests.Body):
    """As for a run. `speed` and `paused` have no effect."""


class ExperimentRequest(BaseModel):
    """Give `run` or `settings`; with neither, the default settings are used."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"name": "keep", "seeds": 3, "values": [0.5, 0.8, 1]}]},
    )

    name: str = Field(json_schema_extra={"enum": list(EXPERIMENTS)})
    run: str | None = Field(default=None, description="Take the settings of this run: an id, or `current`.")
    settings: ExperimentSettings | None = None
    seeds: StrictInt | str | None = Field(
        default=None, description=f"How many, from 1 to {MAX_SEEDS}, counting up from the settings' seed."
    )
    values: list[Number] | str | None = Field(
        default=None,
        description=f"Up to {MAX_VALUES} keeps, data sizes, widths or bag sizes; for `regularizers`, the L2 "
        "strength and the max-norm limit. Text such as `5, 1,024` is read as typed.",
    )


class Kind(BaseModel):
    """An experiment that can be started."""

    name: str
    title: str
    question: str
    values_label: str | None = Field(description="What `values` are; null if it takes none.")
    own_settings: bool = Field(description="It takes no run's settings, and has no shared example.")


class Listed(BaseModel):
    id: str
    name: str
    created: float = Field(description="Seconds since 1970.")
    status: Status
    setup: str = Field(examples=["moons · 150 examples · hidden 20-20-20 · relu · 3,000 steps · 5 seeds"])


class Experiment(Listed):
    progress: float = Field(description="The share of the work that is done, from 0 to 1.")
    problem: str | None = Field(description="Why it failed, if it did.")
    editable: bool = Field(description="Whether the caller may cancel or delete it.")
    result: Illustrated = Field(description="Fills in as networks finish.")


class ExperimentPreview(BaseModel):
    """What a request would train."""

    setup: str
    seeds: int
    values: list[int | float]
    steps: int
    networks: int
    seconds: float = Field(description="A rough estimate for this server, when it is otherwise idle.")
    refusal: str | None = Field(description="The limit that it exceeds, if it does.")
