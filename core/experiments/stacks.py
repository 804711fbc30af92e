"""Train an experiment's networks: in stacks, and some steps at a time.

`work` is a pure function of its arguments, so it can run in any process on any machine, and what it returns
is all that is needed to go on later. Neither the stacking nor the pauses have any effect on the numbers.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .. import network
from ..analysis.baseline import WILD, balanced_error, baseline, constant_outputs
from ..arrays import Floats
from ..data.dataset import Dataset
from ..parameters import Parameters
from ..randomness import Purpose, Stream
from ..recipe import Recipe
from ..settings import SHARED, Settings
from ..training import masks, together
from ..training.batches import Member
from ..training.buffers import Checkpoint
from ..training.metrics import TRAIN_EXAMPLES
from ..training.trainer import Trainer, architecture, has_exploded
from . import choose, linear
from .outcomes import Outcome, Rows, of_rows
from .plan import Plan, Trial

MANY_EXAMPLES, SMALL_STACK = 5000, 6  # each network may need its own copy and shuffle of the examples
LONG_WAIT = 5  # seconds; past it, smaller stacks are worth their cost, as some results come early
FEWEST_STEPS = 100  # in a job, or a large network would spend its time on checkpoints
VALIDATION_SHARE, MAX_VALIDATION = 0.2, 2000
VALIDATIONS, CURVE_POINTS = 100, 20

Stack = tuple[Trial, ...]


@dataclass(frozen=True, eq=False)
class Progress:
    """How far a stack has come. The dicts are keyed by place in the stack."""

    step: int = 0
    checkpoint: Checkpoint | None = None
    best: dict[int, tuple[float, int, Floats]] = field(default_factory=dict)  # validation loss, step, weights
    curves: dict[int, list[tuple[int, float]]] = field(default_factory=dict)  # step, test error
    outcomes: list[Outcome | None] | None = None  # once finished; None for a network that diverged


def step_seconds(settings: Settings, shape: tuple[int, int]) -> float:
    """A rough cost of one step of one stacked network, on one core of a laptop."""
    layout = architecture(settings, *shape)
    values = settings.batch_size * sum(layout.widths) + masks.coins(settings, layout) * (
        1 + masks.on_weights(settings)
    )
    return 1e-9 * (3000 + layout.size * (2 + 0.06 * settings.batch_size) + 2.5 * values)


def seconds(plan: Plan) -> float:
    """The same for a whole experiment, with a little for setting each network up and scoring it."""
    networks = [trial.settings for trial in plan.design.networks]
    return len(plan.seeds) * sum((each.steps + 300) * step_seconds(each, plan.shape) for each in networks)


def arrange(plan: Plan, workers: int = 1) -> list[Stack]:
    """The networks, shared out evenly over stacks that fit the CPU's cache and keep every worker busy."""
    groups = defaultdict(list)
    for trial in plan.trials:
        if trial.model == "network":
            groups[_drops_weights(trial.settings), *trial.settings.pick(SHARED).values()].append(trial)
    found = [tuple(plan.design.yardsticks)]
    for trials in groups.values():
        layout = architecture(trials[0].settings, *plan.shape)
        coins = masks.coins(trials[0].settings, layout) * _drops_weights(trials[0].settings)
        floats = len(trials) * (together.floats(layout, plan.settings.batch_size) + coins)
        count = math.ceil(floats / together.STACK_FLOATS)
        if plan.examples > MANY_EXAMPLES:
            count = max(count, math.ceil(len(trials) / SMALL_STACK))
        if len(groups) == 1:
            rounds = 2 if seconds(plan) > LONG_WAIT * workers else 1
            count = max(math.ceil(count / workers), rounds) * workers
        found += [tuple(trials[i] for i in part) for part in np.array_split(range(len(trials)), count)]
    return sorted(filter(None, found), key=lambda stack: plan.seeds.index(stack[0].seed))


def _drops_weights(settings: Settings) -> bool:
    return masks.on_weights(settings) and min(settings.layer_keeps) < 1


def steps_per_job(stack: Stack, shape: tuple[int, int], seconds: float) -> int:
    """Steps for a call of `work` that takes about so long."""
    return max(FEWEST_STEPS, round(seconds / (len(stack) * step_seconds(stack[0].settings, shape))))


