"""The library: importing it, `train()` against the bare trainer, and what a notebook waits for."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import dropout_lab
from benchmarks.contest import run_and_twin, show
from benchmarks.trainers import lab
from dropout_lab.app.library.request import loader_of
from dropout_lab.core.presets import resolve

RUNS: dict[str, dict[str, Any]] = {
    "default": {},
    "18-26-14, a mask each": {"hidden": [18, 26, 14], "batch_size": 24, "mask_per": "example"},
    "digits, 128-128": {"dataset": "digits"},
}
IMPORT = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


def quickest(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """The jobs take turns, so that they meet the same machine."""
    seconds = [[_timed(job) for job in jobs] for _ in range(rounds)]
    return list(map(min, zip(*seconds, strict=True)))


def _timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def forward(h: Any, keep: float, rng: np.random.Generator, training: bool) -> tuple[Any, Any]:
    gate = (rng.random(h.shape) < keep) / keep if training else 1
    return h * gate, gate


def main() -> None:
    print("In a new process, against NumPy's import")
    lines = "import numpy", "import dropout_lab", "from dropout_lab import train, check, experiment"
    commands = [[sys.executable, "-c", IMPORT.format(line)] for line in lines]
    imports = [min(float(subprocess.check_output(each)) for _ in range(3)) for each in commands]
    for name, seconds in zip(("NumPy", "the package", "all its functions"), imports, strict=True):
        show(name, 1000 * seconds, 1000 * imports[0], "ms")

    for name, given in RUNS.items():
        settings = resolve(given)
        members = run_and_twin(settings, loader_of(None).load(settings))
        train = partial(dropout_lab.train, progress=False, **given)
        ours, *bare = quickest(train, lab.prepare(members, curves=True), lab.prepare(members, curves=False))
        print(f"Training {name}, against train()")
        for title, seconds in zip(
            ("train()", "bare trainer", "the same, no curves"), (ours, *bare), strict=True
        ):
            show(title, 1000 * seconds, 1000 * ours, "ms")

    print("Other calls, against the default train()")
    run, rng = dropout_lab.train(), np.random.default_rng(0)
    x = rng.normal(size=(100_000, 20))
    large = partial(dropout_lab.train, data=(x, x[:, 0] + x[:, 1] > 0), steps=1, progress=False)
    towns = rng.choice(["north", "south", "centre"], len(x))
    frame = {f"x{i}": x[:, i] for i in range(19)} | {"town": towns, "y": x[:, 0] + x[:, 1] > 0}
    mixed = partial(dropout_lab.train, data=frame, target="y", steps=1, progress=False)
    jobs: dict[str, Callable[[], object]] = {
        "train()": dropout_lab.train,
        "showing it": run._repr_mimebundle_,
        "check": partial(dropout_lab.check, forward, np.multiply),
        "train_with": partial(dropout_lab.train_with, forward, np.multiply, "default", progress=False),
        "experiment keep, 45": partial(dropout_lab.experiment, "keep", progress=False),
        "reading 100,000 × 20": large,
        "predicting them": partial(large().predict, x),
        "the same with text": mixed,
        "predicting those": partial(mixed().predict, frame),
    }
    times = quickest(*jobs.values(), rounds=2)
    for name, seconds in zip(jobs, times, strict=True):
        show(name, 1000 * seconds, 1000 * times[0], "ms")
