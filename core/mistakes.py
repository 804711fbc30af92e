"""Four classic ways to get dropout wrong. Each overrides one line of the correct rules."""

import numpy as np

from core import dropout
from core.arrays import Bools, Floats


class Rules:
    """Dropout done right."""

    def keep(self, keep: float) -> float:
        return keep

    def forward_gate(self, mask: Bools, keep: float) -> Floats:
        return dropout.gate(mask, keep, np.float32)

    def backward_gate(self, forward_gate: Floats) -> Floats:
        return forward_gate

    def drops_at_test(self) -> bool:
        return False


class NoScaling(Rules):
    """Survivors are not scaled up, so each layer gets more input at test time than it trained on."""

    def forward_gate(self, mask: Bools, keep: float) -> Floats:
        return mask.astype(np.float32)


class SwappedKeep(Rules):
    """The keep probability is handed to a library that expects the drop probability."""

    def keep(self, keep: float) -> float:
        return round(1 - keep, 12) or 1.0  # a layer with keep 1 has no dropout to get wrong


class DropoutAtTest(Rules):
    """Masks stay on at test time, so each prediction comes from one random thinned network."""

    def drops_at_test(self) -> bool:
        return True


class NoBackwardMask(Rules):
    """The gradient skips the gate, so dropped neurons are blamed for an output they had no part in."""

    def backward_gate(self, forward_gate: Floats) -> Floats:
        return np.ones_like(forward_gate)


RULES: dict[str | None, Rules] = {
    None: Rules(),
    "no_scaling": NoScaling(),
    "swapped_keep": SwappedKeep(),
    "dropout_at_test": DropoutAtTest(),
    "no_backward_mask": NoBackwardMask(),
}
