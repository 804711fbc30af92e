"""A scene's facts and right answer. They come from its finished run, whatever a viewer has done since."""

from ...core.results import Result, about
from ..caller import Caller
from ..encoding import from_json
from ..errors import Refusal
from ..experiments.manager import Experiments
from ..runs.dependencies import Ask
from ..runs.manager import Runs
from . import conditions, facts
from .hints import hint
from .scene import Fault, Scene


class SceneAnswer(Result):
    right: int | None = about("The option that is right, counting from 0.")
    version: str = about("Changes when the question or its options are edited.")
    facts: dict[str, str] = about(
        "The figures that the scene can quote, ready to print.", {"twin_error": "17.4%"}
    )
    conditions: dict[str, bool] = about("Whether each condition in the scene holds.")


async def work_out(scene: Scene, runs: Runs, experiments: Experiments, caller: Caller) -> SceneAnswer:
    """A fault in the scene is a 422 that names its file and line."""
    if scene.fault:
        raise Refusal(422, scene.fault, "scene")
    run = await runs.example(scene.preset)
    try:
        if (scene.facts_step or 0) > run.step:
            raise Fault(scene.facts_step_line, f"facts_step is past the run’s last step, {run.step:,}.")
        step = run.done_step(scene.facts_step, least=1)
        found: facts.Facts = from_json(
            await Ask(runs, run, caller).history(step, facts.of_run, scene.measured, slow=True)
        )
        for name in scene.experiments:
            found |= facts.of_experiment(await experiments.finished_example(name))
        return _judge(scene, found)
    except Fault as fault:
        raise Refusal(422, fault.message(scene.file), "scene") from None


def _judge(scene: Scene, found: facts.Facts) -> SceneAnswer:
    for name, line in scene.needs.facts.items():
        if name not in found:
            raise Fault(line, f"This scene has no fact “{name}”. {hint(name, found)}")
    values = {name: value for name, (value, _) in found.items()}
    holds = {each: conditions.holds(each, line, values) for each, line in scene.needs.conditions.items()}
    tests = [option.right_if for option in scene.options]
    are_right = [holds[test] if isinstance(test, str) else test for test in tests]
    return SceneAnswer(
        right=are_right.index(True) if any(are_right) else None,
        version=scene.version,
        facts={name: text for name, (_, text) in found.items()},
        conditions=holds,
    )
