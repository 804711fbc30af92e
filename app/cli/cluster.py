"""Workers on a Dask cluster. They need this package installed, but none of the user's files."""

import asyncio
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from distributed import Client
from distributed.comm.addressing import get_address_host_port

from ...core.data.dataset import Dataset
from ...core.experiments import stacks
from ...core.experiments.stacks import Progress, Stack
from ...core.specs import SettingError
from ..data.loader import DataLoader

CONNECT_SECONDS = 10


def _align_and_work(stack: Stack, data: list[Dataset], progress: Progress, steps: int) -> Progress:
    """Dask may deliver an array at an odd address, and NumPy then copies all of it for every batch."""
    aligned = {each: replace(each, train_x=np.require(each.train_x, requirements="A")) for each in set(data)}
    return stacks.work(stack, [aligned[each] for each in data], progress, steps)


class ClusterWorkers:
    job_seconds = 20.0  # long, as Dask may move or copy the data for each job

    def __init__(self, address: str, loader: DataLoader) -> None:
        try:
            get_address_host_port(address)
        except ValueError:
            raise SettingError("--scheduler", "must be an address such as tcp://127.0.0.1:8786") from None
        connect: Any = Client  # it has no types
        self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        self._executor = self._client.get_executor(pure=False)
        self._loader = loader
        self._sent: WeakKeyDictionary[Dataset, object] = WeakKeyDictionary()
        self._data: dict[Stack, list[object]] = {}  # on the cluster, for the stacks that are training
        self.size: int = sum(self._client.nthreads().values())
        if not self.size:
            self.close()
            raise OSError(f"The Dask scheduler at {address} has no workers. Start one with `dask worker`.")

    async def work(self, stack: Stack, progress: Progress, steps: int) -> Progress:
        if stack not in self._data:
            self._data[stack] = [self._send(self._loader.load(trial.settings)) for trial in stack]
        sent = self._client.scatter(progress, hash=False)  # too large to travel inside a task
        job = asyncio.wrap_future(
            self._executor.submit(_align_and_work, stack, self._data[stack], sent, steps)
        )
        try:
            await asyncio.wait([job])
        finally:
            job.cancel()  # has an effect only when this wait was itself cancelled
        if job.cancelled() or job.exception():  # Dask cancels a job whose data was on a worker that died
            cause = "it lost a worker" if job.cancelled() else repr(job.exception())
            raise OSError(f"The cluster could not finish a job: {cause}. Run the command again to go on.")
        after: Progress = job.result()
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
