"""Named starting points, and the defaults that suit each kind of data."""

from difflib import get_close_matches
from typing import Any, NamedTuple

from core import toy_data
from core.settings import SPECS, SettingError, Settings


class Preset(NamedTuple):
    title: str
    note: str
    settings: dict[str, Any]
    speed: float = 200  # steps a second that suit it


PRESETS = {
    "default": Preset("Dropout helps", "Few points, a fifth of them mislabelled.", {}),
    "hurts": Preset(
        "Dropout hurts",
        "Clean data and a small network: nothing to overfit.",
        {"samples": 200, "noise": 0.1, "label_noise": 0.0, "hidden": (8, 8)},
    ),
    "tiny": Preset(
        "Tiny, by hand",
        "Five hidden neurons, one example a step, plain SGD.",
        {"dataset": "blobs", "samples": 20, "label_noise": 0.0, "hidden": (5,), "keep": 0.8}
        | {"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 1, "steps": 200},
        speed=1,
    ),
    "curve": Preset(
        "Regression", "A few noisy points with a gap. The twin chases every one.", {"dataset": "curve"}
    ),
    "digits": Preset(
        "Handwritten digits",
        "300 small images, a fifth of them mislabelled.",
        {"dataset": "digits", "samples": 300, "label_noise": 0.2, "input_keep": 0.8},
    ),
    "penguins": Preset(
        "Penguins",
        "A real table: 150 penguins, a fifth of them mislabelled.",
        {"dataset": "penguins", "samples": 150, "label_noise": 0.2, "hidden": (20, 20, 20), "keep": 0.5},
    ),
    "mnist": Preset(
        "MNIST",
        "5,000 images with their true labels. Needs the MNIST files.",
        {"dataset": "mnist", "samples": 5000, "learning_rate": 0.002, "schedule": "cosine", "steps": 4000}
        | {"l2": 0.0001},  # fades the random first weights, so that the features can be seen
    ),
    "no_scaling": Preset(
        "Mistake: no scaling",
        "Survivors are not divided by keep.",
        {
            "mistake": "no_scaling",
            "dataset": "circles",
            "label_noise": 0.0,
            "hidden": (20, 20),
            "keep": 0.5,
            "steps": 2000,
        },
    ),
    "swapped_keep": Preset(
        "Mistake: keep read as drop",
        "Keep 0.8 is asked for, and 0.2 is what happens.",
        {"mistake": "swapped_keep", "dataset": "spirals", "keep": 0.8, "steps": 2000},
    ),
    "dropout_at_test": Preset(
        "Mistake: dropout at test time",
        "Masks stay on when the network is asked for answers.",
        {"mistake": "dropout_at_test", "steps": 2000},
    ),
    "no_backward_mask": Preset(
        "Mistake: no backward mask",
        "The gradient flows through dropped neurons.",
        {"mistake": "no_backward_mask", "steps": 2000},
    ),
}

# Real data is used whole and its labels are left alone, unless a setting says otherwise.
REAL_DATA: dict[str, Any] = {"samples": None, "noise": 0.0, "label_noise": 0.0}
TABLES: dict[str, Any] = REAL_DATA | {"hidden": (24, 24), "keep": 0.8, "learning_rate": 0.003}
LARGE_IMAGES: dict[str, Any] = REAL_DATA | {
    "hidden": (256, 256),
    "input_keep": 0.8,
    "mask_per": "example",
    "learning_rate": 0.001,
    "batch_size": 64,
    "steps": 5000,
}
DATASET_DEFAULTS: dict[str, dict[str, Any]] = {
    "circles": {"label_noise": 0.1, "keep": 0.7},
    "spirals": {"samples": 300, "noise": 0.08, "label_noise": 0.0, "keep": 0.8},
    "curve": {"samples": 24, "noise": 0.4, "label_noise": 0.0, "hidden": (64, 64, 64), "keep": 0.8}
    | {"schedule": "cosine", "steps": 4000},
    "digits": REAL_DATA | {"hidden": (128, 128), "learning_rate": 0.003, "steps": 2000},
    "mnist": LARGE_IMAGES,
    "fashion": LARGE_IMAGES,
}
DATA_SETTINGS = ("dataset", "samples", "classes", "noise", "label_noise")
KEEP_ALIASES = ("p", "dropout", "drop", "rate", "dropout_rate", "keep_prob")


def unknown_setting(name: str, known: list[str]) -> SettingError:
    if name.lower() in KEEP_ALIASES:
        return SettingError(
            name, "is not a setting; use keep, the probability that a neuron stays (1 - drop)"
        )
    if close := get_close_matches(name, known, n=1):
        return SettingError(name, f"is not a setting; did you mean {close[0]}?")
    return SettingError(name, f"is not a setting; the settings are {', '.join(known)}")


def resolve(given: dict[str, Any], preset: str | None = None) -> Settings:
    """Full settings: those given, over the preset's, over the defaults for the data set."""
    for name in given.keys() - SPECS.keys():
        raise unknown_setting(name, list(SPECS))
    if preset is not None and preset not in PRESETS:
        raise SettingError("preset", f"must be one of {', '.join(PRESETS)}")
    chosen: dict[str, Any] = {"dataset": Settings.dataset} | PRESETS[preset or "default"].settings
    dataset = given.get("dataset", chosen["dataset"])
    SPECS["dataset"].check("dataset", dataset)
    if dataset != chosen["dataset"]:
        chosen = {name: value for name, value in chosen.items() if name not in DATA_SETTINGS}
    defaults = DATASET_DEFAULTS.get(dataset, {} if dataset in toy_data.NAMES else TABLES)
    return Settings(**defaults | chosen | given)
