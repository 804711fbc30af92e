"""A server with its presenter, and what the classroom benchmarks measure of it."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.server import Server
from benchmarks.viewers import Prober, Viewer, Visitor
from dropout_lab.app.quotas import MB
from dropout_lab.core.arrays import Floats

SECONDS = 8  # of each measurement
LONG = 10_000_000  # steps that no measurement outlasts
STUDENTS = 150
ARRIVING_AT_ONCE = 50


class Measured(NamedTuple):
    speed: float  # of the presenter's run
    rest: list[float]  # seconds that each REST call took
    usage: str


class Hall(NamedTuple):
    server: Server
    presenter: Visitor

    def show(self, **settings: Any) -> str:
        """Make a new run current, and pause the one before."""
        self.presenter.call("PATCH", "/api/runs/current", {"paused": True})
        return str(self.presenter.call("POST", "/api/runs", {"steps": LONG} | settings)["id"])

    def student(self) -> Visitor:
        """Who has a cookie, as from opening the page."""
        student = Visitor(self.server.port)
        student.call("GET", "/api/session")
        return student

    def megabytes(self) -> tuple[float, float]:
        """Resident in the server process, and in its workers together."""
        process = psutil.Process(self.server.process.pid)
        return process.memory_info().rss / MB, sum(each.memory_info().rss for each in process.children()) / MB

    async def speed(self, seconds: float) -> float:
        """Steps a second of the presenter's run, over the coming seconds."""
        start, first = time.perf_counter(), self.presenter.call("GET", "/api/runs/current")["step"]
        await asyncio.sleep(seconds)
        steps: int = self.presenter.call("GET", "/api/runs/current")["step"] - first
        return steps / (time.perf_counter() - start)

    @asynccontextmanager
    async def watching(self, runs: Sequence[str], **options: Any) -> AsyncIterator[list[Viewer]]:
        viewers = [Viewer(self.server.port, run, **options) for run in runs]
        for start in range(0, len(viewers), ARRIVING_AT_ONCE):
            await asyncio.gather(*map(Viewer.connect, viewers[start : start + ARRIVING_AT_ONCE]))
        try:
            yield viewers
        finally:
            for viewer in viewers:
                viewer.transport.abort()

    def busy_seconds(self) -> Floats:
        """CPU time so far of the server, its workers, and the viewers."""
        server = psutil.Process(self.server.process.pid)
        groups = [server], server.children(), [psutil.Process()]
        return np.array([sum(sum(each.cpu_times()[:2]) for each in group) for group in groups])

    async def measure(self, viewers: list[Viewer], probed: Sequence[str] = ("current",)) -> Measured:
        """After the viewers have settled."""
        paths = [f"/api/runs/{run}{part}" for run in probed for part in ("", "/mask")]
        with Prober(self.server.port, paths) as prober:
            await asyncio.sleep(1.5)
            for viewer in viewers:
                viewer.forget()
            gc.freeze()  # or this process's collections would count as the server's delay
            prober.begin(SECONDS)
            before = self.busy_seconds()
            speed = await self.speed(SECONDS)
            cores = (self.busy_seconds() - before) / SECONDS
            usage = "cores: server {:.2f}, workers {:.2f}, viewers {:.2f}".format(*cores)
            usage += "; MB: server {:.0f}, workers {:.0f}".format(*self.megabytes())
            return Measured(speed, prober.seconds(), usage)


def spread(seconds: Sequence[float]) -> str:
    middle, high = 1000 * np.percentile(seconds, [50, 99])
    return f"median {middle:.0f} ms, p99 {high:.0f} ms"
