"""How large and how many the server lets experiments be. The command line has no such limits."""

from collections.abc import Sequence
from typing import NamedTuple

from app.errors import Refusal
from app.limits import EXAMPLES, PRESENTER
from app.runs.admission import check_disk
from app.services import Services
from core.experiments import jobs
from core.experiments.plan import Plan


class Size(NamedTuple):
    networks: int
    seconds: int  # of one core, estimated


STUDENT_SIZE, PRESENTER_SIZE = Size(200, 60), Size(1000, 3600)


def lanes(services: Services, owner: str) -> int:
    """Stacks in training at once. The pool serves them in turn, so the presenter gets the larger share."""
    return services.background.size if owner in (PRESENTER, EXAMPLES) else 1


def excess(services: Services, owner: str, plan: Plan) -> str | None:
    """The limit on size that the plan exceeds, in words."""
    quota, most = services.limits.of(owner), PRESENTER_SIZE if owner == PRESENTER else STUDENT_SIZE
    networks = plan.design.networks
    parameters = max(jobs.layout_of(trial.settings, plan.shape).size for trial in networks)
    for need, limit, what, cure in (
        (parameters, quota.parameters, "weights and biases in one network", "narrower layers"),
        (len(networks) * len(plan.seeds), most.networks, "networks", "fewer seeds or values"),
        (round(jobs.seconds(plan)), most.seconds, "seconds of one core, by estimate", "fewer seeds or steps"),
    ):
        if need > limit:
            return (
                f"This experiment takes {need:,} {what}; the limit is {limit:,}. Choose {cure}, "
                "or use the command `dropout-lab experiment`."
            )
    return None


def check_room(services: Services, owner: str, running: Sequence[str]) -> None:
    """`running` has the owner of each experiment under way."""
    limits, quota = services.limits, services.limits.of(owner)
    if running.count(owner) >= quota.running_experiments:
        raise Refusal(
            429,
            f"The limit on experiments under way is {quota.running_experiments}. Wait for one, or cancel it.",
        )
    stored = services.database.read("SELECT count(*) FROM experiments WHERE owner = ?", [owner])[0][0]
    if stored >= quota.experiments:
        raise Refusal(429, f"The limit on stored experiments is {quota.experiments}. Delete one first.")
    if owner == PRESENTER:
        return
    if sum(each not in (PRESENTER, EXAMPLES) for each in running) >= limits.class_running_experiments:
        raise Refusal(
            429,
            f"The class is at its limit of {limits.class_running_experiments} experiments. Try again soon.",
        )
    check_disk(services.database.bytes_used(), limits)
