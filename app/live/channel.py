"""What the viewers of one run share: its newest state, with each piece encoded once."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from app.runs.messages import Report
from app.runs.run import Run
from app.runs.store import Rows

if TYPE_CHECKING:
    from app.live.hub import Viewer

WAKE_AT_ONCE = 200  # then requests get a turn
RECOUNT_SECONDS = 0.5  # a class arriving must not cost everyone a message for each newcomer


class Channel:
    def __init__(self, run: Run, points: Rows) -> None:
        self.run = run
        self.points = points
        self.viewers: set[Viewer] = set()
        self.audience = 0  # the viewers, without a classroom's presenter
        self.wanted: Counter[str] = Counter()  # viewers that need each view
        self.views: dict[str, tuple[int, bytes]] = {}  # step, and what was drawn
        self.edition = 0  # of the run's description: counts changes other than progress
        self.time = time.time()  # of the newest state
        self._status = run.status
        self._encoded: dict[Hashable, bytes] = {}
        self._to_wake: list[Viewer] = []
        self._recounting = False

    def update(self, report: Report | None) -> None:
        if report:
            self.points += report.points
            self.views |= {
                view: (report.step, report.views[view]) for view in self.run.views & {*report.views}
            }
        if not report or self.run.status != self._status:
            self.edition += 1
        self._status = self.run.status
        self._publish(report.time if report else time.time())

    def shared(self, key: Hashable, encode: Callable[[], bytes]) -> bytes:
        """`encode()`, called once for all viewers that ask by this key before the next update."""
        if key not in self._encoded:
            self._encoded[key] = encode()
        return self._encoded[key]

    def recount_soon(self) -> None:
        if not self._recounting:
            self._recounting = True
            asyncio.get_running_loop().call_later(RECOUNT_SECONDS, self.recount)

    def recount(self) -> None:
        self._recounting = False
        audience = sum(viewer.counts for viewer in self.viewers)
        if audience != self.audience:
            self.audience = audience
            self._publish(time.time())

    def _publish(self, made: float) -> None:
        self.time = made
        self._encoded.clear()
        waking = bool(self._to_wake)
        # Those still waiting from the last update stay first in line; the line is served from its end.
        self._to_wake = [*self.viewers.difference(self._to_wake), *self._to_wake]
        if not waking:
            asyncio.get_running_loop().call_soon(self._wake_some)

    def _wake_some(self) -> None:
        self._to_wake, some = self._to_wake[:-WAKE_AT_ONCE], self._to_wake[-WAKE_AT_ONCE:]
        if self._to_wake:
            asyncio.get_running_loop().call_soon(self._wake_some)
        for viewer in some:
            viewer.wake()
