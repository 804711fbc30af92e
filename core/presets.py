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
    "no_scaling": Preset(
        "Mistake: no scaling",
        "Survivors are not divided by keep.",
        {
            "mistake": "no_scaling",
            "dataset": "circles",
            "label_noise": 0.0,
            "hidden": (20, 20),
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
DATASET_DEFAULTS: dict[str, dict[str, Any]] = {
    "spirals": {"samples": 300, "noise": 0.08, "label_noise": 0.0, "keep": 0.8},
    "curve": {"samples": 40, "noise": 0.3, "label_noise": 0.0, "keep": 0.8},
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
    defaults = ({} if dataset in toy_data.NAMES else REAL_DATA) | DATASET_DEFAULTS.get(dataset, {})
    return Settings(**defaults | chosen | given)
