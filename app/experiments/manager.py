"""The server's experiments: started, followed, stopped, and kept in the database."""

import asyncio
import hashlib
import logging
import sqlite3
import time
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

import orjson

from app.access import Caller, new_id
from app.errors import Refusal
from app.experiments import allowance, planning
from app.experiments.runner import LocalWorkers, Runner
from app.experiments.schemas import Status
from app.experiments.summary import Summary, setup
from app.limits import EXAMPLES
from app.services import Services
from core.experiments.catalog import find
from core.experiments.plan import Plan
from core.settings import SettingError, Settings

LISTED = "id, name, created, status, json_extract(request, '$.setup') AS setup"

log = logging.getLogger(__name__)


@dataclass
class _Held:
    """An experiment whose newest state is in memory: it is running, or the disk would not take it."""

    owner: str
    runner: Runner
    status: Status = "running"
    problem: str | None = None
    task: asyncio.Task[None] | None = None
    _summary: tuple[int, Any] | None = None

    def state(self) -> dict[str, Any]:
        """A whole class may be polling, so the result is encoded once for each change to it."""
        results = self.runner.results
        if self._summary is None or self._summary[0] != results.count:
            self._summary = results.count, orjson.Fragment(planning.present(results).model_dump_json())
        return {"progress": self.runner.share_done, "problem": self.problem, "result": self._summary[1]}


