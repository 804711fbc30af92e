"""A run's pace in its worker, on a clock that the test turns."""

from itertools import pairwise

import pytest

from app.data.library import Library
from app.database import Database
from app.live.frames import PAGE_VIEWS
from app.runs import job
from app.runs.history import History, Spacing
from app.runs.messages import Order
from core import presets
from core.parameters import Architecture
from core.recipe import Recipe

SECONDS = 3


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Plays a tiny watched run for SECONDS, and returns its reports with their times."""
    Database(tmp_path).close()
    recipe = Recipe(presets.resolve({"steps": 10_000}, "tiny"))
    history = History(Library(tmp_path), "run", recipe, Architecture((2, 5, 2), "relu"), 0)

    def play(speed, training=1):
        now, reports = 100.0, []
        monkeypatch.setattr(job, "clock", lambda: now)
        order = Order(0, history, Spacing(250, 6), 10_000, speed, PAGE_VIEWS)
        run = job.Job(order)
        run.obey(order)
        while (now := max(now + 0.0001, run.due)) < 100 + SECONDS:
            if report := run.work(job.Load(training, 1)):
                reports.append((now, report))
        return reports

    return play


@pytest.mark.parametrize("speed", [1, 7, 200])
def test_a_run_keeps_its_speed_and_its_picture_changes_at_most_three_times_a_second(play, speed):
    reports = play(speed)
    (start, _), (end, last) = reports[0], reports[-1]
    assert last.step == pytest.approx(1 + speed * (end - start), abs=1)
    assert last.real_speed == pytest.approx(speed, rel=0.05)
    pictures = [time for time, report in reports if "picture" in report.views]
    assert len(pictures) >= SECONDS
    assert min(later - earlier for earlier, later in pairwise(pictures)) > 1 / 3


def test_portraits_come_ten_times_a_second_until_the_worker_is_crowded(play):
    assert sum("portrait" in report.views for _, report in play(200)) >= 10 * SECONDS
    assert len(play(200, training=100)) <= 3 * SECONDS