def work(stack: Stack, data: Sequence[Dataset], progress: Progress, steps: int) -> Progress:
    """Train the stack, each network on its own data, for up to `steps` more steps."""
    end = stack[0].settings.steps
    if stack[0].model != "network":
        return Progress(end, outcomes=list(map(_yardstick, stack, data)))
    trainer = Trainer(list(map(member, stack, data)), progress.checkpoint)
    best, curves = dict(progress.best), dict(progress.curves)
    until = min(progress.step + steps, end)
    scored_at = [_scoring_steps(trial) for trial in stack]
    with np.errstate(all="ignore"):
        for step in sorted({until}.union(*scored_at)):
            if not trainer.step < step <= until:
                continue
            trainer.advance(step - trainer.step, halt_on_divergence=False)
            for i in (i for i, wanted in enumerate(scored_at) if step in wanted):
                params = trainer.params.network(i)
                if has_exploded(params.flat):
                    continue
                if stack[i].early_stopping:
                    loss = _validation_loss(params, data[i])
                    if i not in best or loss < best[i][0]:
                        best[i] = loss, step, params.flat.copy()
                else:
                    error = data[i].loss.error(network.outputs(params, data[i].test_x), data[i].test_y)
                    curves[i] = [*curves.get(i, ()), (step, float(error[0]))]
        if until < end:
            return Progress(until, trainer.checkpoint(), best, curves)
        outcomes = [_outcome(trainer, i, trial, data[i], best.get(i)) for i, trial in enumerate(stack)]
    return Progress(end, curves=curves, outcomes=outcomes)


def _held_out(data: Dataset) -> int:
    """The last so many training examples are early stopping's validation split."""
    return min(max(1, round(VALIDATION_SHARE * len(data.train_x))), MAX_VALIDATION)


def member(trial: Trial, data: Dataset) -> Member:
    """What the trainer is given: a bag's network gets its own sample, and others a smaller one."""
    settings, count = trial.settings, len(data.train_x)
    if trial.draw is not None:
        settings = replace(settings, seed=trial.draw)
    if trial.fold is not None:
        rest = ~choose.held_out(data, trial.seed, trial.fold)
        data = replace(data, train_x=data.train_x[rest], train_y=data.train_y[rest], flipped=())
    if trial.bootstrap is not None:
        stream = Stream(settings.seed, Purpose.BOOTSTRAP, trial.bootstrap)
        settings = replace(settings, seed=int(stream.integers(2**32, 1)[0]))
        chosen = stream.integers(count, count)
        data = replace(data, train_x=data.train_x[chosen], train_y=data.train_y[chosen], flipped=())
    if trial.early_stopping:
        kept = slice(count - _held_out(data))
        data = replace(data, train_x=data.train_x[kept], train_y=data.train_y[kept], flipped=())
    return Member(Recipe(settings), data)


def _scoring_steps(trial: Trial) -> set[int]:
    """The steps after which the network is scored along the way."""
    count = VALIDATIONS if trial.early_stopping else CURVE_POINTS if trial.curve else 0
    return {math.ceil(trial.settings.steps * n / count) for n in range(1, count + 1)}


def _validation_loss(params: Parameters, data: Dataset) -> float:
    held = slice(-_held_out(data), None)
    outputs = network.outputs(params, data.train_x[held])
    return float(data.loss.value(outputs, data.loss.targets(data.train_y[held]))[0])


def _outcome(
    trainer: Trainer, i: int, trial: Trial, data: Dataset, best: tuple[float, int, Floats] | None
) -> Outcome | None:
    """`data` is whole; the trainer has the part that this network trained on."""
    own = trainer.members[i].data
    params = Parameters(trainer.params.architecture, best[2]) if best else trainer.params.network(i)
    train = network.outputs(params, own.train_x[:TRAIN_EXAMPLES])[0]
    train_error = float(data.loss.error(train, own.train_y[:TRAIN_EXAMPLES]))
    if has_exploded(params.flat) or not train_error <= WILD:
        return None
    if trial.fold is not None:
        rows = Rows.of(network.outputs(params, data.train_x)[0], data.train_y, data)
        held = choose.held_out(data, trial.seed, trial.fold)
        return of_rows(rows._replace(errors=np.where(held, rows.errors, 0)))
    test = network.outputs(params, data.test_x)[0]
    if not np.isfinite(test).all():
        return None
    vote = None if trial.bootstrap is None else (data.loss.predict(test), data.test_y)
    stopped_at = best[1] if best else None
    return replace(_tested(test, trial, data), train_error=train_error, stopped_at=stopped_at, vote=vote)


def _yardstick(trial: Trial, data: Dataset) -> Outcome:
    test = (
        linear.outputs(linear.fit(data), data.test_x) if trial.model == "linear" else constant_outputs(data)
    )
    return _tested(test, trial, data)


def _tested(outputs: Floats, trial: Trial, data: Dataset) -> Outcome:
    return Outcome(
        float(data.loss.error(outputs, data.test_y)),
        test_loss=float(data.loss.value(outputs, data.loss.targets(data.test_y))),
        balanced_error=balanced_error(outputs, data),
        baseline=baseline(data),
        rows=None if trial.draw is None else Rows.of(outputs, data.test_y, data),
    )
