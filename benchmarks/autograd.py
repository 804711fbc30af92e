"""PyTorch as a witness, over the real API: `python -m benchmarks.autograd`.

Given only the answer of `steps/{n}`, autograd must find the same loss and gradients. And the model that
`pytorch` writes out, fed a run's batches and masks, must arrive at the run's weights.
"""

import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from benchmarks.rest import call, train
from benchmarks.server import Server

TOLERANCE = 1e-4
STEPS = 20
KEEPS = {"keep": [0.8, 0.6, 0.7], "input_keep": 0.9}
ACTIVATIONS = {
    "relu": torch.relu,
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
    "maxout": lambda z: z.unflatten(-1, (2, -1)).max(dim=-2).values,
}
CASES: list[dict[str, Any]] = [
    *({"activation": name, "mask_per": mode} for name, mode in product(ACTIVATIONS, ("batch", "example"))),
    {"dataset": "curve", "optimizer": "sgd", "learning_rate": 0.001, "l2": 0.5},
    {
        "dataset": "digits",
        "hidden": [40, 30, 20],
        "optimizer": "momentum",
        "schedule": "cosine",
        "max_norm": 1.2,
    },
]


def largest_difference(found: list[Any], expected: list[Any]) -> float:
    return max(
        float((a.detach() - torch.tensor(b)).abs().max()) for a, b in zip(found, expected, strict=True)
    )


def check_gradients(step: dict[str, Any]) -> float:
    weights, biases = (
        [torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in step[name]]
        for name in ("weights", "biases")
    )
    z, targets = torch.tensor(step["inputs"], dtype=torch.float64), torch.tensor(step["targets"])
    for i, (mask, keep) in enumerate(zip(step["masks"], step["layer_keeps"], strict=True)):
        h = ACTIVATIONS[step["activation"]](z) if i else z
        z = (h * torch.tensor(mask) / keep) @ weights[i] + biases[i]
    if step["loss_function"] == "cross_entropy":
        loss = torch.nn.functional.cross_entropy(z, targets)
    else:
        loss = (z[:, 0] - targets).square().mean()
    found = [loss, *torch.autograd.grad(loss, weights + biases)]
    return largest_difference(found, [step["loss"], *step["weight_gradients"], *step["bias_gradients"]])


def check_written_model(source: str, steps: list[dict[str, Any]]) -> float:
    """Only the coins are replaced: each dropout layer still scales by its own argument."""
    written: dict[str, Any] = {}
    exec(source, written)
    linears = [layer for layer in written["model"] if isinstance(layer, torch.nn.Linear)]
    for layer, weights, biases in zip(linears, steps[0]["weights"], steps[0]["biases"], strict=True):
        layer.load_state_dict({"weight": torch.tensor(weights).T, "bias": torch.tensor(biases)})
    masks: list[Any] = []
    for layer in written["model"]:
        if isinstance(layer, torch.nn.Dropout):
            layer.register_forward_hook(lambda dropout, h, _: h[0] * masks.pop(0) / (1 - dropout.p))
    for step in steps[:-1]:
        masks += map(torch.tensor, step["masks"])
        written["train_step"](torch.tensor(step["inputs"]), torch.tensor(step["targets"]))
    found = [layer.weight.T for layer in linears] + [layer.bias for layer in linears]
    return largest_difference(found, steps[-1]["weights"] + steps[-1]["biases"])


def main() -> None:
    print(f"Largest difference from PyTorch {torch.__version__} (at most {TOLERANCE:g} is allowed)")
    print(f"{'':26}{'loss, gradients':>16}{f'weights at step {STEPS}':>22}")
    differences = []
    with TemporaryDirectory() as folder, Server(Path(folder) / "data") as server:
        for case in CASES:
            run = train(server.url, steps=STEPS, **KEEPS, **case)
            steps = [call(f"{run}/steps/{n}") for n in range(1, STEPS + 1)]
            gradients = max(map(check_gradients, steps))
            weights = check_written_model(call(f"{run}/pytorch"), steps)
            label = " ".join(each for each in case.values() if isinstance(each, str))
            print(f"{label:26}{gradients:16.1e}{weights:22.1e}")
            differences += [gradients, weights]
    if not all(each <= TOLERANCE for each in differences):
        sys.exit("PyTorch disagrees.")


if __name__ == "__main__":
    main()
