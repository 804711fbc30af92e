"""How long each analysis takes to answer, and what it finds: `python -m benchmarks analyses`.

Every request names a step or a seed that has not been asked for, so no answer comes from a cache, and a run's
times include the rewind to that step.
"""

import time
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.rest import call, train
from benchmarks.server import Server

CALLS = (
    "walkthrough",
    "walkthrough?working=true",
    "predictions",
    "scaling",
    "ensemble",
    "uncertainty",
    "uncertainty/maps",
    "uncertainty/image",
    "surprise",
    "ablation",
    "ablation?remove=1:0",
    "coadaptation",
    "variance",
    "neurons",
    "pytorch",
)
NEEDS = {"uncertainty/maps": "map", "neurons": "map", "uncertainty/image": "images"}  # a kind of data
SEEDED = ("scaling", "ridge", "channels", "relatives")  # the figures that need no run
RUNS: dict[str, dict[str, Any]] = {
    "default": {},
    "10× steps": {"steps": 30_000},
    "10× width": {"hidden": [200] * 3, "steps": 300},
    "digits": {"dataset": "digits", "steps": 300},
    "all 4,096": {"hidden": [12]},
    "sensors": {"dataset": "sensors"},
    "regression": {"dataset": "curve", "steps": 1000},
    "Gaussian": {"method": "gaussian"},
    "DropConnect": {"method": "dropconnect"},
    "10× Gauss.": {"method": "gaussian", "hidden": [200] * 3, "steps": 300},  # it has no neuron to leave out
    "rival": {"rival": {"keep": 0.8}},
}
REPEATS = 3
SEEDS = 5


def milliseconds(url: str) -> float:
    start = time.perf_counter()
    call(url)
    return 1000 * (time.perf_counter() - start)


def typical(url: str, parameter: str, values: Iterable[int]) -> str:
    joined = f"{url}{'&' if '?' in url else '?'}{parameter}="
    return f"{median(milliseconds(f'{joined}{value}') for value in values):,.0f}"


def time_calls(run: str) -> list[str]:
    last, kind = call(run)["step"], call(f"{run}/data")["kind"]
    steps = [last - 7 * back for back in range(REPEATS)]
    return [
        typical(f"{run}/{name}", "step", steps) if NEEDS.get(name, kind) == kind else "" for name in CALLS
    ]


def report_times(server_url: str) -> None:
    columns = [time_calls(train(server_url, **settings)) for settings in RUNS.values()]
    print(f"Median of {REPEATS} answers, in ms")
    for name, *cells in [("", *RUNS), *zip(CALLS, *columns, strict=True)]:
        print(f"{name:24}" + "".join(f"{cell:>12}" for cell in cells))
    for name in SEEDED:
        print(f"/api/{name:19}{typical(f'{server_url}/api/{name}', 'seed', range(REPEATS)):>12}")
    for name in ("mistakes", "stopping"):
        print(
            f"/api/{name:19}{milliseconds(f'{server_url}/api/{name}'):>12,.0f}  once; then it is remembered"
        )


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
