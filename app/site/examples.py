"""What is trained when a site is built: the shared experiments, and the run that shows while Python loads."""

import asyncio
import hashlib
import pickle
import tempfile
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from ...core.presets import PRESETS
from ..browser.bundle import Bundle
from ..browser.host import Host
from ..browser.store import MemoryFile
from ..data.loader import DataLoader
from ..encoding import from_json
from ..experiments.manager import Experiments
from ..experiments.routes import EXAMPLE_NAMES
from ..quotas import Limits
from ..templating import ROOT
from ..workers.scheduler import Scheduler

ENGINE = ("core/**/*.py", "app/experiments/*.py")


class Recording(NamedTuple):
    session: dict[str, Any]
    run: dict[str, Any]  # a frame of the live connection, and the API's answers that go with it


def engine() -> str:
    sources = (path.read_bytes() for pattern in ENGINE for path in sorted(ROOT.glob(pattern)))
    return hashlib.sha256(version("dropout-lab").encode() + b"".join(sources)).hexdigest()[:12]


def experiments(cache: Path, say: Callable[[str], object]) -> list[tuple[Any, ...]]:
    """As rows of their table. They are kept until the code that trains them changes."""
    kept = cache / f"experiments-{engine()}.pickle"
    if not kept.exists():
        say("Training the experiments that the site shows. This is done once.")
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (made := Path(scratch, kept.name)).write_bytes(pickle.dumps(asyncio.run(_train(Path(scratch)))))
            made.rename(kept)
    rows: list[tuple[Any, ...]] = pickle.loads(kept.read_bytes())
    return rows


async def _train(folder: Path) -> list[tuple[Any, ...]]:
    with closing(MemoryFile(folder, lambda: None)) as store, closing(Scheduler()) as workers:
        manager = Experiments(store, workers, DataLoader(folder), Limits())
        for name in EXAMPLE_NAMES:
            await manager.finished_example(name)
        return list(map(tuple, store.read("SELECT * FROM experiments")))


async def record() -> Recording:
    """The default run when it has finished, as the browser's own host gives it."""
    with tempfile.TemporaryDirectory() as scratch:
        host = Host(Bundle([], [], ""))

        async def call(method: str, path: str, body: bytes = b"") -> Any:
            return from_json((await host.request(method, f"/api/{path}", "application/json", body))[2])

        await host.open(scratch, lambda: None)
        try:
            await call("PATCH", "runs/current", b'{"speed": null}')
            # This stream ends when the run does.
            await host.request("GET", "/api/runs/current/events?include=metrics", "", b"")
            paths = ("", "/view", "/metrics", "/data")
            run, view, metrics, data = [await call("GET", f"runs/current{path}") for path in paths]
            data_set = f"datasets/{run['settings']['dataset']}"
            answers = {"runs/recorded/data": data, data_set: await call("GET", data_set)}
            session = await call("GET", "session") | {"current": "current"}
        finally:
            await host.close()
    run |= {
        "id": "recorded",
        "created": 0,
        "settings": run["initial_settings"] | {"speed": PRESETS["default"].speed},
        "editable": False,
    }
    return Recording(
        session, {"frame": view | {"run": run, "metrics": metrics | {"from": 0}}, "answers": answers}
    )
