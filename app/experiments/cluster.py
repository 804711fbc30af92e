"""Workers on a Dask cluster. They need this package installed, but none of the user's files."""

import asyncio
from typing import Any
from weakref import WeakKeyDictionary

from distributed import Client

from app.data.library import Library
from core.datasets import Dataset
from core.experiments import jobs
from core.experiments.jobs import Progress, Stack

CONNECT_SECONDS = 10


class ClusterWorkers:
    def __init__(self, address: str, library: Library) -> None:
        connect: Any = Client  # it has no types
        self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        self._executor = self._client.get_executor(pure=False)
        self._library = library
        self._sent: WeakKeyDictionary[Dataset, object] = WeakKeyDictionary()
        self._data: dict[Stack, list[object]] = {}  # on the cluster, for the stacks that are training
        self.size: int = sum(self._client.nthreads().values())
        if not self.size:
            self.close()
            raise OSError(f"The Dask scheduler at {address} has no workers. Start one with `dask worker`.")

    async def work(self, stack: Stack, progress: Progress, steps: int) -> Progress:
        if stack not in self._data:
            self._data[stack] = [self._send(self._library.load(trial.settings)) for trial in stack]
        job = self._executor.submit(jobs.work, stack, self._data[stack], progress, steps)
        after: Progress = await asyncio.wrap_future(job)
        if after.outcomes is not None:
            del self._data[stack]
        return after

    def _send(self, data: Dataset) -> object:
        """A handle that Dask swaps for the data, which travels once."""
        if data not in self._sent:
            self._sent[data] = self._client.scatter(data, hash=False)
        return self._sent[data]

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()
