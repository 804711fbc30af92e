"""Whether there is room for a run."""

from collections.abc import Iterable

from app.errors import Refusal
from app.limits import MB, PRESENTER, Limits
from app.runs import recipes
from app.runs.run import SMALL_INPUTS, SMALL_PRODUCTS, Run


def check_size(run: Run, limits: Limits) -> None:
    quota, size = limits.of(run.owner), run.architecture.size
    whose = "a student's" if run.is_students else "a"
    if size > quota.parameters:
        problem = f"hidden makes {size:,} weights and biases; {whose} network may have {quota.parameters:,}."
        raise Refusal(413, problem, "hidden")
    if recipes.last_step(run.recipe) > quota.steps:
        raise Refusal(413, f"steps must be at most {quota.steps:,} in {whose} run.", "steps")
    if run.lane == "large" and run.owner != PRESENTER:
        if run.inputs > SMALL_INPUTS:
            problem = (
                f"dataset has {run.inputs} inputs; only the presenter's own runs may pass {SMALL_INPUTS}."
            )
            raise Refusal(413, problem, "dataset")
        raise Refusal(
            413, f"batch_size must be at most {SMALL_PRODUCTS // size} for this network.", "batch_size"
        )


def check_workers(run: Run, awake: Iterable[Run], limits: Limits) -> None:
    """For a run that is about to train."""
    most = {"large": limits.large_runs, "students": limits.class_training_runs}.get(lane := run.lane)
    if most is None or run.status != "running":
        return
    training = [each for each in awake if each.id != run.id and each.status == "running"]
    if len(training) >= most and sum(each.lane == lane for each in training) >= most:
        kind = "large runs" if lane == "large" else "students' runs"
        raise Refusal(429, f"{most} {kind} are training, the most at once. Pause one, or try again shortly.")


def check_disk(bytes_used: int, limits: Limits) -> None:
    """For anything that a student wants to store."""
    if bytes_used > limits.class_bytes:
        raise Refusal(429, f"The class has used its {limits.class_bytes // MB:,} MB of storage.")


def to_evict(run: Run, others: list[Run], current: Run, limits: Limits) -> list[Run]:
    """The unnamed, idle runs that make way for `run`, least recently used first. A 429 if too few can."""
    own = [each for each in others if each.owner == run.owner and (run.is_students or not each.name)]
    groups = [("You have", own, limits.of(run.owner).runs)]
    if run.is_students:
        groups.append(("The class has", [each for each in others if each.is_students], limits.class_runs))
    evicted: list[Run] = []
    for who, group, most in groups:
        staying = [each for each in group if each not in evicted]
        if (excess := len(staying) + 1 - most) > 0:
            spare = [each for each in staying if each is not current and _is_spare(each, limits)]
            if len(spare) < excess:
                raise Refusal(
                    429, f"{who} {most:,} runs, the most allowed. Delete one, or try again shortly."
                )
            evicted += sorted(spare, key=lambda each: each.touched)[:excess]
    return evicted


def _is_spare(run: Run, limits: Limits) -> bool:
    at_work = run.status == "running" and not run.is_students  # a student's idle run is asleep
    return not run.name and not at_work and run.idle_for(limits.idle_seconds)
