"""A classroom under load, on loopback: `python -m benchmarks.load [SCENARIO …] [--minutes 10]`.

The viewers are students speaking the page's protocol. They share the cores with the server and its workers.
"""

import argparse
import asyncio
import itertools
import sys
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np
from uvicorn import Config

from benchmarks import bursts
from benchmarks.hall import SECONDS, STUDENTS, Hall, spread
from benchmarks.server import Server
from benchmarks.viewers import Viewer, Visitor
from dropout_lab.app.workers.processes import allow_many_sockets


def delays(viewers: list[Viewer]) -> list[float]:
    return [delay for viewer in viewers for delay in viewer.delays]


def frame_rate(viewers: list[Viewer]) -> float:
    return len(delays(viewers)) / len(viewers) / SECONDS


async def crowd(hall: Hall, count: int = 1000) -> None:
    for label, settings in (("at its usual pace", {}), ("flat out", {"speed": None})):
        hall.show(**settings)
        await asyncio.sleep(1)
        alone = await hall.speed(SECONDS / 2)
        async with hall.watching(["current"] * count) as viewers:
            speed, rest, usage = await hall.measure(viewers)
            print(f"{count:,} viewers of one run {label}: {frame_rate(viewers):.1f} frames a second each")
            print(f"  frame delay {spread(delays(viewers))}; REST {spread(rest)}")
            print(f"  {speed:,.0f} steps a second, {speed / alone:.0%} of unwatched")
            print(f"  {usage}")


async def students(hall: Hall, shapes: int = 1) -> None:
    """Their runs differ in keep, seed and step, and have so many shapes of network among them."""
    hall.show()
    wishes = [
        {"keep": 0.3 + n % 7 / 10, "seed": n % 3, "hidden": [20 + n % shapes % 10, 20, 20 - n % shapes // 10]}
        for n in range(STUDENTS)
    ]
    runs = [hall.student().call("POST", "/api/runs", each | {"steps": 100_000})["id"] for each in wishes]
    async with (
        hall.watching(["current"], key=hall.presenter.secret) as (projector,),
        hall.watching(runs) as viewers,
    ):
        speed, rest, usage = await hall.measure([projector, *viewers], runs)
        speeds = [viewer.speed for viewer in viewers]
        print(f"{STUDENTS} students' runs of {shapes} shapes, at 200 steps a second, one viewer each")
        print(f"  slowest {min(speeds):.0f}, median {median(speeds):.0f}, fastest {max(speeds):.0f}")
        print(f"  {frame_rate(viewers):.1f} frames a second each; REST {spread(rest)}")
        print(f"  the presenter's: {speed:.0f} steps and {frame_rate([projector]):.1f} frames a second")
        print(f"  {usage}")


async def phones(hall: Hall) -> None:
    for preset in ("default", "digits"):
        hall.show(preset=preset)
        async with (
            hall.watching(["current"]) as (phone,),
            hall.watching(["current"], bytes_per_second=30_000) as (slow,),
            hall.watching(["current"] * 100, bytes_per_second=0),
            hall.watching(["current"], key=hall.presenter.secret) as (projector,),
        ):
            await hall.measure([phone, slow, projector])
            print(f"Following the preset {preset}, beside 100 viewers that have stopped reading")
            for label, viewer in (("the presenter", projector), ("a phone", phone), ("a 30 kB/s link", slow)):
                rates = (
                    f"{viewer.bytes / SECONDS / 1000:.1f} kB and {frame_rate([viewer]):.1f} frames a second"
                )
                print(f"  {label}: {rates}, at most {viewer.stalest:.2f} s stale")


async def soak(hall: Hall, minutes: float) -> None:
    """Each round, the presenter starts a run, 100 followers come and go, and 10 students fork and rewind."""
    samples, start = [], time.monotonic()
    for round_number in itertools.count():
        shown = hall.show(seed=round_number)
        visitors = [hall.student() for _ in range(10)]
        forks = [
            each.call("POST", "/api/runs/current/fork", {"steps": 3000, "speed": None})["id"]
            for each in visitors
        ]
        async with hall.watching([*forks, *["current"] * 100]):
            await asyncio.sleep(2)
            for visitor, fork in zip(visitors, forks, strict=True):
                visitor.call("GET", f"/api/runs/{fork}/view")
        for visitor, fork in zip(visitors[1:], forks[1:], strict=True):  # one is left to fall asleep
            visitor.call("DELETE", f"/api/runs/{fork}")
        hall.presenter.call("DELETE", f"/api/runs/{shown}")
        samples.append(hall.megabytes())
        if time.monotonic() - start > 60 * minutes:
            break
    print(
        f"{len(samples)} rounds of viewers and runs coming and going in {minutes:g} minutes; MB in each fifth"
    )
    for label, series in zip(("server", "workers"), zip(*samples, strict=True), strict=True):
        print(f"  {label}: " + ", ".join(f"{mean(fifth):.0f}" for fifth in np.array_split(series, 5)))


def main(arguments: Sequence[str] = ()) -> None:
    scenarios: dict[str, Callable[[Hall], Coroutine[None, None, None]]] = {
        "class": lambda hall: crowd(hall, STUDENTS),
        "crowd": crowd,
        "students": students,
        "mixed": partial(students, shapes=10),
        "unlike": partial(students, shapes=STUDENTS),
        "phones": phones,
        "soak": lambda hall: soak(hall, options.minutes),
        **{burst.__name__: partial(bursts.measure, prepare=burst) for burst in bursts.BURSTS},
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=f"any of {', '.join(scenarios)}")
    parser.add_argument("--minutes", type=float, default=1, help="of the soak (default: 1)")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - scenarios.keys():
        parser.error(f"there is no scenario {unknown.pop()}")
    allow_many_sockets()
    for name in options.names or scenarios:
        with (
            TemporaryDirectory() as folder,
            Server(Path(folder) / "data", "--classroom") as server,
            asyncio.Runner(
                loop_factory=Config("").get_loop_factory()
            ) as runner,  # uvloop, where there is one
        ):
            presenter = Visitor(server.port)
            presenter.call("GET", server.presenter_link.removeprefix(server.url))
            runner.run(scenarios[name](Hall(server, presenter)))


if __name__ == "__main__":
    main(sys.argv[1:])
