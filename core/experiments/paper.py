"""The MNIST result of Srivastava, Hinton, Krizhevsky, Sutskever and Salakhutdinov (JMLR, 2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .. import presets
from ..settings import Settings
from .plan import Condition, Contrast, Design, Trial

SHORT_STEPS, FULL_STEPS = 3600, 36_000
SHORT_EXAMPLES, ALL_EXAMPLES = 10_000, 60_000  # on all the images, the short run ends before dropout pays

# The learning rate and max-norm were chosen on 10,000 held-out training images, not on the test set.
SETTINGS: dict[str, Any] = {
    "dataset": "mnist",
    "hidden": (1024, 1024),
    "activation": "relu",
    "keep": 0.5,
    "input_keep": 0.8,
    "mask_per": "example",
    "optimizer": "momentum",
    "momentum": 0.9,
    "learning_rate": 0.2,
    "schedule": "cosine",
    "batch_size": 200,
    "max_norm": 1.5,
    "steps": SHORT_STEPS,
}

PUBLISHED = {"dropout": 0.0106, "no dropout": 0.0135}  # test errors; both have max-norm, as ours do


def resolve(given: Mapping[str, Any], preset: str | None) -> Settings:
    """With fewer than the full steps, only a part of MNIST is trained on, unless `samples` is given."""
    settings = presets.resolve({**SETTINGS, **given}, preset)
    if settings.dataset != "mnist" or settings.steps >= FULL_STEPS or "samples" in given:
        return settings
    return replace(settings, samples=settings.samples or SHORT_EXAMPLES)


def design(settings: Settings, values: Sequence[Any]) -> Design:
    dropout = Condition("dropout", settings.steps, "dropout", (Trial(settings, curve=True),))
    plain = Condition("no dropout", settings.steps, "no dropout", (Trial(settings.twin(), curve=True),))
    notes = [
        f"The paper, by Srivastava et al. (2014), reports a test error of {PUBLISHED['dropout']:.2%} with "
        f"dropout, for three hidden layers of 1024, and {PUBLISHED['no dropout']:.2%} without, for "
        "1024-1024-2048. With dropout, that larger network has 1.05%. All use ReLU and max-norm, and train "
        "on MNIST for about a million steps with momentum 0.95.",
        f"Here both networks have hidden layers {'-'.join(map(str, settings.hidden))} and train on "
        f"{settings.dataset} for {settings.steps:,} steps. They differ only in dropout. The error that is "
        "reported is the last step's, and not the lowest along the way.",
    ]
    if settings.dataset == "mnist" and settings.samples not in (None, ALL_EXAMPLES):
        notes.append(
            f"They train on {settings.samples:,} images, where the paper uses all {ALL_EXAMPLES:,}. With "
            "fewer images, expect higher errors than the paper's. A network also overfits them sooner, so "
            f"dropout can pay in fewer steps. A run of {FULL_STEPS:,} steps (--full) uses all by default."
        )
    elif settings.steps < FULL_STEPS:
        notes.append(
            f"Dropout learns more slowly, so a run of fewer than {FULL_STEPS:,} steps may end before it pays."
        )
    contrast = Contrast("no dropout", "with {}", {"dropout": (dropout, plain)})
    return Design([dropout, plain], [contrast], tuple(notes))
