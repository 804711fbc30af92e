"""This checkout against the last release, in one run: its numbers, bit for bit, and the speed of training.

Both are driven through their own servers. It needs git, and the release's libraries in this environment.
"""

import io
import subprocess
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.rest import call, train
from benchmarks.server import Server

RELEASE = "6eb874e"
REPEATS = 5
RUNS: dict[str, dict[str, Any]] = {
    "default": {},
    "default, 10× steps": {"steps": 30_000},
    "a mistake, changes": {"preset": "no_backward_mask", "changes": [{"step": 99, "keep": 0.7}]},
    "a mask per example": {
        "dataset": "curve",
        "mask_per": "example",
        "l2": 0.001,
        "max_norm": 3,
        "steps": 2000,
    },
    "digits": {"preset": "digits", "activation": "maxout", "optimizer": "momentum", "steps": 3000},
    "large": {"dataset": "digits", "hidden": [400, 400], "steps": 500},
}


def timed_run(server: Server, settings: dict[str, Any]) -> tuple[float, dict[str, Any]]:
    """Seconds, and the curves with the last step's weights, masks and gradients."""
    start = time.perf_counter()
    run = train(server.url, **settings)
    seconds = time.perf_counter() - start
    return seconds, {"curves": call(f"{run}/metrics"), **call(f"{run}/steps/{call(run)['step']}")}


def main() -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[1], capture_output=True)
    archive.check_returncode()
    with TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder := Path(name), filter="data")
        with Server(folder / "then", source=(folder, "app")) as then, Server(folder / "now") as now:
            for server in (then, now):
                call(f"{server.url}/api/runs/current", {"paused": True}, "PATCH")
            print(f"Quickest of {REPEATS}; the ratio is the time of {RELEASE} over this checkout's")
            for label, settings in RUNS.items():
                pairs = [(timed_run(then, settings), timed_run(now, settings)) for _ in range(REPEATS)]
                old, new = (min(seconds for seconds, _ in side) for side in zip(*pairs, strict=True))
                (_, released), (_, ours) = pairs[0]  # ours may have more fields
                differing = [name for name in released if released[name] != ours[name]]
                same = f"DIFFERENT: {', '.join(differing)}" if differing else "the same numbers"
                print(f"  {label:22}{new:6.2f} s{old / new:7.2f}×   {same}", flush=True)
