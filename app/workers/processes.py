"""How the server and the processes that it starts are set up."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ..errors import Refusal

SPAWN = multiprocessing.get_context("spawn")  # the one start method that every system has
CORES = os.cpu_count() or 1
OPEN_FILES = 8192  # a viewer takes one; macOS allows 256 unless asked, and Linux 1,024


def use_one_blas_thread() -> None:
    """For this process if NumPy isn't loaded yet, and for its children. More threads only fight for cores."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"


def allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard)
            )


def within_memory(most: int, job: Callable[..., Any], *args: Any) -> Any:
    """`job(*args)`, allocating at most so many more bytes. Only Linux enforces such a limit."""
    if sys.platform != "linux":
        return job(*args)
    import psutil

    process = psutil.Process()
    before = soft, hard = process.rlimit(psutil.RLIMIT_DATA)
    limit = process.memory_info().data + most
    process.rlimit(psutil.RLIMIT_DATA, (limit if soft < 0 else min(limit, soft), hard))
    try:
        return job(*args)
    except MemoryError:
        raise Refusal(413, f"This takes more than {most // 1_000_000:,} MB of memory.") from None
    finally:
        process.rlimit(psutil.RLIMIT_DATA, before)


def do_jobs(connection: Connection, lifeline: Connection, low_priority: bool) -> None:
    """A worker process's whole life. It ends, however busy, if the lifeline closes or its parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server decides
    threading.Thread(target=_exit_with, args=[lifeline], daemon=True).start()
    if low_priority:
        _lower_priority()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            connection.send_bytes(_do(connection.recv_bytes()))


def _do(message: bytes) -> bytes:
    try:
        job, args = pickle.loads(message)
        return pickle.dumps(job(*args))
    except Exception as error:
        error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps(error)


def _exit_with(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)
