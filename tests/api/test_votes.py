"""A class's votes, and what only its presenter may see and do."""

import asyncio
import csv
import io
import re

import httpx2
import pytest
from starlette.websockets import WebSocketDisconnect

from dropout_lab.app.quotas import Limits
from tests.api.conftest import open_lab
from tests.api.test_live import page

SCENE = """---
preset: tiny
---
# Keep

## Question

Is keep {{keep}}, “really”?

- [ ] =1+1
- [keep = 0.8] Yes
- [ ] No

## Notes

Secret words.
"""
VOTES = "/api/votes/keep"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("lesson")
    (made / "01-keep.md").write_text(SCENE, encoding="utf-8")
    (made / "02-plain.md").write_text("# Plain", encoding="utf-8")
    return made


@pytest.fixture(scope="module")
def hall(tmp_path_factory, folder):
    with open_lab(tmp_path_factory.mktemp("data"), classroom=True, lesson=folder) as presenter:
        yield presenter


@pytest.fixture
def lecturer(hall):
    hall.ok("DELETE", "/api/votes", 204)
    show(hall, revealed=False)
    return hall


def show(presenter, revealed):
    view = {"scene": "keep", "revealed": revealed}
    stage = {"run": "current", "page": "lesson", "view": view, "window": "projector"}
    presenter.ok("PUT", "/api/stage", json=stage)


def vote(student, option, status=200, **more):
    return student.ok("PUT", VOTES, status, json={"option": option} | more)


def test_a_student_has_one_vote_until_the_reveal_and_sees_counts_only_after_it(lecturer):
    ann, ben, silent = (lecturer.visitor() for _ in range(3))
    vote(ann, 0)
    vote(ben, 2)
    with page(ann, "/api/runs/current") as first, page(silent, "/api/runs/current") as second:
        for follower in (first, second):
            follower.until(lambda state: "stage" in state)
        seen = vote(ann, 1)
    del seen["version"]
    assert seen == {"scene": "keep", "round": 1, "open": True, "answered": 2, "present": 3, "option": 1}
    assert "counts" not in ann.ok("GET", "/api/votes")[0]
    assert lecturer.ok("GET", VOTES)["counts"] == [0, 1, 1]
    show(lecturer, revealed=True)
    vote(ben, 1, 409)
    show(lecturer, revealed=False)
    vote(ben, 1, 409)
    assert silent.ok("GET", VOTES)["counts"] == [0, 1, 1]


def test_a_rehearsal_leaves_the_question_open(lecturer):
    student = lecturer.visitor()
    show(lecturer, revealed=True)
    vote(student, 0, 409)
    show(lecturer, revealed=False)
    assert vote(student, 0)["answered"] == 1


def test_asking_again_keeps_both_rounds_and_the_table_has_them(lecturer):
    ann, ben = lecturer.visitor(), lecturer.visitor()
    vote(ann, 0)
    vote(ben, 0)
    show(lecturer, revealed=True)
    assert [lecturer.ok("POST", f"{VOTES}/rounds")["round"] for _ in range(2)] == [2, 2]
    assert lecturer.ok("GET", "/api/stage")["view"]["revealed"] is False
    vote(ben, 0, 409, round=1)
    assert not {"counts", "earlier"} & vote(ann, 1, round=2).keys()
    show(lecturer, revealed=True)
    seen = ben.ok("GET", VOTES)
    assert (seen["earlier"], seen["counts"], seen["option"]) == ([[2, 0, 0]], [0, 1, 0], None)

    rows = [*csv.DictReader(io.StringIO(lecturer.get("/api/votes.csv").content.decode("utf-8-sig")))]
    assert {row["question"] for row in rows} == {"Is keep 0.8, “really”?"}
    assert [(row["round"], row["answer"], row["right"], row["votes"]) for row in rows] == [
        ("1", "'=1+1", "no", "2"),
        ("1", "Yes", "yes", "0"),
        ("1", "No", "no", "0"),
        ("2", "'=1+1", "no", "0"),
        ("2", "Yes", "yes", "1"),
        ("2", "No", "no", "0"),
    ]
    lecturer.ok("DELETE", "/api/votes", 204)
    assert (vote(ben, 2)["round"], lecturer.ok("GET", VOTES)["counts"]) == (1, [0, 0, 1])


def test_a_browser_that_keeps_no_cookies_does_not_vote_anew_with_each_tap(lecturer):
    phone = lecturer.visitor()
    from_its_page = {"json": {"option": 0}, "headers": {"Origin": str(phone.base_url).rstrip("/")}}
    for _ in range(2):
        phone.cookies.clear()
        assert "Allow cookies" in phone.ok("PUT", VOTES, 403, **from_its_page)["detail"]
    assert phone.ok("PUT", VOTES, **from_its_page)["answered"] == 1


def test_a_vote_that_makes_no_sense_is_refused(lecturer):
    student = lecturer.visitor()
    for option in (3, -1, "1", True, None):
        assert vote(student, option, 422)["field"] == "option"
    for scene in ("plain", "unknown"):
        student.ok("PUT", f"/api/votes/{scene}", 404, json={"option": 0})
    assert lecturer.ok("GET", VOTES)["answered"] == 0


