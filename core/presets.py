"""Named starting points."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .settings import DATA_SETTINGS, SPECS, Settings
from .specs import Spec, unknown_setting


class Preset(NamedTuple):
    title: str
    note: str
    settings: dict[str, Any]
    speed: float = 200  # steps a second that suit it


PRESETS = {
    "default": Preset(
        "Dropout helps", "Few points, a fifth of them with the wrong label: easy to overfit.", {}
    ),
    "hurts": Preset(
        "Dropout hurts",
        "Clean data and a small network: nothing to overfit.",
        {"samples": 200, "noise": 0.1, "label_noise": 0.0, "hidden": (8, 8)},
    ),
    "sensors": Preset(
        "Noisy sensors",
        "Twenty noisy readings of two quantities, and every label true.",
        {"dataset": "sensors"},
    ),
    "tiny": Preset(
        "Tiny, by hand",
        "Five hidden neurons and one example a step: small enough to check by hand.",
        {"dataset": "blobs", "samples": 20, "label_noise": 0.0, "hidden": (5,), "keep": 0.8}
        | {"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 1, "steps": 200},
        speed=1,
    ),
    "curve": Preset(
        "Regression",
        "A few noisy points with a gap. Without dropout, the fit chases the noise.",
        {"dataset": "curve", "noise": 0.5, "hidden": (32, 32, 32), "activation": "tanh", "keep": 0.7}
        | {"mask_per": "example", "steps": 5000},
        speed=400,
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
        "The neurons that stay are not divided by keep.",
        {"mistake": "no_scaling", "dataset": "circles", "label_noise": 0.0}
        | {"hidden": (20, 20), "keep": 0.5, "steps": 2000},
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
PRESET = Spec("Preset", "Supplies the settings that are not given.", choices=tuple(PRESETS), none="none")


def resolve(given: Mapping[str, Any], preset: str | None = None) -> Settings:
    """The settings given, over the preset's. On other data, a preset's data settings are left out."""
    for name in given.keys() - SPECS.keys():
        raise unknown_setting(name, SPECS)
    chosen = PRESETS[PRESET.checked("preset", preset) or "default"].settings
    if "dataset" in given and given["dataset"] != Settings(**chosen).dataset:
        chosen = {name: value for name, value in chosen.items() if name not in DATA_SETTINGS}
    return Settings(**{**chosen, **given})
