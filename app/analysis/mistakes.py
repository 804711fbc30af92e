"""Each mistake's wrong line beside the right one, read from the code that runs."""

import inspect
from collections.abc import Callable
from functools import cache

from pydantic import BaseModel, Field

from core.mistakes import RULES, Rules


class Line(BaseModel):
    number: int = Field(description="In core/mistakes.py.")
    code: str = Field(examples=["return forward_gate"])


class Mistake(BaseModel):
    name: str = Field(description="The value of the setting `mistake`.", examples=["no_backward_mask"])
    summary: str
    function: str = Field(description="The first line of the one rule that it overrides.")
    right: Line
    wrong: Line


def _last_line(function: Callable[..., object]) -> Line:
    lines, first = inspect.getsourcelines(function)
    return Line(number=first + len(lines) - 1, code=lines[-1].strip())


def _describe(name: str, rules: type[Rules]) -> Mistake:
    (wrong,) = filter(inspect.isfunction, vars(rules).values())
    return Mistake(
        name=name,
        summary=inspect.getdoc(rules) or "",
        function=inspect.getsourcelines(wrong)[0][0].strip(),
        right=_last_line(getattr(Rules, wrong.__name__)),
        wrong=_last_line(wrong),
    )


@cache
def describe_all() -> list[Mistake]:
    return [_describe(name, type(rules)) for name, rules in RULES.items() if name]
