"""Every setting of a run, each declared once.

The checks, the API's request models, the page's form and address, the command's flags, what can change during
a run and what can share a stack all follow from these declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, cast

from .activations import ACTIVATIONS
from .data.edits import tidy_edits
from .data.plane import FEATURES, tidy_features
from .dropout import Dropout
from .mistakes import MISTAKES, with_mistake
from .relatives import METHODS
from .rival import RivalSpec, refused
from .specs import SettingError, Spec

T = TypeVar("T")

NO_DROPOUT: dict[str, Any] = {"keep": 1.0, "input_keep": 1.0, "mistake": None, "rival": None}
_NOT_GIVEN: Any = object()

# Where a data set's defaults differ from those declared below. Real data is used whole, with its own labels.
_REAL: dict[str, Any] = {"samples": None, "noise": 0.0, "label_noise": 0.0}
_TABLE = _REAL | {"hidden": (24, 24), "keep": 0.8, "learning_rate": 0.003}
_UPLOAD = _TABLE | {"mask_per": "example", "schedule": "cosine"}  # both steady the last step's scores
_LARGE_IMAGES = _REAL | {"hidden": (256, 256), "input_keep": 0.8, "mask_per": "example"}
_LARGE_IMAGES |= {"learning_rate": 0.001, "batch_size": 64, "steps": 5000}
GENERATED: dict[str, dict[str, Any]] = {
    "moons": {},
    "circles": {"label_noise": 0.1, "keep": 0.7},
    "xor": {},
    "spirals": {"samples": 300, "noise": 0.08, "label_noise": 0.0, "keep": 0.8},
    "blobs": {},
    "sensors": {"samples": 100, "label_noise": 0.0, "hidden": (20, 20), "input_keep": 0.7}
    | {"mask_per": "example", "learning_rate": 0.003, "schedule": "cosine", "steps": 1500},
    "curve": {"samples": 24, "noise": 0.4, "label_noise": 0.0, "hidden": (64, 64, 64), "keep": 0.8}
    | {"schedule": "cosine", "steps": 4000},
}
_DEFAULTS_BY_DATASET = GENERATED | {
    "drawn": _REAL,
    "digits": _REAL | {"hidden": (128, 128), "learning_rate": 0.003, "steps": 2000},
    "penguins": _TABLE,
    "mnist": _LARGE_IMAGES,
    "fashion": _LARGE_IMAGES,
}


def setting(
    default: T, group: str, label: str, help: str, bounds: Any = None, kind: type[Spec] = Spec, **more: Any
) -> T:
    """Declares a field of Settings; see Spec. Stored runs from before a setting existed get its default."""
    spec = kind(label, help, bounds, group=group, **more)
    return cast(T, field(default_factory=lambda: _NOT_GIVEN, metadata={"spec": spec, "default": default}))


@dataclass(frozen=True)
class Settings:
    """What is not given takes the default for the data set."""

    # fmt: off
    dataset: str = setting(
        "moons", "Data", "Data", "What the networks learn from: a built-in set, or the id of an upload.")
    samples: int | None = setting(
        150, "Data", "Examples", "How many examples to train on. Real data can use all that it has.",
        (4, 200_000), whole=True, none="all")
    classes: int = setting(
        2, "Data", "Classes", "The number of blobs, spiral arms or drawn classes.",
        (2, 6), whole=True, datasets=("spirals", "blobs", "drawn"))
    noise: float = setting(
        0.15, "Data", "Noise", "How far generated points scatter around their ideal shape.",
        (0, 1), datasets=tuple(GENERATED))
    label_noise: float = setting(
        0.2, "Data", "Flipped labels",
        "The share of training examples that get a wrong label on purpose. Test labels stay true.", (0, 0.5))
    hidden: tuple[int, ...] = setting(
        (20, 20, 20), "Network", "Hidden layers", "How many neurons each hidden layer has, such as 20,20,20.",
        (1, 2048), whole=True, per_layer="always", shared=True)
    activation: str = setting(
        "relu", "Network", "Activation", "The function that each hidden neuron applies to its weighted sum.",
        choices=tuple(ACTIVATIONS), shared=True)
    method: str = setting(
        "bernoulli", "Dropout", "Method",
        "Ordinary dropout is bernoulli. gaussian multiplies neurons by random numbers around 1 instead, "
        "and dropconnect drops single weights.", choices=tuple(METHODS), rival=True)
    keep: float | tuple[float, ...] = setting(
        0.5, "Dropout", "Keep",
        "The probability that a hidden neuron stays in a training step; 1 is no dropout. "
        "One number, or one for each layer.", (0.01, 1), per_layer="optional", live=True, rival=True)
    input_keep: float = setting(
        1.0, "Dropout", "Input keep", "The probability that an input stays in a training step; 1 drops none.",
        (0.01, 1), live=True, rival=True)
    mask_per: str = setting(
        "batch", "Dropout", "One mask per",
        "Whether all examples of a mini-batch lose the same neurons, or each example has a mask of its own.",
        choices=("batch", "example"), shared=True)
    optimizer: str = setting(
        "adam", "Training", "Optimiser",
        "How gradients change the weights: by plain gradient descent (sgd), with momentum, or by Adam.",
        choices=("sgd", "momentum", "adam"), shared=True)
    learning_rate: float = setting(
        0.01, "Training", "Learning rate", "How far the weights move in each step.",
        (0.000001, 1000), live=True, shared=True)
    momentum: float = setting(
        0.9, "Training", "Momentum",
        "The share of the last update that carries over. Only the momentum optimiser uses it.",
        (0, 0.999), shared=True)
    schedule: str = setting(
        "constant", "Training", "Schedule",
        "Whether the learning rate stays constant, or falls smoothly to 0 by the end (cosine).",
        choices=("constant", "cosine"), shared=True)
    batch_size: int = setting(
        32, "Training", "Batch size", "How many examples each step learns from: the size of a mini-batch.",
        (1, 1024), whole=True, shared=True)
    l2: float = setting(
        0.0, "Network", "L2", "Shrinks every weight, by adding l2 × the weight to its gradient. 0 is off.",
        (0, 1), rival=True)
    l1: float = setting(
        0.0, "Network", "L1", "Pulls weights to zero, by adding l1 × their sign to their gradient. 0 is off.",
        (0, 1), rival=True)
    max_norm: float | None = setting(
        None, "Network", "Max-norm",
        "Scales a neuron's incoming weights down whenever their length, as a vector, passes this number.",
        (0.01, 1000), none="none", rival=True)
    mistake: str | None = setting(
        None, "Dropout", "Mistake",
        "Trains with a classic dropout bug on purpose, and trains a correct network beside it.",
        choices=tuple(MISTAKES), none="none")
    rival: Mapping[str, Any] | None = setting(
        None, "Dropout", "Compare with",
        "The second network, the twin, has no dropout. Give it settings of its own here, "
        "such as keep:0.8 or l2:0.01.", kind=RivalSpec, none="no dropout", declared=lambda: SPECS)
    seed: int = setting(
        0, "Network", "Seed",
        "Fixes every random choice: data, first weights, batches and masks. The same seed repeats a run.",
        (0, 2**32 - 1), whole=True)
    steps: int = setting(
        3000, "Training", "Steps", "How many times the weights are updated, each time on one mini-batch.",
        (1, 10_000_000), whole=True, live=True, shared=True)
    features: str | None = setting(
        None, "Data", "Inputs",
        f"What the network is told about a point at (x1, x2): any of {', '.join(FEATURES)}. "
        "x1x1 is x1 squared, and sin1 is sin(3 × x1).",
        none="x1,x2", tidy=tidy_features, datasets=("moons", "circles", "xor", "spirals", "blobs", "drawn"))
    edits: str | None = setting(
        None, "Data", "Edits", "Points added, changed or removed by hand, such as B0.5,-1.2_17x.",
        none="none", tidy=tidy_edits, in_form=False)
    # fmt: on

    def __post_init__(self) -> None:
        defaults = _DEFAULTS
        for name, spec in SPECS.items():
            given = getattr(self, name)
            value = spec.checked(name, defaults[name] if given is _NOT_GIVEN else given)
            object.__setattr__(self, name, value)
            if name == "dataset":
                defaults = defaults | _DEFAULTS_BY_DATASET.get(value, _UPLOAD)
        if isinstance(self.keep, tuple) and len(self.keep) != (layers := len(self.hidden)):
            raise SettingError("keep", f"must be one number, or one for each of the {layers} hidden layers")
        if (self.method, self.mistake) == ("gaussian", "no_scaling"):
            raise SettingError("mistake", "can't be no_scaling: Gaussian dropout has no scaling to leave out")
        if self.rival:
            try:
                self.twin()
            except SettingError as error:
                raise refused(error) from None

    @property
    def layer_keeps(self) -> tuple[float, ...]:
        """The keep asked for the input, then for each hidden layer."""
        hidden = self.keep if isinstance(self.keep, tuple) else (self.keep,) * len(self.hidden)
        return (self.input_keep, *hidden)

    @property
    def dropouts(self) -> tuple[Dropout, ...]:
        """The dropout of those same layers."""
        return tuple(map(with_mistake(self.method, self.mistake), self.layer_keeps))

    def twin(self) -> "Settings":
        """The same network, data and batches: without dropout, unless `rival` says otherwise."""
        return replace(self, **{**NO_DROPOUT, **(self.rival or {})})

    def pick(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}
_DEFAULTS: dict[str, Any] = {each.name: each.metadata["default"] for each in fields(Settings)}
LIVE = tuple(name for name, spec in SPECS.items() if spec.live)
SHARED = tuple(name for name, spec in SPECS.items() if spec.shared)
DATA_SETTINGS = tuple(name for name, spec in SPECS.items() if spec.group == "Data")
