"""Runs trained through the REST API, from the request to the finished curves, against a PyTorch loop."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import rest
from benchmarks.contest import apart, require_peers, run_and_twin, show, time_library
from benchmarks.server import Server
from dropout_lab.core.data import generated
from dropout_lab.core.settings import Settings

RUNS: list[dict[str, Any]] = [
    {},
    {"hidden": (18, 26, 14), "batch_size": 24, "mask_per": "example"},
    {"hidden": (110, 90), "batch_size": 40, "mask_per": "example"},
]
STEPS, TORCH_STEPS = 10_000, 1000  # PyTorch's time is scaled up, as its steps are all alike
TRIES = 3


def seconds_through(server: Server, settings: dict[str, Any]) -> float:
    start = time.perf_counter()
    rest.call(rest.train(server.url, **settings, steps=STEPS) + "/metrics")
    return time.perf_counter() - start


def main() -> None:
    require_peers()
    print("Time per step and network. Ours includes scoring and storing the curves; PyTorch only trains.")
    with TemporaryDirectory() as folder, Server(Path(folder) / "data") as server:
        rest.call(f"{server.url}/api/runs/current", {"paused": True}, "PATCH")
        for given in RUNS:
            settings = replace(Settings(**given), steps=TORCH_STEPS)
            members = run_and_twin(settings, generated.generate(settings))
            ours = min(seconds_through(server, given) for _ in range(TRIES)) * 1e6 / STEPS / len(members)
            print(f"{'-'.join(map(str, settings.hidden))}, batch {settings.batch_size}")
            show("Dropout Lab, through REST", ours, ours, "μs")
            for library in ("Dropout Lab", "PyTorch"):
                loop = apart(1, time_library, library, members).warm * 1e6 / TORCH_STEPS / len(members)
                show(f"{library}, a bare loop", loop, ours, "μs")
