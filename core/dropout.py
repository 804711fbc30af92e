"""Inverted dropout.

Every neuron gets a coin of its own that says "stay" with probability `keep`. A neuron that loses
sends 0. A neuron that stays sends h / keep, so on average it sends

    keep * (h / keep) + (1 - keep) * 0 = h,

which is just what it sends at test time, when nothing in this file is called.
"""

from core.arrays import Bools, Floats


def flip(uniforms: Floats, keep: float) -> Bools:
    """The mask: one coin per neuron, True for those that stay. `uniforms` are random in [0, 1)."""
    return uniforms < keep


def gate(mask: Bools, keep: float, dtype: type = float) -> Floats:
    """What each neuron is multiplied by in this step: 1 / keep if it stays, 0 if it is dropped."""
    return mask.astype(dtype) / keep


def forward(h: Floats, gate: Floats) -> Floats:
    """Silence the dropped neurons and scale up the rest."""
    return h * gate


def backward(gradient: Floats, gate: Floats) -> Floats:
    """The derivative of h * gate is the same gate, so no gradient reaches a dropped neuron."""
    return gradient * gate
