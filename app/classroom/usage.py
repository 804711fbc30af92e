"""How much of its limits the class uses, how much callers without a cookie may add, and clearing it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Protocol, get_args

from ...core.results import Result, about
from ..caller import EXAMPLES, PRESENTER
from ..data.uploads import Uploads
from ..quotas import FEW_RUNS_SHARE, MB, Limits
from ..runs.manager import Runs
from ..store import Store

Name = Literal["runs", "training", "uploads", "experiments", "viewers", "megabytes"]
NEARLY_FULL = 1 - FEW_RUNS_SHARE  # from here on, some students are refused
STUDENTS = f"owner NOT IN ('{PRESENTER}', '{EXAMPLES}')"


class Gauge(Result):
    name: Name
    label: str
    used: int
    limit: int
    nearly_full: bool


class Usage(Result):
    students: int = about("How many students have stored something.")
    gauges: list[Gauge]
    unnamed_runs: int = about("Students' runs with no name that are not in use, which clearing would delete.")
    stored: int = about("Students' runs, uploads and experiments together.")


class Experiments(Protocol):
    async def delete_students(self) -> None: ...


class Viewers(Protocol):
    @property
    def students(self) -> int: ...


class ClassUsage:
    def __init__(
        self,
        store: Store,
        limits: Limits,
        runs: Runs,
        uploads: Uploads,
        experiments: Experiments,
        viewers: Viewers,
    ) -> None:
        self._store = store
        self._limits = limits
        self._runs = runs
        self._uploads = uploads
        self._experiments = experiments
        self._viewers = viewers
        self._arriving: Counter[Name] = Counter()  # newcomers' requests that may yet store something

    def gauge(self, name: Name) -> Gauge:
        limits = self._limits
        match name:
            case "runs":
                found = "Runs stored", self._count("runs"), limits.class_runs
            case "training":
                found = "Runs training", self._runs.training.of_students, limits.class_training_runs
            case "uploads":
                found = "Uploads", self._count("uploads"), limits.class_uploads
            case "experiments":
                running = self._count("experiments", "status = 'running'")
                found = "Experiments running", running, limits.class_running_experiments
            case "viewers":
                found = "Live connections", self._viewers.students, limits.viewers
            case "megabytes":
                found = "Storage in MB, with yours", self._store.bytes_used() // MB, limits.class_bytes // MB
        label, used, limit = found
        return Gauge(name=name, label=label, used=used, limit=limit, nearly_full=used >= NEARLY_FULL * limit)

    def describe(self) -> Usage:
        tables = (
            f"SELECT owner FROM {table} WHERE {STUDENTS}" for table in ("runs", "uploads", "experiments")
        )
        sql = f"SELECT count(DISTINCT owner), count(*) FROM ({' UNION ALL '.join(tables)})"
        students, stored = self._store.read(sql)[0]
        return Usage(
            students=students,
            gauges=list(map(self.gauge, get_args(Name))),
            unnamed_runs=sum(map(self._runs.is_spare, self._runs)),
            stored=stored,
        )

    @contextmanager
    def newcomer_adds(self, *names: Name) -> Iterator[None]:
        """Around a request without a cookie that would add to these."""
        for name in (*names, "megabytes"):
            gauge = self.gauge(name)
            self._limits.check_newcomer(gauge.used + self._arriving[name], gauge.limit)
        self._arriving.update(names)
        try:
            yield
        finally:
            self._arriving.subtract(names)

    async def clear(self, everything: bool) -> None:
        """An upload that one of the presenter's runs trains on stays."""
        runs = self._runs
        await runs.remove([run for run in runs if (run.is_students if everything else runs.is_spare(run))])
        if everything:
            await self._experiments.delete_students()
            for (upload,) in self._store.read(f"SELECT id FROM uploads WHERE {STUDENTS}"):
                await self._uploads.delete_if_unused(upload)

    def _count(self, table: str, condition: str = "1") -> int:
        return int(self._store.read(f"SELECT count(*) FROM {table} WHERE {STUDENTS} AND {condition}")[0][0])
