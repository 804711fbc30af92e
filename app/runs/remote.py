"""The server's end of one training worker. Threads do the blocking pipe work, and touch nothing else."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from app.runs.launch import launch
from app.runs.messages import Command, Report


class RemoteWorker:
    def __init__(
        self,
        low_priority: bool,
        on_reports: Callable[[list[Report]], Awaitable[None]],
        on_exit: Callable[["RemoteWorker"], None],
    ) -> None:
        self.process, self._commands, self._reports, self._lifeline = launch(low_priority)
        self._sender = ThreadPoolExecutor(1, "commands")
        self._listening = asyncio.create_task(self._listen(on_reports, on_exit))

    def send(self, command: Command) -> None:
        """Sending to a worker that has died does nothing; `on_exit` is about to be called."""
        self._sender.submit(self._commands.send, command)

    async def _listen(
        self, on_reports: Callable[[list[Report]], Awaitable[None]], on_exit: Callable[["RemoteWorker"], None]
    ) -> None:
        """One batch at a time, so a worker can't get far ahead of the disk."""
        loop = asyncio.get_running_loop()
        with self._commands, self._reports, self._sender, ThreadPoolExecutor(1, "reports") as receiver:
            try:
                with suppress(EOFError, OSError):
                    while True:
                        await on_reports(await loop.run_in_executor(receiver, self._reports.recv))
            finally:
                self._lifeline.close()
                self.process.kill()
                on_exit(self)
                await loop.run_in_executor(receiver, self.process.join)

    async def close(self) -> None:
        self.process.kill()
        await self._listening
