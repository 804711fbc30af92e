"""Requests in a crowd: turns, abandoned work, shared answers, and files that wait for memory."""

import asyncio
import socket
import time

import httpx2
import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from dropout_lab.app.caller import PRESENTER, Caller
from dropout_lab.app.quotas import MB
from dropout_lab.app.runs import waypoints
from dropout_lab.app.server import traffic
from dropout_lab.app.web import read_file
from dropout_lab.core.training.trainer import Trainer


def scope(caller, method="GET", size=0, path="/"):
    headers = [(b"content-length", b"%d" % size)]
    return {"type": "http", "method": method, "path": path, "headers": headers, "state": {"caller": caller}}


async def settle():
    for _ in range(200):
        await asyncio.sleep(0)


def test_the_presenter_passes_a_crowd_and_a_student_passes_a_flood():
    served = []

    async def app(scope, receive, send):
        served.append(scope["state"]["caller"].id)

    async def scenario():
        door = traffic.Traffic(app)
        callers = [*(Caller(f"curl {n}", is_new=True) for n in range(50)), Caller("ann"), Caller(PRESENTER)]
        await asyncio.gather(*(door(scope(each), asyncio.Event().wait, None) for each in callers))

    asyncio.run(scenario())
    assert served[:3] == [PRESENTER, "curl 0", "ann"]
    assert len(served) == 52


def test_a_request_whose_client_has_gone_leaves_the_queue(new_lab, monkeypatch):
    lab = new_lab()
    run, waiting, dropped = lab.train(steps=5), asyncio.Event(), []

    async def never(ticket, *job):
        waiting.set()
        try:
            await asyncio.Event().wait()
        finally:
            dropped.append(ticket.kind)

    async def leave():
        await waiting.wait()
        return {"type": "http.disconnect"}

    lab.ok("GET", f"{run}/view")
    monkeypatch.setattr(lab.services.compute, "run", never)
    request = scope(None, path=f"{run}/ensemble") | {
        "headers": [(b"host", b"localhost")],
        "query_string": b"",
    }
    lab.portal.call(lab.app, request, leave, None)
    assert "slow" in dropped


def test_clients_that_leave_make_no_noise_and_lose_no_example(start_server):
    server = start_server()
    greeting = server.output
    for path in ("lesson/coin", "runs/current/ensemble", "runs/current/events") * 5:
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(f"GET /api/{path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            time.sleep(0.003)
    httpx2.get(f"{server.url}/api/lesson/coin", timeout=60).raise_for_status()
    assert server.output == greeting


def test_a_report_is_made_once_for_a_class(presenter, monkeypatch):
    request = {"name": "keep", "settings": {"steps": 5}, "seeds": 2, "values": [0.5]}
    path = f"/api/experiments/{presenter.ok('POST', '/api/experiments', 201, json=request)['id']}"
    presenter.wait(path)
    plain = presenter.get(f"{path}/report", headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in plain.headers
    assert presenter.get(f"{path}/report").content == plain.content
    student = presenter.visitor()
    with monkeypatch.context() as patch:
        patch.setattr(presenter.services.answers, "_compute", None)
        assert student.get(f"{path}/report").content == plain.content


def test_files_are_read_only_when_there_is_room_and_one_of_a_student_at_a_time():
    read, done = [], {}

    async def app(scope, receive, send):
        await read_file(Request(scope, receive), 10 * MB)
        await done.setdefault(scope["path"], asyncio.Event()).wait()

    async def post(door, name, caller):
        async def receive():
            read.append(name)
            return {"type": "http.request", "body": b""}

        await door(scope(Caller(caller), "POST", 10 * MB, name), receive, None)

    async def scenario():
        door = traffic.Traffic(app)
        files = {"a1": "ann", "a2": "ann", **{name: name for name in "bcdef"}, "p": PRESENTER}
        tasks = [asyncio.create_task(post(door, *each)) for each in files.items()]
        await settle()
        assert read == ["p", "a1", "b", "c", "d"]
        done["b"].set()
        await settle()
        assert read[5:] == ["e"]
        assert sum(task.done() for task in tasks) == 1

    asyncio.run(scenario())


def test_a_file_that_stalls_gives_up_its_room(monkeypatch):
    monkeypatch.setattr(traffic, "SILENT_SECONDS", 0)

    async def app(scope, receive, send):
        await read_file(Request(scope, receive), 10 * MB)

    async def scenario():
        door = traffic.Traffic(app)
        for _ in range(2):
            with pytest.raises(HTTPException, match="too slowly"):
                await door(scope(Caller("ann"), "POST", MB), asyncio.Event().wait, None)

    asyncio.run(scenario())


def test_rewinds_from_waypoints_replay_little_and_give_the_same_weights(client, monkeypatch):
    runs = client.services.runs
    run = runs.get(client.train(steps=120, changes=[{"step": 45, "keep": 0.8}]).rpartition("/")[2])
    replayed, advance = [], Trainer.advance
    monkeypatch.setattr(
        Trainer, "advance", lambda self, n, **how: replayed.append(n) or advance(self, n, **how)
    )
    for step in (119, 61, 60, 47, 101):
        replayed.clear()
        with runs.training.history(run, step).trainer() as trainer:
            assert sum(replayed) == (119 if step == 119 else step % waypoints.EVERY)
            straight = Trainer.of_run(run.recipe, trainer.data)
            straight.advance(step)
            assert trainer.checkpoint().arrays.tobytes() == straight.checkpoint().arrays.tobytes()
