"""How the library works inside someone else's program: it leaves no trace there, and can be interrupted."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ..errors import Refusal
from ..experiments.text import BAR

QUIET_SECONDS = 1  # shorter work shows no bar
TWICE_SECONDS = 5  # a second interrupt within this time stops the program

_interrupted_at = -float("inf")


class _Bar(tqdm):  # type: ignore[type-arg]
    """By default tqdm leaves a thread behind, and makes a lock between processes."""

    monitor_interval = 0


_Bar.set_lock(threading.RLock())


@cache
def _numerical_libraries() -> Any:
    return ThreadpoolController()


@contextmanager
def as_on_the_server() -> Iterator[None]:
    """One BLAS thread, so that sums round as the server's do. A refusal becomes Python's usual error."""
    try:
        with _numerical_libraries().limit(limits=1, user_api="blas"):
            yield
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None


@contextmanager
def long_work(what: str, done: float, show: bool) -> Iterator[Callable[[float], object]]:
    """Gives a function to tell the share that is done. An interrupt ends the block, and not the program.

    A second one soon after is let through, or nothing could stop a loop over many runs.
    """
    global _interrupted_at
    options: dict[str, Any] = {"bar_format": BAR, "delay": QUIET_SECONDS, "disable": not show, "miniters": 0}
    try:
        with as_on_the_server(), _Bar(desc=what, total=1, initial=done, **options) as bar:
            yield lambda share: bar.update(share - bar.n)
    except KeyboardInterrupt:
        last, _interrupted_at = _interrupted_at, time.monotonic()
        if _interrupted_at - last < TWICE_SECONDS:
            raise
        print(f"{what}: interrupted. What was done is kept; call resume() to go on.", file=sys.stderr)
