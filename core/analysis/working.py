"""One step's arithmetic for one example, line by line, along a path of one neuron in each layer.

Layer 0 is the input. A layer's weighted sums are `record.layers[layer - 1].z`, and the gradient at them is
`record.at_sums[layer - 1]`.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..arrays import Floats
from ..results import Result, about
from ..training import masks
from ..training.record import Record
from ..training.trainer import Trainer
from . import graph, working_gate
from .arithmetic import (
    ONE,
    Doubles,
    Line,
    Term,
    call,
    column,
    digits_to_tell,
    exact,
    given,
    line,
    number,
    printed,
)
from .working_update import Update

MOST_TERMS = 6  # of a longer sum, the largest are written out and the rest are given as one
LARGEST_EXPONENT = 80  # a calculator's exp overflows soon after this
SMALLEST_PROBABILITY = 1e-30  # float32 loses its digits not far below


class Block(Result):
    title: str
    lines: list[Line]


class NeuronWorking(Result):
    unit: int = about("The neuron of this layer that is worked out.")
    forward: list[Block]
    backward: list[Block] = about("Empty for an input.")
    update: list[Block] = about("Its bias, and its weight from the neuron worked out in the layer before.")


class Working(Result):
    layers: list[NeuronWorking] = about("The input, each hidden layer and the output.")
    loss: list[Block]


def work_out(trainer: Trainer, record: Record, example: int, chosen: Mapping[int, int]) -> Working:
    """`chosen` gives a neuron for some layers. In the others, one that matters in this step is taken."""
    path, update = _Path(record, example, chosen), Update(trainer, record, example)
    layers = [
        NeuronWorking(
            unit=unit,
            forward=path.forward(layer),
            backward=path.backward(layer) if layer else [],
            update=path.updated(layer, update) if layer else [],
        )
        for layer, unit in enumerate(path.units)
    ]
    return Working(layers=layers, loss=path.loss())


class _Path:
    def __init__(self, record: Record, example: int, chosen: Mapping[int, int]) -> None:
        self.record, self.example = record, example
        self.data, self.settings = record.data, record.settings
        self.widths = record.before.architecture.widths
        self.last = len(self.widths) - 1
        self.weights = [each[0] for each in record.before.weights]
        self.values = [each.h[0, example] for each in record.layers]
        self.sent = [each.sent[0, example] for each in record.layers]
        self.sums = {i + 1: each.z[0, example] for i, each in enumerate(record.layers)}
        self.at_sums = {i + 1: each[0, example] for i, each in enumerate(record.at_sums)}
        self.targets = record.batch.targets[0, example]
        self.answers = self.data.loss.predict(record.layers[-1].z)[0, example]
        telling = [int(np.abs(each).argmax()) for each in (*self.sent, self.targets)]
        self.units = [chosen.get(layer, unit) for layer, unit in enumerate(telling)]

    def forward(self, layer: int) -> list[Block]:
        if layer == 0:
            dropout = self._dropout(0) if self.settings.layer_keeps[0] < 1 else []
            return [Block(title=self.data.features[self.units[0]], lines=[self._input(), *dropout])]
        blocks = [block for j in self._columns(layer) for block in self._weighted_sum(layer, j)]
        if layer < self.last:
            blocks.append(
                Block(title="What it sends", lines=[self._activation(layer), *self._dropout(layer)])
            )
        return blocks

    def loss(self) -> list[Block]:
        record, size = self.record, self.settings.batch_size
        outputs, targets = record.layers[-1].z[0], record.batch.targets[0]
        losses = self.data.loss.value(outputs[:, None], targets[:, None])
        own = losses[self.example]
        if self.data.classes:
            softmax, scored = self._cross_entropy(own)
            blocks, lines = [softmax], [scored]
        else:
            scaled = ", standardised" if self.data.target_scale != 1 else ""
            blocks, miss = [], number(self.answers[0]) - number(self.targets[0])
            lines = [
                given(f"Target{scaled}", self.targets[0]),
                line("Loss: (output − target)²", miss**2, own),
            ]
        if size > 1:
            others = np.delete(losses, self.example).sum()
            mean = (number(own) + number(others)) / exact(size)
            lines += [
                given("The rest of the batch adds", others),
                line("Batch loss: the mean", mean, record.loss),
            ]
        return [*blocks, Block(title="The loss", lines=lines)]

    def backward(self, layer: int) -> list[Block]:
        if layer == self.last:
            return [Block(title=f"The gradient at {self._name(layer)}", lines=[self._output_gradient()])]
        unit, gates = self.units[layer], self._weight_gates(layer, backward=True)
        weights, gradients = self.weights[layer][unit], self.at_sums[layer + 1]
        terms = _products(
            gradients,
            weights,
            None if gates is None else gates[unit],
            self._columns(layer + 1),
            lambda j: f"Gradient at {self._sum_name(layer + 1, j)}",
        )
        arriving = gradients @ (weights if gates is None else weights * gates[unit])
        gate = self.record.gates(layer, self.example, backward=True)[unit]
        rule = "1, the mistake" if self.settings.mistake == "no_backward_mask" else "gate"
        through = line(f"Through: what arrives × {rule}", number(arriving) * number(gate), arriving * gate)
        if masks.on_weights(self.settings):
            through = given("Through: all of it, as no neuron is dropped", arriving)
        slopes = [each for j in self._columns(layer) for each in self._slope(layer, j, arriving * gate)]
        return [
            Block(title=f"What arrives at {self._name(layer)}", lines=column(terms, "Arriving", arriving)),
            Block(title="What gets through", lines=[through, *slopes]),
        ]

    def updated(self, layer: int, update: Update) -> list[Block]:
        source, blocks = self.units[layer - 1], []
        for j in self._columns(layer):
            name = self._sum_name(layer, j)
            title = f"The weight from {self._name(layer - 1)} to {name}"
            blocks.append(Block(title=title, lines=update.of_weight(layer - 1, source, j)))
            blocks.append(Block(title=f"The bias of {name}", lines=update.of_bias(layer - 1, j)))
        return blocks

    def _name(self, layer: int) -> str:
        return f"{layer}:{self.units[layer]}"

    def _columns(self, layer: int) -> range:
        """Where the neuron's weighted sums are among its layer's. Maxout has two."""
        return range(self.units[layer], len(self.sums[layer]), self.widths[layer])

    def _sum_name(self, layer: int, j: int) -> str:
        return graph.sum_id(layer, j, self.record.before.architecture)

    def _input(self) -> Line:
        x = self.values[0][self.units[0]]
        unit = self.data.units[self.units[0]] if self.data.units else None
        if unit is None or (unit.mean, unit.scale) == (0, 1):  # as for each value of a category
            return given("Value, from the data", x)
        if x == 0:  # a missing cell or a constant column, which has no cell to start from
            return given("Value, standardised", x)
        decimals = 5 - int(np.floor(np.log10(unit.scale)))  # beyond them is float32's noise
        cell = exact(round(float(x) * unit.scale + unit.mean, decimals))
        return line(
            "Value, standardised: (cell − mean) ÷ standard deviation",
            (cell - number(unit.mean)) / number(unit.scale),
            x,
        )

    def _weighted_sum(self, layer: int, j: int) -> list[Block]:
        source, name, gates = self.units[layer - 1], self._sum_name(layer, j), self._weight_gates(layer - 1)
        terms = _products(
            self.sent[layer - 1],
            self.weights[layer - 1][:, j],
            None if gates is None else gates[:, j],
            [source],
            lambda i: f"Sent by {layer - 1}:{i}",
        )
        bias = number(self.record.before.biases[layer - 1][0, 0, j])
        total = Block(
            title=f"The sum of {name}", lines=column([*terms, ("Bias", bias)], "Sum", self.sums[layer][j])
        )
        if gates is None:
            return [total]
        gating = working_gate.of_weight(self.record, layer - 1, gates[source, j])
        return [Block(title=f"The weight from {self._name(layer - 1)} to {name}", lines=[gating]), total]

    def _activation(self, layer: int) -> Line:
        sums, h = self.sums[layer][self._columns(layer)], self.values[layer][self.units[layer]]
        z, near_one = number(sums[0]), digits_to_tell(abs(h), 1)
        match self.settings.activation:
            case "relu":
                return line("Value: ReLU of the sum", call("max", exact(0), z), h)
            case "tanh":
                return line("Value: tanh of the sum", call("tanh", z), h, near_one)
            case "sigmoid":
                return line(
                    "Value: sigmoid of the sum", ONE / (ONE + call("exp", number(-sums[0]))), h, near_one
                )
            case _:
                return line("Value: the larger sum", call("max", z, number(sums[1])), h)

    def _dropout(self, layer: int) -> list[Line]:
        if masks.on_weights(self.settings):
            return []
        unit, gates = self.units[layer], self.record.gates(layer, self.example)
        sent = number(self.values[layer][unit]) * number(gates[unit])
        gating = working_gate.of_neuron(self.record, self.example, layer, unit)
        return [*gating, line("Sent: value × gate", sent, self.sent[layer][unit])]

    def _weight_gates(self, layer: int, backward: bool = False) -> Floats | None:
        """Of the weights that leave a layer, if DropConnect is at work on them."""
        is_thinned = masks.on_weights(self.settings) and self.settings.layer_keeps[layer] < 1
        return self.record.weight_gates(layer, self.example, backward) if is_thinned else None

    def _cross_entropy(self, loss: float) -> tuple[Block, Line]:
        """Softmax for the chosen output and the label's, and the loss that follows."""
        sums, right = self.sums[self.last].astype(np.float64), int(self.targets.argmax())
        wanted = sorted({self.units[-1], right})
        shift = sums.max() if abs(sums.max()) > LARGEST_EXPONENT else 0.0
        odds, rule = np.exp(sums - shift), "exp(sum − largest sum)" if shift else "exp(sum)"

        def term(k: int) -> Term:
            exponent = number(sums[k]) - number(shift) if shift else number(sums[k])
            return f"{rule} of {self.last}:{k}", call("exp", exponent)

        total = odds.sum()
        lines = column(_largest(odds, wanted, term), "Total", total, digits_to_tell(self.answers.max(), 1))
        for k in wanted:
            share, answer = number(odds[k]) / number(total), self.answers[k]
            lines.append(
                line(f"Probability at {self.last}:{k}: its share", share, answer, digits_to_tell(answer, 1))
            )
        if self.answers[right] > SMALLEST_PROBABILITY:
            scored = line(
                "Loss: −ln(the label's probability)", call("−ln", number(self.answers[right])), loss
            )
        else:
            logs = call("ln", number(total)) - number(sums[right] - shift)
            scored = line("Loss: ln(total) − the label's exponent", logs, loss)
        return Block(title="Softmax", lines=lines), scored

    def _output_gradient(self) -> Line:
        unit, size = self.units[-1], self.settings.batch_size
        miss, rule = number(self.answers[unit]) - number(self.targets[unit]), "probability − target"
        if not self.data.classes:
            miss, rule = exact(2) * miss, "2 × (output − target)"
        elif size > 1:
            rule = f"({rule})"
        if size > 1:
            miss, rule = miss / exact(size), f"{rule} ÷ batch size"
        return line(f"Gradient: {rule}", miss, self.at_sums[self.last][unit])

    def _slope(self, layer: int, j: int, through: float) -> list[Line]:
        sums, values = self.sums[layer], self.values[layer]
        slope = self.record.before.activation.backward(np.ones_like(values), sums, values)[j]
        h, name = number(values[self.units[layer]]), self._sum_name(layer, j)
        match self.settings.activation:
            case "relu":
                found = given(f"ReLU's slope, as the sum {printed(sums[j])} {'>' if slope else '≤'} 0", slope)
            case "tanh":
                found = line("Slope: 1 − value²", ONE - h**2, slope)
            case "sigmoid":
                found = line("Slope: value × (1 − value)", h * (ONE - h), slope)
            case _:
                found = given(f"Slope, as the sum of {name} {'won' if slope else 'lost'}", slope)
        gradient = number(through) * number(slope)
        return [found, line(f"Gradient at {name}: through × slope", gradient, self.at_sums[layer][j])]


def _products(
    numbers: Floats, weights: Floats, gates: Floats | None, always: Sequence[int], label: Callable[[int], str]
) -> list[Term]:
    """The terms of `numbers @ weights`, with DropConnect's `gates` on the weights if there are any."""

    def term(i: int) -> Term:
        name, product = f"{label(i)} × weight", number(numbers[i]) * number(weights[i])
        return (name, product) if gates is None else (f"{name} × gate", product * number(gates[i]))

    return _largest(numbers.astype(np.float64) * weights * (1 if gates is None else gates), always, term)


def _largest(values: Doubles, always: Sequence[int], term: Callable[[int], Term]) -> list[Term]:
    """A sum's terms. A long one has its small terms as one, except those at `always`."""
    rank = np.abs(values)
    rank[always] = np.inf
    order = np.argsort(-rank, kind="stable")
    shown, rest = np.split(order, [MOST_TERMS - 1 if len(order) > MOST_TERMS else MOST_TERMS])
    terms = [term(i) for i in sorted(shown.tolist())]
    if len(rest):
        terms.append((f"The other {len(rest):,} add up to", number(values[rest].sum())))
    return terms