class Experiments:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._held: dict[str, _Held] = {}
        self._changing = asyncio.Lock()  # so that a limit holds between its check and the write

    async def open(self) -> None:
        """What was under way when the server stopped starts again, and comes to the same numbers."""
        for row in self._database.read("SELECT * FROM experiments WHERE status = 'running' ORDER BY created"):
            request = orjson.loads(row["request"])
            try:
                settings, values = Settings(**request["settings"]), request["values"]
                plan = planning.plan(self._services.library, row["name"], settings, request["seeds"], values)
            except SettingError as error:
                state = orjson.loads(row["result"]) | {"problem": str(error)}
                await self._store(row["id"], "failed", state)
            else:
                self._launch(row["id"], self._prepare(row["owner"], plan))

    async def close(self) -> None:
        await asyncio.gather(*map(_stop, self._held.values()))

    async def start(self, caller: Caller, plan: Plan) -> str:
        if reason := allowance.excess(self._services, caller.id, plan):
            raise Refusal(413, reason)
        async with self._changing:
            running = [each.owner for each in self._held.values() if each.status == "running"]
            allowance.check_room(self._services, caller.id, running)
            return await self._create(new_id(), caller.id, plan)

    async def example(self, name: str) -> str:
        """The experiment on default settings, trained once for everyone."""
        if find(name).settings:
            raise SettingError("name", f"cannot be {name}, which is too large to be an example")
        plan = planning.plan(self._services.library, name, find(name).resolve({}), None, None)
        experiment_id = hashlib.sha256(version("dropout-lab").encode() + _request(plan)).hexdigest()[:16]
        async with self._changing:
            sql = "SELECT 1 FROM experiments WHERE id = ? AND status != 'failed'"
            if not self._database.read(sql, [experiment_id]):
                await self._create(experiment_id, EXAMPLES, plan)
        return experiment_id

    def listing(self, caller: Caller) -> list[dict[str, Any]]:
        sql = f"SELECT {LISTED} FROM experiments WHERE owner = ? ORDER BY created DESC"
        return [dict(row) for row in self._database.read(sql, [caller.id])]

    def get(self, caller: Caller, experiment_id: str) -> dict[str, Any]:
        """For anyone who knows the id, as with a run."""
        found = dict(self._row(experiment_id))
        owner, stored = found.pop("owner"), found.pop("result")
        held = self._held.get(experiment_id)
        state = held.state() | {"status": held.status} if held else orjson.loads(stored)
        return found | state | {"editable": _may_change(caller, owner)}

    def summary(self, caller: Caller, experiment_id: str) -> Summary:
        return Summary.model_validate_json(orjson.dumps(self.get(caller, experiment_id)["result"]))

    async def cancel(self, caller: Caller, experiment_id: str) -> None:
        """What has finished is kept. An experiment that has ended is left as it is."""
        async with self._changing:
            self._check_editable(caller, experiment_id)
            if (held := self._held.get(experiment_id)) and held.status == "running":
                held.status = "cancelled"
                await _stop(held)
                await self._settle(experiment_id, held)

    async def delete(self, caller: Caller, experiment_id: str) -> None:
        async with self._changing:
            self._check_editable(caller, experiment_id)
            await self._database.execute("DELETE FROM experiments WHERE id = ?", [experiment_id])
            if held := self._held.pop(experiment_id, None):
                await _stop(held)

    def _row(self, experiment_id: str) -> sqlite3.Row:
        sql = f"SELECT {LISTED}, owner, result FROM experiments WHERE id = ?"
        for row in self._database.read(sql, [experiment_id]):
            return row
        raise Refusal(404, "There is no such experiment. It may have been deleted.")

    def _check_editable(self, caller: Caller, experiment_id: str) -> None:
        if not _may_change(caller, self._row(experiment_id)["owner"]):
            raise Refusal(403, "This experiment is not yours to cancel or delete.")

    def _prepare(self, owner: str, plan: Plan) -> _Held:
        services = self._services
        workers = LocalWorkers(services.background, services.library, allowance.lanes(services, owner))
        return _Held(owner, Runner(plan, workers))

    async def _create(self, experiment_id: str, owner: str, plan: Plan) -> str:
        held = self._prepare(owner, plan)
        request, state = _request(plan).decode(), orjson.dumps(held.state()).decode()
        await self._database.execute(
            "REPLACE INTO experiments (id, owner, name, created, status, request, result) "
            "VALUES (?, ?, ?, ?, 'running', ?, ?)",
            [experiment_id, owner, plan.name, time.time(), request, state],
        )
        self._launch(experiment_id, held)
        return experiment_id

    def _launch(self, experiment_id: str, held: _Held) -> None:
        self._held[experiment_id] = held
        held.task = asyncio.create_task(self._train(experiment_id, held))

    async def _train(self, experiment_id: str, held: _Held) -> None:
        try:
            await held.runner.run()
            held.status = "finished"
        except Refusal as refusal:
            held.status, held.problem = "failed", refusal.detail
        except SettingError as error:  # its upload was deleted meanwhile, say
            held.status, held.problem = "failed", str(error)
        except Exception:
            log.exception("An experiment failed")
            held.status, held.problem = (
                "failed",
                "Something went wrong; the server's terminal has the details.",
            )
        await self._settle(experiment_id, held)

    async def _settle(self, experiment_id: str, held: _Held) -> None:
        if await self._store(experiment_id, held.status, held.state()):
            self._held.pop(experiment_id, None)

    async def _store(self, experiment_id: str, status: Status, state: dict[str, Any]) -> bool:
        sql = "UPDATE experiments SET status = ?, result = ? WHERE id = ?"
        try:
            await self._database.execute(sql, [status, orjson.dumps(state).decode(), experiment_id])
        except Refusal as refusal:
            log.warning("An experiment's result could not be saved. %s", refusal.detail)
            return False
        return True


def _request(plan: Plan) -> bytes:
    return orjson.dumps(
        {
            "name": plan.name,
            "settings": asdict(plan.given),
            "seeds": len(plan.seeds),
            "values": plan.values,
            "setup": setup(plan),
        }
    )


def _may_change(caller: Caller, owner: str) -> bool:
    return owner != EXAMPLES and (caller.is_presenter or caller.id == owner)


async def _stop(held: _Held) -> None:
    if held.task:
        held.task.cancel()
        await asyncio.wait([held.task])
