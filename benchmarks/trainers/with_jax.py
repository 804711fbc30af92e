"""JAX: one compiled program, `vmap` over the networks of a `scan` over the steps.

Masks and batches are drawn before the scan, which is quicker than drawing them inside it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.trainers import CURVE_STEPS
from core import masks
from core.batches import Member
from core.optimizers import BETA_1, BETA_2, EPSILON
from core.settings import Settings


def prepare(members: Sequence[Member], curves: bool) -> Callable[[], list[float]]:
    settings, data = members[0].recipe.settings, members[0].data
    keeps = np.array([member.recipe.settings.layer_keeps for member in members], np.float32)
    seeds = np.array([member.recipe.settings.seed for member in members])
    arrays = [
        np.stack([getattr(member.data, name) for member in members])
        for name in ("train_x", "train_y", "test_x", "test_y")
    ]
    widths, dropped = (data.inputs, *settings.hidden, data.outputs), (keeps < 1).any(axis=0)
    program = jax.jit(jax.vmap(partial(_train, settings, widths, dropped, curves)))
    return lambda: jax.block_until_ready(program(seeds, keeps, *arrays))[0].tolist()


def _forward(params: Any, h: Any, gates: Any = None) -> Any:
    for i, (weights, biases) in enumerate(params):
        h = jax.nn.relu(h) if i else h
        h = h if gates is None or gates[i] is None else h * gates[i]
        h = h @ weights + biases
    return h


def _cross_entropy(outputs: Any, y: Any) -> Any:
    return -(jax.nn.one_hot(y, outputs.shape[-1]) * jax.nn.log_softmax(outputs)).sum(-1).mean()


def _score(params: Any, x: Any, y: Any) -> Any:
    outputs = _forward(params, x)
    return _cross_entropy(outputs, y), (outputs.argmax(-1) != y).mean()


def _update(settings: Settings, state: Any, gradients: Any, step: Any) -> Any:
    params, first, second = state
    rate = settings.learning_rate
    if settings.optimizer == "adam":
        first = jax.tree.map(lambda m, g: BETA_1 * m + (1 - BETA_1) * g, first, gradients)
        second = jax.tree.map(lambda v, g: BETA_2 * v + (1 - BETA_2) * g * g, second, gradients)
        a, b = rate / (1 - BETA_1**step), 1 / (1 - BETA_2**step)
        params = jax.tree.map(lambda w, m, v: w - a * m / (jnp.sqrt(b * v) + EPSILON), params, first, second)
    else:
        first = jax.tree.map(lambda m, g: settings.momentum * m + g, first, gradients)
        params = jax.tree.map(lambda w, m: w - rate * m, params, first)
    if limit := settings.max_norm:
        params = [(w / jnp.maximum(jnp.linalg.norm(w, axis=0) / limit, 1), b) for w, b in params]
    return params, first, second


def _train(
    settings: Settings, widths: tuple[int, ...], dropped: Any, curves: bool, seed: Any, keeps: Any, *data: Any
) -> Any:
    train_x, train_y, test_x, test_y = data
    steps, seen = settings.steps, settings.steps * settings.batch_size
    keys = iter(jax.random.split(jax.random.key(seed), 2 * len(widths)))
    params = [
        (jax.random.normal(next(keys), shape) * (2 / shape[0]) ** 0.5, jnp.zeros(shape[1]))
        for shape in pairwise(widths)
    ]
    epochs = jax.random.split(next(keys), seen // len(train_x) + 1)
    order = jax.vmap(lambda key: jax.random.permutation(key, len(train_x)))(epochs).ravel()[:seen]
    gates = [
        jax.random.bernoulli(next(keys), keeps[i], (steps, masks.rows(settings), units)) / keeps[i]
        if dropped[i]
        else None
        for i, units in enumerate(widths[:-1])
    ]

    def one_step(state: Any, given: Any) -> Any:
        step, batch, gates = given
        gradients = jax.grad(lambda p: _cross_entropy(_forward(p, train_x[batch], gates), train_y[batch]))
        return _update(settings, state, gradients(state[0]), step), None

    def one_point(state: Any, given: Any) -> Any:
        state, _ = jax.lax.scan(one_step, state, given)
        return state, (_score(state[0], train_x, train_y), _score(state[0], test_x, test_y))

    zeros = jax.tree.map(jnp.zeros_like, params)
    given = jnp.arange(1.0, steps + 1), order.reshape(steps, -1), gates
    if curves:
        given = jax.tree.map(lambda each: each.reshape(-1, CURVE_STEPS, *each.shape[1:]), given)
    state, history = jax.lax.scan(one_point if curves else one_step, (params, zeros, zeros), given)
    return _score(state[0], test_x, test_y)[1], history
