"""How a gradient becomes a change of the weights.

Each rule takes the gradient and its own memory, and leaves the amount to subtract from the weights in
`gradient`. They work in place, because at these sizes making an array costs as much as filling it.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.settings import Settings

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
_FADE_1, _FADE_2 = np.array(BETA_1, np.float32), np.array(BETA_2, np.float32)  # quicker as arrays


def sgd(gradient: Floats, memory: Sequence[Floats], learning_rate: float, momentum: float, step: int) -> None:
    gradient *= learning_rate


def with_momentum(
    gradient: Floats, memory: Sequence[Floats], learning_rate: float, momentum: float, step: int
) -> None:
    """Move along a fading sum of past gradients. A dropped neuron's weights coast on."""
    (velocity,) = memory
    velocity *= momentum
    velocity += gradient
    np.multiply(velocity, learning_rate, out=gradient)


def adam(
    gradient: Floats, memory: Sequence[Floats], learning_rate: float, momentum: float, step: int
) -> None:
    """Move by mean(g) / (sqrt(mean(g^2)) + epsilon), with fading means (Kingma and Ba, 2015).

    The memory holds fading sums. Dividing a sum by the total of its weights makes it the paper's
    bias-corrected mean, and doing so on the two scalars saves passes over the arrays.
    """
    total, total_of_squares = memory
    total *= _FADE_1
    total += gradient
    gradient *= gradient
    total_of_squares *= _FADE_2
    total_of_squares += gradient
    weight = (1 - BETA_1**step) / (1 - BETA_1)
    root_weight = math.sqrt((1 - BETA_2**step) / (1 - BETA_2))
    np.sqrt(total_of_squares, out=gradient)
    gradient += EPSILON * root_weight
    np.divide(total, gradient, out=gradient)
    gradient *= learning_rate * root_weight / weight


class Optimizer(NamedTuple):
    rule: Callable[[Floats, Sequence[Floats], float, float, int], None]
    memories: int  # numbers remembered for each parameter


OPTIMIZERS = {"sgd": Optimizer(sgd, 0), "momentum": Optimizer(with_momentum, 1), "adam": Optimizer(adam, 2)}


def learning_rate_at(settings: Settings, step: int) -> float:
    if settings.schedule == "cosine":
        return settings.learning_rate * (1 + math.cos(math.pi * (step - 1) / settings.steps)) / 2
    return settings.learning_rate
