"""What the answers of all analyses share."""

from typing import Annotated, Any, TypedDict

from pydantic import BaseModel, Field

from core.trainer import Trainer

Sketch = Annotated[
    dict[str, Any], Field(description="A network's answers, packed for the page. Its form may change.")
]
Examples = Annotated[int, Field(description="Test examples used: all, or an even sample of a large set.")]


class Answer(BaseModel):
    step: int = Field(examples=[3000])
    mistake: str | None = Field(description="The bug that this run trains with on purpose.", examples=[None])


class Heading(TypedDict):
    step: int
    mistake: str | None


def heading(trainer: Trainer) -> Heading:
    return {"step": trainer.step, "mistake": trainer.recipe.settings.mistake}
