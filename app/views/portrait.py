"""How each of a run's networks does after the latest step."""

from typing import Any

from app.views import samples
from app.views.packing import rounded
from app.views.sketch import probe, sketch
from core import metrics
from core.trainer import Trainer


def portrait(trainer: Trainer) -> dict[str, Any]:
    data = trainer.data
    predictions = data.loss.predict(metrics.answers(trainer, probe(data)))
    scores = rounded(metrics.scores(trainer), 5)
    networks = {}
    for i, name in enumerate(trainer.recipe.networks()):
        drawn = sketch(data, predictions[i])
        if data.image:
            drawn |= samples.features(data, trainer.params.network(i))
        networks[name] = {"scores": dict(zip(metrics.SCORES, scores[i], strict=True)), "sketch": drawn}
    return {"step": trainer.step, "networks": networks}
