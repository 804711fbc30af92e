"""Who watches which run."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.access import Caller
from app.config import Config
from app.database import Database
from app.encoding import to_part
from app.errors import Refusal
from app.live.channel import Channel
from app.runs import store
from app.runs.manager import Runs
from app.runs.run import Run


@dataclass(eq=False)
class Viewer:
    caller: Caller
    views: frozenset[str]  # what it needs a worker to draw
    follows: bool  # moves with the presenter
    counts: bool  # as one of the audience
    channel: Channel
    listener: Callable[[], None] | None = None

    def listen(self, listener: Callable[[], None]) -> None:
        """`listener` is called now, and whenever there may be news."""
        self.listener = listener
        listener()

    def wake(self) -> None:
        if self.listener:
            self.listener()


class Hub:
    def __init__(self, runs: Runs, database: Database, config: Config) -> None:
        self.closing = False
        self.stage_part = to_part({"stage": runs.stage.describe()})
        self._runs = runs
        self._database = database
        self._config = config
        self._channels: dict[Run, Channel] = {}
        self._viewers: set[Viewer] = set()
        runs.stage_listeners.add(self._follow_stage)

    def check_room(self) -> None:
        if len(self._viewers) >= (most := self._config.limits.viewers):
            raise Refusal(429, f"{most:,} viewers are connected, the most at once. Try again shortly.")

    @contextmanager
    def watch(self, run: Run | None, caller: Caller, views: frozenset[str]) -> Iterator[Viewer]:
        """Without a run, the viewer follows the presenter."""
        counts = not (self._config.classroom and caller.is_presenter)
        viewer = Viewer(caller, views, run is None, counts, self._channel(run or self._runs.stage.run))
        self._viewers.add(viewer)
        self._join(viewer)
        try:
            yield viewer
        finally:
            viewer.listener = None
            self._viewers.remove(viewer)
            self._leave(viewer)

    def close(self) -> None:
        """End the event streams, which would keep the server from stopping."""
        self.closing = True
        for viewer in self._viewers:
            viewer.wake()

    def _channel(self, run: Run) -> Channel:
        if run not in self._channels:
            channel = self._channels[run] = Channel(run, store.points(self._database, run))
            run.listeners.add(channel.update)
            run.watched = True
            self._runs.training.wake(run)
        return self._channels[run]

    def _join(self, viewer: Viewer) -> None:
        channel = viewer.channel
        channel.viewers.add(viewer)
        if len(channel.viewers) == 1:
            channel.recount()
        else:
            channel.recount_soon()
        channel.wanted.update(viewer.views)
        self._order_views(channel)

    def _leave(self, viewer: Viewer) -> None:
        channel, run = viewer.channel, viewer.channel.run
        channel.viewers.remove(viewer)
        channel.wanted.subtract(viewer.views)
        self._order_views(channel)
        if channel.viewers:
            channel.recount_soon()
        else:
            del self._channels[run]
            run.listeners.remove(channel.update)
            run.watched, run.touched = False, time.monotonic()

    def _order_views(self, channel: Channel) -> None:
        if (wanted := frozenset(+channel.wanted)) != channel.run.views:
            channel.run.views = wanted
            channel.views = {view: drawn for view, drawn in channel.views.items() if view in wanted}
            self._runs.training.sync(channel.run)

    def _follow_stage(self) -> None:
        stage = self._runs.stage
        self.stage_part = to_part({"stage": stage.describe()})
        for viewer in self._viewers:
            if viewer.follows:
                if viewer.channel.run is not stage.run:
                    self._leave(viewer)
                    viewer.channel = self._channel(stage.run)
                    self._join(viewer)
                asyncio.get_running_loop().call_soon(viewer.wake)
