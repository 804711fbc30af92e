"""The experiments there are, and how a request for one becomes a plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .. import presets
from ..names import METHOD_NAMES
from ..settings import SPECS, Settings
from ..specs import SettingError, Spec
from ..training import masks
from ..training.trainer import architecture
from . import choose, designs, paper
from .plan import Design, Plan

MAX_SEEDS = 50
MAX_VALUES = 20
USUAL_KEEP = 0.5
SEEDS = Spec("Seeds", "", (1, MAX_SEEDS), whole=True)


def _sizes(settings: Settings, available: int | None) -> list[float]:
    if available is None:
        return [25, 50, 100, 200, 400, 800, 1600]
    round_sizes = (int(float(f"{available / 2.5**n:.2g}")) for n in range(1, 6))
    return [available, *(size for size in round_sizes if size >= 10)]


def _widths(settings: Settings, available: int | None) -> list[float]:
    widest = max(settings.hidden)
    times = (0.25, 0.5, 1, 2, 4) if widest <= 64 else (1 / 8, 0.25, 0.5, 1, 2)
    return [min(max(1, round(widest * each)), 2048) for each in times]


class Experiment(NamedTuple):
    title: str
    question: str
    design: Callable[[Settings, Sequence[Any]], Design]
    axis: str = ""  # what a condition's x is
    log_axis: bool = False
    value: Spec | None = None  # what each of `values` may be
    usual_values: Callable[[Settings, int | None], Sequence[float]] = lambda settings, available: ()
    seeds: int = 5
    settings: Callable[[Mapping[str, Any], str | None], Settings] | None = None  # if it takes no run's

    def resolve(self, given: Mapping[str, Any], preset: str | None = None) -> Settings:
        return (self.settings or presets.resolve)(given, preset)


EXPERIMENTS = {
    "keep": Experiment(
        "Keep",
        "How much should be dropped?",
        designs.keep,
        "keep probability",
        value=replace(SPECS["keep"], label="Keeps", per_layer="never"),
        usual_values=lambda settings, available: [n / 10 for n in range(2, 11)],
    ),
    "data-size": Experiment(
        "Data size",
        "With how much data does dropout pay?",
        designs.data_size,
        "training examples",
        log_axis=True,
        value=replace(SPECS["samples"], none=None),
        usual_values=_sizes,
        seeds=10,
    ),
    "width": Experiment(
        "Width",
        "Does a wider network gain more from dropout?",
        designs.width,
        "neurons in each hidden layer",
        log_axis=True,
        value=replace(SPECS["hidden"], label="Widths", per_layer="never"),
        usual_values=_widths,
        seeds=10,
    ),
    "regularizers": Experiment(
        "Regularisers",
        "How does dropout fare beside other regularisers?",
        designs.regularizers,
        value=Spec("L2 strength, max-norm limit", "", (0, 1000)),
        usual_values=lambda settings, available: (settings.l2 or 0.003, settings.max_norm or 2),
        seeds=10,
    ),
    "bagging": Experiment(
        "Bagging",
        "Can one network with dropout match a bag of many?",
        designs.bagging,
        "cost: networks trained",
        value=Spec("Bag sizes", "", (2, 50), whole=True),
        usual_values=lambda settings, available: range(2, 11),
        seeds=16,  # a bag gains about as much as seeds differ; with fewer, rounding decides the verdict
    ),
    "maxout": Experiment(
        "Maxout", "Does maxout suit dropout better than ReLU does?", designs.maxout, seeds=10
    ),
    "methods": Experiment(
        "Methods", "Do Gaussian dropout and DropConnect do as well as dropout?", designs.methods, seeds=10
    ),
    "choose": Experiment(
        "Choose",
        "Which dropout should I use on my data?",
        choose.design,
        "keep probability",
        value=replace(SPECS["keep"], label="Keeps", per_layer="never"),
        usual_values=lambda settings, available: choose.KEEPS,
        seeds=3,
    ),
    "paper": Experiment(
        "The paper",
        "Does dropout help on MNIST, as in the original paper?",
        paper.design,
        "step",
        seeds=1,
        settings=paper.resolve,
    ),
}


def find(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise SettingError("name", f"must be one of {', '.join(EXPERIMENTS)}")
    return EXPERIMENTS[name]


def plan(
    name: str,
    given: Settings,
    shape: tuple[int, int],
    available: int | None = None,
    seeds: int | str | None = None,
    values: Sequence[float] | str | None = None,
    data_title: str | None = None,
) -> Plan:
    """`available` is the number of training examples that real data has. Seeds count up from the run's."""
    experiment = find(name)
    seeds = experiment.seeds if seeds is None else seeds
    count = SEEDS.read("seeds", seeds) if isinstance(seeds, str) else SEEDS.checked("seeds", seeds)
    settings, notes = _fit_to_compare(given, needs_dropout=name not in ("keep", "choose"))
    values = _checked(name, experiment.usual_values(settings, available) if values is None else values)
    design = experiment.design(settings, values)
    if settings.method != "bernoulli" and name != "methods":
        notes.append(
            f"The method is {METHOD_NAMES[settings.method]}: wherever dropout is named, that is meant."
        )
    for trial in design.networks:
        masks.check_size(trial.settings, architecture(trial.settings, *shape))
    most = max(trial.settings.samples or available or 0 for trial in design.networks)
    if available is not None and most > available:
        field = "values" if name == "data-size" else "samples"
        raise SettingError(field, f"must be at most {available:,}, the training examples that this data has")
    if name == "choose":
        choose.check(values, most)
    numbers = tuple((settings.seed + n) % 2**32 for n in range(count))
    design = design._replace(notes=(*notes, *design.notes))
    return Plan(name, given, settings, numbers, values, design, shape, most, data_title or settings.dataset)


def _fit_to_compare(settings: Settings, needs_dropout: bool) -> tuple[Settings, list[str]]:
    notes = []
    if settings.mistake:
        notes.append(f"The mistake {settings.mistake} is left out: here dropout is done correctly.")
        settings = replace(settings, mistake=None)
    if settings.rival:
        notes.append("The run's “Compare with” setting is left out: an experiment makes its own comparisons.")
        settings = replace(settings, rival=None)
    if settings.edits and settings.dataset != "drawn":
        notes.append(
            "Each seed makes its own points, and the points that you placed are added to them. Where you "
            "changed or removed a point, the point with the same number is changed or removed in each seed."
        )
    if needs_dropout and min(settings.layer_keeps) == 1:
        notes.append(f"These settings drop nothing, so the networks with dropout use keep {USUAL_KEEP}.")
        settings = replace(settings, keep=USUAL_KEEP)
    return settings, notes


def _checked(name: str, values: Sequence[float] | str) -> tuple[float, ...]:
    spec = EXPERIMENTS[name].value
    if spec is None:
        if values:
            raise SettingError("values", f"cannot be given for {name}, which has no values to try")
        return ()
    if isinstance(values, str):  # as typed
        values = spec.read_list("values", values)
    if not 1 <= len(values) <= MAX_VALUES:
        raise SettingError("values", f"must be a list of 1 to {MAX_VALUES} numbers")
    for value in values:
        spec.checked("values", value)
    return tuple(values if name == "regularizers" else sorted(set(values)))
