"""The arithmetic that took one weight or bias from its gradient to its new value."""

import numpy as np

from ..arrays import Floats
from ..parameters import Parameters
from ..training import masks
from ..training.optimizers import BETA_1, BETA_2, EPSILON, OPTIMIZERS, learning_rate
from ..training.record import Record
from ..training.trainer import Trainer
from .arithmetic import (
    FEWEST_DIGITS,
    ONE,
    PI,
    Expression,
    Line,
    call,
    column,
    digits_to_tell,
    exact,
    given,
    line,
    number,
    rounded,
)


class Update:
    """`gap` is the index of a weight matrix, and `i` and `j` are a row and a column of it."""

    def __init__(self, trainer: Trainer, record: Record, example: int) -> None:
        self.record, self.settings, self.example = record, record.settings, example
        self.rate = learning_rate(record.settings, record.step)
        _, _, *state = trainer.checkpoint().arrays
        self.state = [Parameters(record.before.architecture, each[:1]) for each in state]  # after the step

    def of_weight(self, gap: int, i: int, j: int) -> list[Line]:
        record, l2, limit = self.record, self.settings.l2, self.settings.max_norm
        sent, at_sum = record.layers[gap].sent[0, :, i], record.at_sums[gap][0, :, j]
        own = number(sent[self.example]) * number(at_sum[self.example])
        old, gradients = record.before.weights[gap][0, :, j], record.gradients.weights[gap][0, :, j]
        rule = "sent × gradient at the sum"
        gates = np.array([record.weight_gates(gap, each, backward=True)[i, j] for each in range(len(sent))])
        if masks.on_weights(self.settings) and self.settings.layer_keeps[gap] < 1:
            rule += " × 1, the mistake" if self.settings.mistake == "no_backward_mask" else " × gate"
            own *= number(gates[self.example])
        lines = self._gradient(rule, own, sent * at_sum * gates, gradients[i])
        if l2:
            decayed = number(gradients[i]) + exact(l2) * number(old[i])
            gradients = gradients + l2 * old
            lines.append(line("With L2: gradient + L2 × weight", decayed, gradients[i]))
        if l1 := self.settings.l1:
            pulled = number(gradients[i]) + exact(l1) * exact(int(np.sign(old[i])))
            gradients = gradients + l1 * np.sign(old)
            lines.append(line("With L1: gradient + L1 × the weight's sign", pulled, gradients[i]))
        moves, moving = self._moves(gradients, [each.weights[gap][0, :, j] for each in self.state], i)
        new = record.after.weights[gap][0, i, j]
        if limit is None:
            return [*lines, *moving, _moved("New weight", old[i], moves[i], new)]
        moved = old - moves
        others, length = np.square(np.delete(moved, i), dtype=np.float64).sum(), np.linalg.norm(moved)
        shrunk = number(moved[i]) * call("min", ONE, exact(limit) / number(length))
        return [
            *lines,
            *moving,
            _moved("Moved", old[i], moves[i], moved[i]),
            given("The squares of the other incoming weights add up to", others),
            line("Length of the incoming weights", call("√", number(moved[i]) ** 2 + number(others)), length),
            line("New weight, within max-norm", shrunk, new, digits_to_tell(new, old[i])),
        ]

    def of_bias(self, gap: int, j: int) -> list[Line]:
        record = self.record
        at_sum, gradients = record.at_sums[gap][0, :, j], record.gradients.biases[gap][0, 0]
        moves, moving = self._moves(gradients, [each.biases[gap][0, 0] for each in self.state], j)
        return [
            *self._gradient("the gradient at the sum", number(at_sum[self.example]), at_sum, gradients[j]),
            *moving,
            _moved(
                "New bias", record.before.biases[gap][0, 0, j], moves[j], record.after.biases[gap][0, 0, j]
            ),
        ]

    def _gradient(self, rule: str, own: Expression, of_each_example: Floats, total: float) -> list[Line]:
        if len(of_each_example) == 1:
            return [line(f"Gradient: {rule}", own, total)]
        others = number(np.delete(of_each_example, self.example).sum(dtype=np.float64))
        return column(
            [(f"This example: {rule}", own), ("The rest of the batch adds", others)], "Gradient", total
        )

    def _moves(self, gradients: Floats, state: list[Floats], i: int) -> tuple[Floats, list[Line]]:
        """What the optimiser subtracts for each of these gradients, and the working of the one at `i`."""
        settings, step = self.settings, self.record.step
        earlier = self._earlier(state, gradients)
        moves = gradients.copy()
        OPTIMIZERS[settings.optimizer].rule(settings, step, moves, [each.copy() for each in earlier])
        gradient, learning_rate, lines = number(gradients[i]), exact(self.rate), []
        if settings.schedule == "cosine":
            wave = ONE + call("cos", PI * exact(step - 1) / exact(settings.steps))
            lines.append(
                line(
                    "Learning rate, from the cosine schedule",
                    exact(settings.learning_rate) * wave / exact(2),
                    self.rate,
                )
            )
            learning_rate = number(self.rate)
        if settings.optimizer == "sgd":
            lines.append(line("Move: learning rate × gradient", learning_rate * gradient, moves[i]))
        elif settings.optimizer == "momentum":
            velocity = exact(settings.momentum) * number(earlier[0][i]) + gradient
            lines.append(line("Velocity: momentum × old velocity + gradient", velocity, state[0][i]))
            lines.append(
                line("Move: learning rate × velocity", learning_rate * number(state[0][i]), moves[i])
            )
        else:
            m, of_m = _adams_mean("m", "gradient", BETA_1, earlier[0][i], gradient, state[0][i], step)
            v, of_v = _adams_mean("v", "gradient²", BETA_2, earlier[1][i], gradient**2, state[1][i], step)
            move = learning_rate * m / (call("√", v) + exact(EPSILON))
            lines += [*of_m, *of_v, line("Move: learning rate × m ÷ (√v + ε)", move, moves[i])]
        return moves, lines

    def _earlier(self, state: list[Floats], gradients: Floats) -> list[Floats]:
        """The optimiser's state as the step found it. Training keeps no copy, so the step is undone."""
        decays = [BETA_1, BETA_2] if self.settings.optimizer == "adam" else [self.settings.momentum]
        return [
            (now - added) / decay if decay and self.record.step > 1 else np.zeros_like(now)
            for now, added, decay in zip(state, [gradients, gradients**2], decays, strict=False)
        ]


def _adams_mean(
    name: str, of: str, beta: float, earlier: float, newest: Expression, now: float, step: int
) -> tuple[Expression, list[Line]]:
    """A moving average, corrected for its start at 0. The trainer holds it ÷ (1 − beta)."""
    mean = (1 - beta) * float(now)
    corrected = mean / (1 - beta**step)
    averaging = exact(beta) * number((1 - beta) * earlier) + exact(1 - beta) * newest
    return number(corrected), [
        line(f"Moving average of {of}", averaging, mean),
        line(f"{name}: corrected for its start at 0", number(mean) / (ONE - exact(beta) ** step), corrected),
    ]


def _moved(label: str, old: float, move: float, new: float) -> Line:
    digits = digits_to_tell(new, old)
    step = exact(rounded(move)) if digits > FEWEST_DIGITS else number(move)  # only the old needs more digits
    return line(f"{label}: old − move", number(old) - step, new, digits)
