"""Students' runs share jobs and stacks, and each ends as it would have alone."""

import asyncio

from dropout_lab.app.data.loader import DataLoader
from dropout_lab.app.runs import slices
from dropout_lab.app.runs.class_queue import ClassQueue
from dropout_lab.app.runs.replay import History, Spacing
from dropout_lab.app.runs.slices import Slice
from dropout_lab.core.recipe import Recipe
from dropout_lab.core.settings import Settings
from dropout_lab.core.training.trainer import architecture


class InPlace:
    cores = 1

    async def run(self, ticket, job, *args):
        return job(*args)


def task(folder, name, step, until, **given):
    settings = Settings(**given)
    history = History(DataLoader(folder), name, Recipe(settings), architecture(settings, 2, 2), step)
    return Slice(history, until, seconds=60, views=frozenset({"picture", "results"}), spacing=Spacing(25, 2))


def through_the_queue(tasks):
    async def ask():
        queue = ClassQueue(InPlace())
        return await asyncio.gather(
            *(queue.work(each, watched=True) for each in tasks), return_exceptions=True
        )

    return asyncio.run(ask())


def told(progress):
    points = [(step, values.tobytes()) for step, values in progress.points]
    return progress.step, progress.diverged, points, progress.checkpoints, progress.views


def test_runs_of_one_shape_train_in_one_stack_and_report_what_they_would_alone(tmp_path, monkeypatch):
    stacked, together = [], slices.Together
    monkeypatch.setattr(slices, "Together", lambda runs: stacked.append(len(runs)) or together(runs))
    tasks = [
        task(tmp_path, "a", 0, 110),
        task(tmp_path, "b", 13, 70, hidden=(8, 8)),
        task(tmp_path, "c", 37, 130, keep=0.8, seed=2),
        task(tmp_path, "d", 5, 33, steps=33, learning_rate=0.03),
    ]
    found = through_the_queue(tasks)
    assert stacked == [3]
    assert [each.step for each in found] == [110, 70, 130, 33]
    assert list(map(told, found)) == [told(slices.work(each)) for each in tasks]


def test_one_runs_trouble_leaves_its_neighbours_alone(tmp_path):
    sound = task(tmp_path, "sound", 0, 60)
    exploding = task(tmp_path, "exploding", 0, 60, optimizer="sgd", learning_rate=1000)
    found = through_the_queue([sound, exploding, task(tmp_path, "lost", 0, 60, dataset="0123456789abcdef")])
    assert told(found[0]) == told(slices.work(sound))
    assert found[1].diverged
    assert told(found[1]) == told(slices.work(exploding))
    assert "dataset must be" in str(found[2])