def test_a_student_gets_no_notes_and_leads_nothing(lecturer):
    student = lecturer.visitor()
    for method, path in [
        ("DELETE", "/api/votes"),
        ("GET", "/api/votes.csv"),
        ("POST", f"{VOTES}/rounds"),
        ("POST", "/api/lectern/moves"),
        ("POST", "/api/presenters"),
        ("DELETE", "/api/presenters"),
    ]:
        student.ok(method, path, 403)
    with student.websocket_connect("/api/lectern") as socket, pytest.raises(WebSocketDisconnect):
        socket.receive_text()
    paths = ["/presenter", "/lesson", "/lesson/keep", "/lesson/01-keep.md", "/api/lesson/keep", "/api/votes"]
    assert [path for path in paths if "Secret" in student.get(path).text] == []
    assert "Secret words." in lecturer.get("/presenter").text


def test_the_presenter_lets_one_phone_in_by_its_code_and_signs_it_out(lecturer):
    phone, other = lecturer.visitor(), lecturer.visitor()
    code, _ = (re.search(r'"code">([\d ]+)<', each.get("/presenter").text)[1] for each in (phone, other))
    lecturer.ok("POST", "/api/presenters", 204, json={"code": code})
    lecturer.ok("POST", "/api/presenters", 404, json={"code": code})
    assert [each.get("/presenter").status_code for each in (phone, other)] == [200, 403]

    with phone.websocket_connect("/api/lectern") as listening:
        listening.receive_json()
        lecturer.ok("DELETE", "/api/presenters", 204)
        with pytest.raises(WebSocketDisconnect):
            [listening.receive_json() for _ in range(20)]
    assert [each.get("/presenter").status_code for each in (phone, lecturer)] == [403, 200]


def test_a_phone_stays_signed_in_or_out_after_a_restart(tmp_path):
    def is_presenter(lab, cookies):
        (phone := lab.visitor()).cookies = cookies
        return phone.ok("GET", "/api/session")["presenter"]

    with open_lab(tmp_path, classroom=True) as lab:
        code = re.search(r'"code">([\d ]+)<', (phone := lab.visitor()).get("/presenter").text)[1]
        lab.ok("POST", "/api/presenters", 204, json={"code": code})
    with open_lab(tmp_path, classroom=True) as lab:
        assert is_presenter(lab, phone.cookies)
        lab.ok("DELETE", "/api/presenters", 204)
    with open_lab(tmp_path, classroom=True) as lab:
        assert not is_presenter(lab, phone.cookies)


@pytest.mark.parametrize("options", [("Yes", "No"), ("![](a.svg)", "![](b.svg)")])
def test_a_vote_from_before_the_options_were_reordered_is_refused(lecturer, folder, options):
    def ask(first, second):
        text = f"# Edited\n## Question\nWhich?\n- {first}\n- {second}"
        (folder / "03-edited.md").write_text(text, encoding="utf-8")
        return student.ok("GET", "/api/votes/edited")["version"]

    for picture in ("a.svg", "b.svg"):
        (folder / picture).write_text("<svg/>", encoding="utf-8")
    student = lecturer.visitor()
    old, new = ask(*options), ask(*reversed(options))
    assert (
        student.ok("PUT", "/api/votes/edited", 409, json={"option": 0, "version": old})["field"] == "version"
    )
    assert student.ok("PUT", "/api/votes/edited", json={"option": 0, "version": new})["answered"] == 1


def test_a_move_reaches_only_the_window_that_leads(lecturer):
    move = {"move": "forward", "scene": None}
    with lecturer.websocket_connect("/api/lectern?window=laptop") as laptop:
        assert laptop.receive_json()["movable"] is False
        lecturer.ok("POST", "/api/lectern/moves", 409, json=move)
        with lecturer.websocket_connect("/api/lectern?window=projector") as projector:
            assert projector.receive_json()["movable"] is True
            lecturer.ok("POST", "/api/lectern/moves", 204, json=move)
            assert next(filter(None, (projector.receive_json()["moves"] for _ in range(20)))) == [move]


def test_a_round_has_a_limit_but_a_vote_can_still_be_changed(new_lab, folder):
    lab = new_lab(classroom=True, lesson=folder, limits=Limits(viewers=1))
    first = lab.visitor()
    vote(first, 0)
    vote(lab.visitor(), 0, 429)
    assert vote(first, 1)["answered"] == 1


def test_votes_that_come_at_once_are_all_counted_and_outlast_a_crash(start_server, folder):
    server = start_server("--classroom", "--lesson", str(folder))

    async def crowd():
        async with httpx2.AsyncClient(base_url=server.url, timeout=60) as client:
            cookie = (await client.get("/api/session")).headers["Set-Cookie"].partition("=")[0]
            return await asyncio.gather(
                *(
                    client.put(VOTES, json={"option": student % 3}, headers={"Cookie": f"{cookie}={student}"})
                    for student in range(150)
                )
            )

    assert {answer.status_code for answer in asyncio.run(crowd())} == {200}
    with httpx2.Client(base_url=server.url) as presenter:
        presenter.get(server.presenter_link)
        server.restart()
        assert presenter.get(VOTES).json()["counts"] == [50, 50, 50]
