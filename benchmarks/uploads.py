"""How long a CSV file takes from upload to preview: `python -m benchmarks uploads`.

The first file also pays for starting a worker. Meanwhile another connection asks for the list of
runs, to show that the server keeps answering.
"""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np

from benchmarks.rest import call
from benchmarks.server import Server
from dropout_lab.core.arrays import Labels


def csv(values: Labels, form: str) -> bytes:
    file = io.BytesIO()
    header = ",".join(f"c{i}" for i in range(values.shape[1]))
    np.savetxt(file, values, form, ",", header=header, comments="", encoding="utf-8")
    return file.getvalue()


def files() -> dict[str, bytes]:
    random = np.random.default_rng(0)
    numbers = random.normal(size=(100_000, 20))
    usual = csv(numbers, "%.6f")
    return {
        "100,000 × 20, first": usual,
        "100,000 × 20": usual,
        "decimal commas": usual.replace(b",", b";").replace(b".", b","),
        "a currency sign": csv(numbers, "%.2f €"),
        "a third missing": csv(np.where(random.random(numbers.shape) < 1 / 3, np.nan, numbers), "%.6f"),
        "categories": csv(random.integers(0, 12, numbers.shape), "kind %d"),
        "10,000 × 20": csv(numbers[:10_000], "%.6f"),
        "200,000 × 20": csv(random.normal(size=(200_000, 20)), "%.6f"),
        "2,500 × 800": csv(random.integers(0, 256, (2500, 800)), "%d"),
        "200 × 1,000": csv(random.normal(size=(200, 1000)), "%.4f"),
        "5,000,000 × 2": b"1,2\n" * 5_000_000,
    }


def upload(server_url: str, content: bytes) -> tuple[int, float]:
    """The answer's status, and the seconds that it took."""
    start = time.perf_counter()
    try:
        answer = urlopen(f"{server_url}/api/datasets", content)
    except HTTPError as refusal:
        answer = refusal
    with answer:
        answer.read()
        return answer.status, time.perf_counter() - start


def main() -> None:
    cases = files()
    print(f"{'':22}{'MB':>6}{'status':>8}{'seconds':>9}{'of the first':>14}{'slowest other call':>20}")
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder, "data")) as server,
        ThreadPoolExecutor() as threads,
    ):
        call(f"{server.url}/api/runs/current", {"paused": True}, "PATCH")
        first = 0.0
        for label, content in cases.items():
            uploading, slowest = threads.submit(upload, server.url, content), 0.0
            while not uploading.done():
                start = time.perf_counter()
                call(f"{server.url}/api/runs")
                slowest = max(slowest, time.perf_counter() - start)
                time.sleep(0.02)
            status, seconds = uploading.result()
            first = first or seconds
            print(
                f"{label:22}{len(content) / 1e6:6.1f}{status:8}{seconds:9.2f}"
                f"{seconds / first:13.2f}×{1000 * slowest:17.0f} ms"
            )
