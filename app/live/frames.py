"""What one viewer has not seen yet, as its next message: plain JSON for scripts, or packed for the page."""

import asyncio
import time
from bisect import bisect_right
from operator import itemgetter

from ..encoding import encoded, to_json, to_part
from ..runs.run import Status
from ..views import files, snapshots
from .channel import Channel, Viewer
from .hub import Hub

PLAIN_PARTS = frozenset({"mask", "graph", "metrics"})
PAGE_VIEWS = frozenset({"picture", "results"})
WAIT_FOR_VIEWS = 1.0  # seconds that the first message about a run waits for its views


class PlainFrames:
    def __init__(self, viewer: Viewer, include: frozenset[str], after: int = 0) -> None:
        """Curve points up to step `after` have been received already."""
        self.step = after
        self.status: Status | None = None
        self._viewer = viewer
        self._include = include
        self._channel = viewer.channel

    def next(self) -> bytes | None:
        channel = self._viewer.channel
        if channel is not self._channel:
            self._channel, self.step, self.status = channel, 0, None
        run, step, graph = channel.run, channel.run.step, b"null"
        if "graph" in self._include and not run.failure:
            if "graph" not in channel.views:
                return None
            step, graph = channel.views["graph"]  # a costly graph lags a little, and the frame with it
        status = run.status if step == run.step else "running"
        if step < self.step or (step, status) == (self.step, self.status):
            return None
        after, self.step, self.status = self.step, step, status
        return channel.shared((self._include, after), lambda: self._encode(after, graph))

    def _encode(self, after: int, graph: bytes) -> bytes:
        run, points = self._channel.run, self._channel.points
        frame: dict[str, object] = {"run": run.id, "step": self.step, "status": self.status}
        if "mask" in self._include:
            frame["mask"] = snapshots.mask(run.recipe, run.architecture, self.step) if self.step else None
        if "graph" in self._include:
            frame["graph"] = encoded(graph)
        if "metrics" in self._include:
            first, last = (bisect_right(points, step, key=itemgetter(0)) for step in (after, self.step))
            frame["metrics"] = files.curves(run.recipe.networks, points[first:last])
        return to_json(frame)


class PackedFrames:
    def __init__(self, viewer: Viewer, hub: Hub) -> None:
        self._viewer = viewer
        self._hub = hub
        self._begin(viewer.channel)

    def _begin(self, channel: Channel) -> None:
        self._channel = channel
        self._seen: dict[str, object] = {}
        self._points: int | None = None  # how many were sent
        self._wait_until = time.monotonic() + WAIT_FOR_VIEWS
        asyncio.get_running_loop().call_later(WAIT_FOR_VIEWS + 0.05, self._viewer.news.set)

    def next(self) -> bytes | None:
        viewer, channel = self._viewer, self._viewer.channel
        if channel is not self._channel:
            self._begin(channel)
        run, first = channel.run, self._points
        if first is None and not (
            channel.views.keys() >= PAGE_VIEWS or run.failure or time.monotonic() >= self._wait_until
        ):
            return None
        parts = []
        if viewer.follows and self._is_new("stage", self._hub.stage_part):
            parts.append(self._hub.stage_part)
        if self._is_new("run", channel.version):
            editable = run.editable_by(viewer.caller)
            parts.append(channel.shared(("run", editable), lambda: to_part({"run": run.describe(editable)})))
        if self._is_new("tick", tick := channel.shared("tick", self._tick)):
            parts.append(tick)
        if first != len(channel.points):
            self._points = len(channel.points)
            parts.append(channel.shared(("metrics", first), lambda: self._metrics(first or 0)))
        for view in PAGE_VIEWS:
            if (drawn := channel.views.get(view)) and self._is_new(view, drawn):
                parts.append(drawn[1])
        return b"".join(parts) or None

    def _is_new(self, key: str, version: object) -> bool:
        is_new = self._seen.get(key) != version
        self._seen[key] = version
        return is_new

    def _tick(self) -> bytes:
        channel, run = self._channel, self._channel.run
        tick = {"step": run.step, "status": run.status, "real_speed": run.real_speed}
        return to_part({"tick": tick | {"viewers": channel.audience, "time": round(channel.time, 4)}})

    def _metrics(self, first: int) -> bytes:
        columns = files.curves(self._channel.run.recipe.networks, self._channel.points[first:], digits=4)
        return to_part({"metrics": {"from": first, **columns}})
