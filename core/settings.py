"""Every setting of a run, in one table. The checks, the API's schema and the page's form are read from it."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

T = TypeVar("T")

MAX_HIDDEN_LAYERS = 6


class SettingError(ValueError):
    """A setting that is not allowed. `field` names it."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field

    def __str__(self) -> str:
        return " ".join(self.args)


@dataclass(frozen=True)
class Spec:
    """What a setting means and may be. Bounds are inclusive, and apply to each item of a list."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    whole: bool = False
    choices: tuple[str, ...] = ()
    nullable: bool = False

    def check(self, name: str, value: object) -> None:
        if value is None and self.nullable:
            return
        or_null = ", or null" if self.nullable else ""
        if self.low is not None and self.high is not None:
            if not (
                isinstance(value, int if self.whole else int | float)
                and not isinstance(value, bool)
                and self.low <= value <= self.high
            ):
                kind = "a whole number" if self.whole else "a number"
                raise SettingError(name, f"must be {kind} from {self.low:,} to {self.high:,}{or_null}")
        elif self.choices and value not in self.choices:
            raise SettingError(name, f"must be one of {', '.join(self.choices)}{or_null}")
        elif not isinstance(value, str):
            raise SettingError(name, "must be text")


def _setting(default: T, label: str, help: str, *bounds: float, **more: Any) -> T:
    return field(default=default, metadata={"spec": Spec(label, help, *bounds, **more)})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Settings:
    dataset: str = _setting("moons", "Data", "A built-in data set, or the id of an upload.")
    samples: int | None = _setting(
        150,
        "Examples",
        "Training examples; null is all that real data has.",
        4,
        200_000,
        whole=True,
        nullable=True,
    )
    classes: int = _setting(2, "Classes", "Number of blobs or spiral arms.", 2, 6, whole=True)
    noise: float = _setting(0.15, "Noise", "Spread of generated points.", 0, 1)
    label_noise: float = _setting(
        0.2,
        "Flipped labels",
        "Share of training labels changed to a wrong class. Test labels stay true.",
        0,
        0.5,
    )
    hidden: tuple[int, ...] = _setting(
        (20, 20, 20), "Hidden layers", "Width of each hidden layer.", 1, 2048, whole=True
    )
    activation: str = _setting(
        "relu", "Activation", "Function of the hidden neurons.", choices=("relu", "tanh", "sigmoid", "maxout")
    )
    keep: float | tuple[float, ...] = _setting(
        0.5, "Keep", "Probability that a hidden neuron stays: one number, or one per hidden layer.", 0.01, 1
    )
    input_keep: float = _setting(1.0, "Input keep", "Probability that an input stays.", 0.01, 1)
    mask_per: str = _setting(
        "batch",
        "One mask per",
        "A fresh mask for each mini-batch or each example.",
        choices=("batch", "example"),
    )
    optimizer: str = _setting("adam", "Optimiser", "The update rule.", choices=("sgd", "momentum", "adam"))
    learning_rate: float = _setting(0.01, "Learning rate", "Size of each update.", 0.000001, 1000)
    momentum: float = _setting(0.9, "Momentum", "Used by the momentum optimiser alone.", 0, 0.999)
    schedule: str = _setting(
        "constant",
        "Schedule",
        "Cosine lowers the learning rate to 0 by the end.",
        choices=("constant", "cosine"),
    )
    batch_size: int = _setting(32, "Batch size", "Examples in each step.", 1, 1024, whole=True)
    l2: float = _setting(0.0, "L2", "Adds l2 × weight to each weight's gradient.", 0, 1)
    max_norm: float | None = _setting(
        None, "Max-norm", "Greatest length of a neuron's incoming weights.", 0.01, 1000, nullable=True
    )
    mistake: str | None = _setting(
        None,
        "Mistake",
        "Train with a classic bug, beside a correct network.",
        choices=("no_scaling", "swapped_keep", "dropout_at_test", "no_backward_mask"),
        nullable=True,
    )
    seed: int = _setting(0, "Seed", "Fixes data, first weights, batches and masks.", 0, 2**32 - 1, whole=True)
    steps: int = _setting(3000, "Steps", "Updates until the run is finished.", 1, 10_000_000, whole=True)

    def __post_init__(self) -> None:
        for name in ("hidden", "keep"):
            if isinstance(value := getattr(self, name), list):
                object.__setattr__(self, name, tuple(value))
        if not isinstance(self.hidden, tuple) or not 1 <= len(self.hidden) <= MAX_HIDDEN_LAYERS:
            raise SettingError("hidden", f"must be a list of 1 to {MAX_HIDDEN_LAYERS} widths")
        if isinstance(self.keep, tuple) and len(self.keep) != len(self.hidden):
            raise SettingError(
                "keep", f"must be one number, or one for each of the {len(self.hidden)} hidden layers"
            )
        for name, spec in SPECS.items():
            value = getattr(self, name)
            for item in value if name in ("hidden", "keep") and isinstance(value, tuple) else [value]:
                spec.check(name, item)

    @property
    def layer_keeps(self) -> tuple[float, ...]:
        """The keep of the input, then of each hidden layer."""
        hidden = self.keep if isinstance(self.keep, tuple) else (self.keep,) * len(self.hidden)
        return (self.input_keep, *hidden)

    @property
    def norm_limit(self) -> float:
        return self.max_norm or math.inf


SPECS: dict[str, Spec] = {setting.name: setting.metadata["spec"] for setting in fields(Settings)}
