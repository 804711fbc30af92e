"""Calls the two functions, and notes what each number was multiplied by."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Bools, Floats
from .report import Finding

Forward = Callable[[Any, float, np.random.Generator, bool], tuple[Any, Any]]
Backward = Callable[[Any, Any], Any]
Shape = tuple[int, int]

TEST_PASSES = 8


class Unusable(ValueError):
    """The functions gave no numbers to judge."""

    def __init__(self, name: str, evidence: str) -> None:
        self.finding = Finding(name, evidence)
        super().__init__(str(self.finding))


@dataclass(frozen=True)
class Functions:
    """Calls someone's own forward and backward pass, and checks that their results have the right shape."""

    own_forward: Forward
    own_backward: Backward
    rng: np.random.Generator

    def forward(self, h: Floats, keep: float, training: bool) -> tuple[Floats, Any]:
        call = f"forward(h, {keep}, rng, {training}), with h of shape {h.shape},"
        result = _called(call, self.own_forward, h, keep, self.rng, training)
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise Unusable("wrong_shape", f"{call} returned {_described(result)}, not a pair.")
        return _like(h, result[0], f"{call} gave as its output"), result[1]

    def backward(self, gradient: Floats, cache: Any) -> Floats:
        call = f"backward(gradient, cache), with a gradient of shape {gradient.shape},"
        return _like(gradient, _called(call, self.own_backward, gradient, cache), f"{call} returned")


def _called(call: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        own = traceback.extract_tb(error.__traceback__)[1:2]
        where = "".join(f" (line {each.lineno}{f': {each.line}' * bool(each.line)})" for each in own)
        said = f": {error}" * bool(str(error))
        raise Unusable("exception", f"{call} raised {type(error).__name__}{said}{where}") from error


def _like(given: Floats, result: Any, what: str) -> Floats:
    try:
        array = np.array(result)
    except ValueError:  # ragged, such as a pair of an array and None
        array = np.array(None)
    if array.shape != given.shape or array.dtype.kind not in "biuf":
        raise Unusable("wrong_shape", f"{what} {_described(result)}.")
    return array.astype(given.dtype, copy=False)


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape} and type {value.dtype}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


class Seen(NamedTuple):
    """The factors of many passes over one h, each as (passes, examples, neurons)."""

    keep: float
    training: Floats
    backward: Floats
    test: Floats
    negative: Bools  # where h is below 0
    changed: list[str]  # a sentence for each call that wrote into its argument


def watch(functions: Functions, keep: float, shape: Shape, passes: int, source: np.random.Generator) -> Seen:
    h, gradient = _numbers(source, shape), _numbers(source, shape)
    changed: list[str] = []

    def factors(call: str, given: Floats, original: Floats, result: Floats) -> Floats:
        if count := np.count_nonzero(given != original):
            changed.append(f"After {call}, {count:,} of its {given.size:,} numbers were no longer the same.")
        return result / original

    def forward(training: bool) -> tuple[Floats, Any]:
        output, cache = functions.forward(given := h.copy(), keep, training)
        return factors("h was given to forward", given, h, output), cache

    def backward(cache: Any) -> Floats:
        result = functions.backward(given := gradient.copy(), cache)
        return factors("the gradient was given to backward", given, gradient, result)

    pairs = [(gate, backward(cache)) for gate, cache in (forward(True) for _ in range(passes))]
    training, back = map(np.array, zip(*pairs, strict=True))
    test = np.array([forward(False)[0] for _ in range(TEST_PASSES)])
    return Seen(keep, training, back, test, h < 0, changed)


def two_layers(functions: Functions, keep: float, shape: Shape) -> tuple[Floats, Floats]:
    """The first pass's factors, forward and backward, when a second pass comes between them."""
    first, cache = functions.forward(np.ones(shape), keep, True)
    _, second = functions.forward(np.ones(shape), keep, True)
    functions.backward(np.ones(shape), second)
    return first, functions.backward(np.ones(shape), cache)


def _numbers(source: np.random.Generator, shape: Shape) -> Floats:
    """Of both signs and far from 0, so that a result divided by them shows the factor."""
    return np.asarray(source.uniform(0.5, 4, shape) * source.choice([-1, 1], shape))
