"""How long each analysis takes to answer, and what it finds: `python -m benchmarks.analyses`.

Every request names a step that has not been asked for, so its time includes the rewind and no cache.
"""

import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.rest import call, train
from benchmarks.server import Server

CALLS = ("walkthrough", "predictions", "scaling", "ensemble", "ablation", "coadaptation")
RUNS: dict[str, dict[str, Any]] = {
    "default": {},
    "10× steps": {"steps": 30_000},
    "10× width": {"hidden": [200] * 3, "steps": 300},
    "digits": {"dataset": "digits", "steps": 300},
    "all 4,096": {"hidden": [12]},
}
REPEATS = 3
SEEDS = 5


def seconds(url: str) -> float:
    start = time.perf_counter()
    call(url)
    return time.perf_counter() - start


def report_times(server_url: str) -> None:
    print(f"Median of {REPEATS} answers in ms, and as a multiple of the default run's")
    print(f"{'':12}" + "".join(f"{name:>16}" for name in CALLS))
    usual: dict[str, float] = {}
    for label, settings in RUNS.items():
        run = train(server_url, **settings)
        last, cells = call(run)["step"], []
        for name in CALLS:
            taken = median(seconds(f"{run}/{name}?step={last - 7 * back}") for back in range(REPEATS))
            cells.append(f"{1000 * taken:,.0f} ({taken / usual.setdefault(name, taken):.1f}×)")
        print(f"{label:12}" + "".join(f"{cell:>16}" for cell in cells))


def report_findings(server_url: str) -> None:
    runs = [train(server_url, seed=seed) for seed in range(SEEDS)]
    print(f"Default settings, {SEEDS} seeds")
    least = min(call(f"{run}/ensemble?count=200")["agreement"] for run in runs)
    print(f"The mean of 200 thinned networks agrees with the full one on at least {least:.1%} of test points")
    curves = [call(f"{run}/ablation") for run in runs]
    quarter = curves[0]["fraction"].index(0.25)
    dropout, twin = (
        mean(each[name][quarter] - each[name][0] for each in curves) for name in ("dropout", "twin")
    )
    print(
        f"A quarter removed adds {dropout:.1%} error, against the twin’s {twin:.1%} ({dropout / twin:.2f}×)"
    )


def main() -> None:
    with TemporaryDirectory() as folder, Server(Path(folder) / "data") as server:
        call(f"{server.url}/api/runs/current", {"paused": True}, "PATCH")
        report_findings(server.url)
        print()
        report_times(server.url)


if __name__ == "__main__":
    main()
