"""Experiments: many networks, trained in the background and compared fairly."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Path, Request, Response

from app.answers import file_answer, json_answer
from app.experiments import allowance, exports, planning
from app.experiments.manager import Experiments
from app.experiments.schemas import Experiment, ExperimentRequest, Kind, Listed, Preview
from app.experiments.summary import setup
from app.services import CallerDep, Refusal, Services, ServicesDep
from core.experiments import catalog, jobs
from core.experiments.plan import Plan
from core.settings import Settings


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    experiments = app.state.experiments = Experiments(app.state.services)
    await experiments.open()
    try:
        yield
    finally:
        await experiments.close()


async def _experiments(request: Request) -> Experiments:
    experiments: Experiments = request.app.state.experiments
    return experiments


router = APIRouter(prefix="/api/experiments", tags=["experiments"], lifespan=lifespan)
ExperimentsDep = Annotated[Experiments, Depends(_experiments)]
PACING = ("speed", "paused")  # among a run's settings, but with no effect on its numbers
EXAMPLE_NAMES: list[Any] = [name for name, each in catalog.EXPERIMENTS.items() if not each.settings]


def _settings(body: ExperimentRequest, services: Services) -> Settings:
    experiment = catalog.find(body.name)
    if body.run is None:
        given = {name: value for name, value in (body.settings or {}).items() if name not in PACING}
        preset = given.pop("preset", None)
        return experiment.resolve(given, None if preset is None else str(preset))
    if body.settings is not None:
        raise Refusal(422, "Give run or settings, not both.", "run")
    if experiment.settings:
        raise Refusal(422, f"The experiment {body.name} has settings of its own; leave out run.", "run")
    return services.runs.get(body.run).settings


async def _plan(body: ExperimentRequest, services: Services) -> Plan:
    settings = _settings(body, services)
    return await asyncio.to_thread(
        planning.plan, services.library, body.name, settings, body.seeds, body.values
    )


@router.post("", status_code=201, response_model=Experiment)
async def start_experiment(
    body: ExperimentRequest, services: ServicesDep, caller: CallerDep, experiments: ExperimentsDep
) -> Response:
    """Start an experiment. It answers at once; poll it for `progress` and the `result` so far."""
    started = await experiments.start(caller, await _plan(body, services))
    return json_answer(experiments.get(caller, started), 201)


@router.post("/preview")
async def preview_experiment(body: ExperimentRequest, services: ServicesDep, caller: CallerDep) -> Preview:
    """What the same request would train, and roughly how long it would take. Nothing is started."""
    plan = await _plan(body, services)
    return Preview(
        setup=setup(plan),
        seeds=len(plan.seeds),
        values=list(plan.values),
        steps=plan.settings.steps,
        networks=len(plan.seeds) * len(plan.design.networks),
        seconds=jobs.seconds(plan) / allowance.lanes(services, caller.id),
        refusal=allowance.excess(services, caller.id, plan),
    )


@router.post("/examples/{name}", response_model=Experiment)
async def example_experiment(
    name: Annotated[str, Path(json_schema_extra={"enum": EXAMPLE_NAMES})],
    caller: CallerDep,
    experiments: ExperimentsDep,
) -> Response:
    """The experiment on default settings. The first call starts it; everyone shares the result."""
    return json_answer(experiments.get(caller, await experiments.example(name)))


@router.get("", response_model=list[Listed])
async def list_experiments(caller: CallerDep, experiments: ExperimentsDep) -> Response:
    """The caller's own, newest first."""
    return json_answer(experiments.listing(caller))


@router.get("/catalog")
async def list_kinds() -> list[Kind]:
    """The experiments that can be started."""
    return [
        Kind(
            name=name,
            title=each.title,
            question=each.question,
            values_label=each.value.label if each.value else None,
            own_settings=bool(each.settings),
        )
        for name, each in catalog.EXPERIMENTS.items()
    ]


@router.get("/{experiment_id}", response_model=Experiment)
async def get_experiment(experiment_id: str, caller: CallerDep, experiments: ExperimentsDep) -> Response:
    return json_answer(experiments.get(caller, experiment_id))


@router.post("/{experiment_id}/cancel", response_model=Experiment)
async def cancel_experiment(experiment_id: str, caller: CallerDep, experiments: ExperimentsDep) -> Response:
    """Stop it, keeping the points that are done."""
    await experiments.cancel(caller, experiment_id)
    return json_answer(experiments.get(caller, experiment_id))


@router.delete("/{experiment_id}", status_code=204)
async def delete_experiment(experiment_id: str, caller: CallerDep, experiments: ExperimentsDep) -> None:
    await experiments.delete(caller, experiment_id)


@router.get("/{experiment_id}/csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def download_table(experiment_id: str, caller: CallerDep, experiments: ExperimentsDep) -> Response:
    """A row for each seed of each condition."""
    summary = experiments.summary(caller, experiment_id)
    return file_answer(exports.table(summary), f"experiment-{summary.name}.csv", "text/csv")


@router.get(
    "/{experiment_id}/report", response_class=Response, responses={200: {"content": {"text/html": {}}}}
)
async def download_report(
    experiment_id: str, services: ServicesDep, caller: CallerDep, experiments: ExperimentsDep
) -> Response:
    """One HTML file that opens with no server and no network."""
    summary = experiments.summary(caller, experiment_id)
    report = await services.pool.run(exports.report, summary)
    return file_answer(report, f"experiment-{summary.name}.html", "text/html")
