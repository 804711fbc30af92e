"""Starting a training worker's process. This imports little, so the command can do it first of all."""

from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from app.processes import SPAWN, settle_in, use_one_blas_thread


class Launched(NamedTuple):
    process: BaseProcess
    commands: Connection
    reports: Connection
    lifeline: Connection


_ahead: list[Launched] = []


def launch_ahead() -> None:
    """Have the first worker load NumPy while the server loads the web framework."""
    _ahead.append(launch(low_priority=False))


def launch(low_priority: bool) -> Launched:
    if _ahead and not low_priority:
        return _ahead.pop()
    use_one_blas_thread()
    their_commands, commands = SPAWN.Pipe(duplex=False)
    reports, their_reports = SPAWN.Pipe(duplex=False)
    their_lifeline, lifeline = SPAWN.Pipe(duplex=False)
    with their_commands, their_reports, their_lifeline:
        arguments = (their_commands, their_reports, their_lifeline, low_priority)
        process = SPAWN.Process(target=_work, args=arguments, daemon=True)
        process.start()
    return Launched(process, commands, reports, lifeline)


def _work(commands: Connection, reports: Connection, lifeline: Connection, low_priority: bool) -> None:
    settle_in(lifeline, low_priority)
    from app.runs.worker import Worker

    with suppress(EOFError, BrokenPipeError):  # the server has gone
        Worker(commands, reports).serve()
