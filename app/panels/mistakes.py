"""Break it: each mistake's wrong line beside the right one, read from the code that runs."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from fastapi import APIRouter

from ...core.dropout import Dropout
from ...core.mistakes import MISTAKES
from ...core.names import METHOD_NAMES, capitalised
from ...core.relatives import GaussianDropout
from ...core.results import Result, about
from ...core.settings import SPECS

router = APIRouter()

NORMAL = "torch.randn_like(h)"
IN_PYTORCH = {  # right, then wrong
    "bernoulli": {
        "no_scaling": ("h * mask / keep", "h * mask"),
        "swapped_keep": ("nn.Dropout(p=1 - keep)", "nn.Dropout(p=keep)"),
        "dropout_at_test": ("F.dropout(h, 1 - keep, self.training)", "F.dropout(h, 1 - keep)"),
        "no_backward_mask": ("h * mask / keep", "h + (h * mask / keep - h).detach()"),
    },
    "gaussian": {
        "swapped_keep": (
            f"h * (1 + ((1 - keep) / keep)**0.5 * {NORMAL})",
            f"h * (1 + (keep / (1 - keep))**0.5 * {NORMAL})",
        ),
        "dropout_at_test": ("h * gate if self.training else h", "h * gate"),
        "no_backward_mask": ("h * gate", "h + (h * gate - h).detach()"),
    },
    "dropconnect": {
        "no_scaling": ("h @ (w * mask / keep)", "h @ (w * mask)"),
        "swapped_keep": ("h @ F.dropout(w, 1 - keep)", "h @ F.dropout(w, keep)"),
        "dropout_at_test": ("h @ F.dropout(w, 1 - keep, self.training)", "h @ F.dropout(w, 1 - keep)"),
        "no_backward_mask": ("h @ (w * mask / keep)", "h @ w + (h @ (w * mask / keep) - h @ w).detach()"),
    },
}
SUMMARIES = {  # where the mistake's own docstring speaks of dropout alone
    ("gaussian", "swapped_keep"): "Keep is read as the drop probability, so the noise has the wrong size.",
    ("gaussian", "dropout_at_test"): "The noise stays on at test time, so each prediction is a random one.",
    ("gaussian", "no_backward_mask"): "The backward pass leaves out the random multipliers, "
    "so the gradient is wrong.",
    (
        "dropconnect",
        "no_backward_mask",
    ): "The backward pass leaves out the mask, so dropped weights are blamed "
    "for an output they had no part in.",
}
# The presets are made for dropout. These changes make the mistake show as clearly under the other methods.
TO_SHOW: dict[tuple[str, str], dict[str, Any]] = {
    ("gaussian", "dropout_at_test"): {"label_noise": 0},
    ("dropconnect", "dropout_at_test"): {
        "dataset": "circles",
        "label_noise": 0,
        "hidden": [10],
        "keep": 0.25,
    },
}
RULES = {  # what is multiplied, by which line, and in PyTorch
    "bernoulli": ("value", Dropout.gate, "nn.Dropout(p=1 - keep)"),
    "gaussian": ("value", GaussianDropout.mask, IN_PYTORCH["gaussian"]["swapped_keep"][0]),
    "dropconnect": ("weight", Dropout.gate, IN_PYTORCH["dropconnect"]["swapped_keep"][0]),
}


class Line(Result):
    file: str
    number: int
    code: str = about("The line itself.", "return mask / self.keep")


class InPytorch(Result):
    right: str = about("The same step as PyTorch writes it.", "nn.Dropout(p=1 - keep)")
    wrong: str


class Mistake(Result):
    name: str = about("The value of the setting `mistake`.", "no_scaling")
    summary: str
    function: str = about("The first line of the one method that it overrides.")
    right: Line
    wrong: Line
    pytorch: InPytorch
    gate: Line = about("The method itself: what it multiplies by. The same for every mistake.")
    rule: str = about("The words that lead up to `gate`.", "Dropout multiplies each value by")
    rule_in_pytorch: str
    example: dict[str, Any] = about(
        "The body of a request for a new run in which the mistake does clear damage.",
        {"preset": "no_scaling", "method": "bernoulli"},
    )
    refusal: str | None = about("Why the method can't make this mistake. The rest is then dropout's.", None)


@router.get("/mistakes")
async def list_mistakes(method: str = "bernoulli") -> list[Mistake]:
    """The values of the setting `mistake`, each with its wrong line of source and the right one."""
    return [_describe(name, SPECS["method"].checked("method", method)) for name in MISTAKES]


@cache
def _describe(name: str, method: str) -> Mistake:
    if name not in IN_PYTORCH[method]:
        refusal = "Gaussian dropout can’t make this mistake: it has no scaling to leave out. "
        refusal += "The lines and the example are those of ordinary dropout."
        return replace(_describe(name, "bernoulli"), refusal=refusal)
    (wrong,) = filter(inspect.isfunction, vars(MISTAKES[name]).values())
    (multiplied, gate, in_pytorch), lines = RULES[method], IN_PYTORCH[method][name]
    return Mistake(
        name=name,
        summary=SUMMARIES.get((method, name)) or inspect.getdoc(MISTAKES[name]) or "",
        function=inspect.getsourcelines(wrong)[0][0].strip(),
        right=_last_line(getattr(Dropout, wrong.__name__)),
        wrong=_last_line(wrong),
        pytorch=InPytorch(right=lines[0], wrong=lines[1]),
        gate=_last_line(gate),
        rule=f"{capitalised(METHOD_NAMES[method])} multiplies each {multiplied} by",
        rule_in_pytorch=in_pytorch,
        example={"preset": name, "method": method, **TO_SHOW.get((method, name), {})},
        refusal=None,
    )


def _last_line(function: Callable[..., object]) -> Line:
    lines, first = inspect.getsourcelines(function)
    file = "/".join(function.__module__.split(".")[-2:]) + ".py"
    return Line(file=file, number=first + len(lines) - 1, code=lines[-1].strip())
