"""The API's shapes, for OpenAPI. Those of settings are read from core's table, which also checks them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, RootModel, WithJsonSchema

from app.runs.recipes import CHANGE_STEP, MOST_CHANGES
from app.runs.run import Status
from app.runs.wishes import CONTROLS, LONGEST_NAME, SPEED
from core.presets import PRESETS
from core.recipe import CHANGEABLE
from core.settings import MAX_HIDDEN_LAYERS, SPECS, Spec

Schema = dict[str, Any]


def _of_spec(name: str, spec: Spec) -> Schema:
    one: Schema = {"type": "string"}
    if spec.low is not None:
        one = {"type": "integer" if spec.whole else "number", "minimum": spec.low, "maximum": spec.high}
    elif spec.choices:
        one["enum"] = list(spec.choices)
    per_layer = {"type": "array", "items": one, "minItems": 1, "maxItems": MAX_HIDDEN_LAYERS}
    forms = {"hidden": [per_layer], "keep": [one, per_layer]}.get(name, [one])
    forms += [{"type": "null"}] * spec.nullable
    return (forms[0] if len(forms) == 1 else {"anyOf": forms}) | {"description": spec.help}


FIELDS = {
    name: _of_spec(name, spec) for name, spec in (SPECS | {"speed": SPEED, "step": CHANGE_STEP}).items()
}
FIELDS |= {
    "paused": {"type": "boolean"},
    "name": {"type": ["string", "null"], "maxLength": LONGEST_NAME, "description": "A named run is kept."},
    "preset": {"enum": [*PRESETS, None], "description": "Supplies the settings that are not given."},
}


def _object(*names: str, **more: Schema) -> Schema:
    properties = {name: FIELDS[name] for name in names} | more
    return {"type": "object", "properties": properties, "additionalProperties": False}


CHANGE = _object("step", *CHANGEABLE) | {"required": ["step"]}
CHANGES = {"type": "array", "items": CHANGE, "maxItems": MOST_CHANGES, "description": "In order of step."}
FORK_STEP = {"type": ["integer", "null"], "minimum": 0, "description": "Steps to keep; by default, all."}


def _documented(schema: Schema, *examples: Schema) -> WithJsonSchema:
    return WithJsonSchema(schema | {"examples": list(examples)})


class NewRun(RootModel[dict[str, Any]]):
    """Every setting is optional; its default depends on the preset and the data set."""

    root: Annotated[
        dict[str, Any],
        _documented(
            _object("preset", *SPECS, *CONTROLS, changes=CHANGES),
            {"hidden": [16, 16], "keep": 0.8, "speed": None},
            {"preset": "tiny", "paused": True},
        ),
    ]


class RunChange(RootModel[dict[str, Any]]):
    """New settings are in force from the next step."""

    root: Annotated[dict[str, Any], _documented(_object(*CHANGEABLE, *CONTROLS), {"keep": 0.8})]


class Fork(RootModel[dict[str, Any]]):
    """Where the new run branches off, and what differs from there on."""

    root: Annotated[
        dict[str, Any], _documented(_object(*CHANGEABLE, *CONTROLS, step=FORK_STEP), {"step": 1, "keep": 0.8})
    ]


class Run(BaseModel):
    id: str = Field(examples=["5f2c0e7b9a41d386"])
    name: str | None
    created: float = Field(description="Seconds since 1970.")
    status: Status
    message: str | None = Field(description="Why it diverged or failed.")
    step: int = Field(description="Steps done.", examples=[1240])
    real_speed: float = Field(description="Steps a second, as measured.")
    preset: str | None
    mistake: str | None = Field(description="If set, the network `dropout` is trained wrongly on purpose.")
    networks: list[Literal["dropout", "twin", "correct"]]
    settings: Annotated[Schema, WithJsonSchema(_object(*SPECS, "speed", "paused"))]
    initial_settings: Annotated[Schema, WithJsonSchema(_object(*SPECS))]
    changes: Annotated[list[Schema], WithJsonSchema(CHANGES)]
    editable: bool = Field(description="Whether this caller may change it.")


class CreatedRun(Run):
    key: str = Field(description="In a classroom, `Authorization: Bearer KEY` changes it. Shown only here.")


class OfStep(BaseModel):
    step: int = Field(examples=[1240])
    mistake: str | None


class MaskLayer(BaseModel):
    name: str = Field(examples=["hidden_1"])
    keep: float = Field(description="The probability that this step's coins used.", examples=[0.5])
    mask: list[int] = Field(description="1 is kept.", examples=[[1, 0, 0, 1, 1]])


class Mask(OfStep):
    example: int
    layers: list[MaskLayer] = Field(description="The input, then each hidden layer.")


class MasksLayer(BaseModel):
    name: str
    keep: list[float] = Field(description="At each step.")
    mask: list[list[int]] | list[list[list[int]]] = Field(
        description="steps × units; with a mask per example, steps × examples × units."
    )


class Masks(BaseModel):
    step: list[int]
    mistake: str | None
    layers: list[MasksLayer]


class Node(BaseModel):
    id: str = Field(examples=["1:0"])
    layer: int
    unit: int
    dropped: bool


class Edge(BaseModel):
    source: str = Field(examples=["0:1"])
    target: str = Field(examples=["1:0"])
    weight: float = Field(description="Before the step's update.", examples=[-0.42])


class Graph(OfStep):
    example: int
    nodes: list[Node]
    edges: list[Edge] = Field(description="Those with both ends kept.")
    truncated: bool = Field(description="Between some two layers, only the strongest edges are listed.")


class Curves(BaseModel):
    batch_loss: list[float] = Field(description="Masks on. The others are measured with dropout off.")
    train_loss: list[float]
    test_loss: list[float]
    train_error: list[float] = Field(description="A fraction.")
    test_error: list[float]


class Metrics(BaseModel):
    step: list[int] = Field(examples=[[1, 2, 3]])
    dropout: Curves
    twin: Curves
    correct: Curves | None = Field(None, description="Only beside a mistake.")


class Step(OfStep):
    activation: str
    loss_function: Literal["cross_entropy", "squared_error"]
    inputs: list[list[float]] = Field(description="batch × inputs")
    targets: list[float] = Field(description="Class indices, or a regression's scaled targets.")
    masks: list[list[list[int]]] = Field(description="For each mask layer, batch × units.")
    layer_keeps: list[float]
    weights: list[list[list[float]]] = Field(description="Each in × out, before the update.")
    biases: list[list[float]]
    loss: float = Field(description="The batch's mean, without any penalty.")
    weight_gradients: list[list[list[float]]]
    bias_gradients: list[list[float]]


class Stage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: str = Field(examples=["current"])
    page: Literal["lab", "lesson"] = "lab"
    step: int | None = Field(None, ge=0, le=CHANGE_STEP.high, description="Null is live.")
    view: Schema = Field({}, description="Passed on to followers as it is; at most 4 kB.")


class Session(BaseModel):
    classroom: bool
    presenter: bool = Field(description="Whether the caller is.")
    join_url: str
    current: str = Field(description="The id of the presenter's run.")
    limits: dict[str, int] = Field(description="The caller's own.")
