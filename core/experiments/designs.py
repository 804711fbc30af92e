"""Each turns one run's settings into conditions that differ in a single respect."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..names import METHOD_NAMES
from ..settings import Settings
from ..specs import SettingError
from .plan import WITH, WITHOUT, Condition, Contrast, Design, Trial


def _single(series: str, x: float | str, label: str, settings: Settings, **how: Any) -> Condition:
    return Condition(series, x, label, (Trial(settings, **how),))


def _word(settings: Settings) -> str:
    return METHOD_NAMES[settings.method]


def _with_and_without(variants: dict[Any, Settings], name: str, phrase: str) -> Design:
    """Each variant beside its twin. `name` turns a variant's key into words."""
    word = _word(next(iter(variants.values())))
    pairs = {
        f"{x:,}" if isinstance(x, int) else x: (
            _single(WITH, x, f"{name.format(x)} with {word}", settings),
            _single(WITHOUT, x, f"{name.format(x)} without dropout", settings.twin()),
        )
        for x, settings in variants.items()
    }
    return Design(
        [each for pair in pairs.values() for each in pair],
        [Contrast(WITHOUT, f"with {word} {phrase}", pairs)],
    )


def keep(settings: Settings, values: Sequence[Any]) -> Design:
    plain = _single(WITHOUT, 1.0, WITHOUT, settings.twin())
    thinned = [
        _single(WITH, value, f"keep {value:g}", replace(settings, keep=value))
        for value in values
        if min(value, settings.input_keep) < 1
    ]
    notes = (f"Inputs have keep {settings.input_keep:g} in every network with dropout.",)
    contrast = Contrast(WITHOUT, "at keep {}", {f"{each.x:g}": (each, plain) for each in thinned})
    return Design([*thinned, plain], [contrast], notes if settings.input_keep < 1 else ())


def data_size(settings: Settings, values: Sequence[Any]) -> Design:
    variants = {count: replace(settings, samples=count) for count in values}
    design = _with_and_without(variants, "{:,} examples", "at {} examples")
    return design._replace(
        notes=("Every size trains for equally many steps, so a larger set's examples are seen less often.",)
    )


def width(settings: Settings, values: Sequence[Any]) -> Design:
    variants = {units: replace(settings, hidden=(units,) * len(settings.hidden)) for units in values}
    return _with_and_without(variants, "width {:,}", "at width {}")


def regularizers(settings: Settings, values: Sequence[Any]) -> Design:
    if len(values) != 2:
        raise SettingError("values", "must be two numbers: the L2 strength, then the max-norm limit")
    l2, max_norm = values
    bare, word = replace(settings, l2=0.0, l1=0.0, max_norm=None), _word(settings)
    others = {
        "early stopping": bare,
        f"L2 {l2:g}": replace(bare, l2=l2),
        f"max-norm {max_norm:g}": replace(bare, max_norm=max_norm),
    }
    none = _single(WITHOUT, "nothing else", "no regulariser", bare.twin())
    dropout = _single(WITH, "nothing else", f"{word} alone", bare)
    alone, both = {}, {}
    for name, each in others.items():
        stops = name == "early stopping"
        alone[name] = _single(WITHOUT, name, f"{name} alone", each.twin(), early_stopping=stops)
        both[name] = _single(WITH, name, f"{word} and {name}", each, early_stopping=stops)
    singles = {word: dropout} | alone
    return Design(
        [dropout, *both.values(), none, *alone.values()],
        [
            Contrast(
                "no regulariser", "with {}", {name: (each, none) for name, each in singles.items()}, "or"
            ),
            Contrast(
                dropout.label, "with {} added", {name: (each, dropout) for name, each in both.items()}, "or"
            ),
        ],
        (
            "Early stopping sets some training examples aside, and keeps the weights that had the lowest "
            "loss on them. It never sees the test set.",
            "L2 pulls every weight towards zero. Max-norm limits the length of a neuron's incoming weights.",
            "The L2 strength, the max-norm limit and the keep are taken as given; none is tuned.",
        ),
    )


def bagging(settings: Settings, values: Sequence[Any]) -> Design:
    plain = settings.twin()
    one = _single(WITHOUT, 1, "one plain network", plain)
    dropout = _single(WITH, 1, _word(settings), settings)
    bags = [
        Condition("bagging", size, f"a bag of {size}", tuple(Trial(plain, place) for place in range(size)))
        for size in values
    ]
    return Design(
        [dropout, one, *bags],
        [
            Contrast(one.label, "{}", {f"with {each.label}": (each, one) for each in (bags[-1], dropout)}),
            Contrast(bags[-1].label, "with {}", {dropout.label: (dropout, bags[-1])}),
        ],
        (
            "A bag averages the predictions of several networks without dropout. Each has its own first "
            "weights, and its own bootstrap sample: training examples drawn at random, with repeats. The "
            "smaller bags are made of networks from the largest.",
        ),
    )


def maxout(settings: Settings, values: Sequence[Any]) -> Design:
    variants = {name: replace(settings, activation=name.lower()) for name in ("ReLU", "maxout")}
    design = _with_and_without(variants, "{}", "on {}")
    relu, _, two_pieces, _ = design.conditions
    rivals = Contrast(relu.label, "for {}", {two_pieces.label: (two_pieces, relu)})
    note = "A maxout neuron sends the larger of two sums, so at equal width it has twice the weights of ReLU."
    return Design(design.conditions, [*design.contrasts, rivals], (note,))


def methods(settings: Settings, values: Sequence[Any]) -> Design:
    noisy = {
        word: _single(WITH, word, word, replace(settings, method=name)) for name, word in METHOD_NAMES.items()
    }
    dropout, *relatives = noisy.values()
    plain = _single(WITHOUT, WITHOUT, WITHOUT, dropout.networks[0].settings.twin())
    return Design(
        [*noisy.values(), plain],
        [
            Contrast(WITHOUT, "with {}", {word: (each, plain) for word, each in noisy.items()}),
            Contrast(dropout.label, "for {}", {each.label: (each, dropout) for each in relatives}),
        ],
        (
            "Gaussian dropout multiplies each neuron by random noise, and DropConnect drops single weights.",
            "All three use the same keep, so their random multipliers have the same mean and variance. The "
            "keep is not tuned, and each method may do best at another.",
        ),
    )
