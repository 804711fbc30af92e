"""The lesson before a class: votes, and the presenter's moves."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response, WebSocket
from pydantic import BaseModel, ConfigDict, Field

from ..classroom.routes import presenter_only
from ..encoding import to_json
from ..errors import Refusal
from ..experiments.routes import ExperimentsDep
from ..live import streams
from ..live.routes import HubDep
from ..runs.dependencies import RunsDep
from ..web import CallerDep, file_answer, provided
from .answers import SceneAnswer, work_out
from .lectern import Lectern, Listener
from .routes import LessonDep, SceneDep
from .tallies import Tally, table, tally
from .votes import Votes

router = APIRouter(prefix="/api", tags=["lesson"])

REST_SECONDS = 0.1  # between two messages, however fast votes come

VotesDep = Annotated[Votes, provided("votes")]
LecternDep = Annotated[Lectern, provided("lectern")]


async def _known_browser(request: Request, caller: CallerDep) -> None:
    """A browser that refuses cookies would count as a new student, with a new vote, at every tap."""
    if caller.is_new and "origin" in request.headers:
        raise Refusal(403, "That vote was not counted. Allow cookies for this site, and tap again.")


PRESENTER_ONLY = [presenter_only("lead the lesson and manage its votes")]


class Vote(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    option: int = Field(ge=0, description="Counting from 0.")
    round: int | None = Field(default=None, description="If given, the vote is refused in any other round.")
    version: str | None = Field(
        default=None, description="If given, the vote is refused once the question has been edited."
    )


class Move(BaseModel):
    model_config = ConfigDict(extra="forbid")

    move: Literal["forward", "reveal", "back", "open"]
    scene: str | None = Field(
        default=None,
        max_length=300,
        description="The scene to open. `forward` and `reveal` do nothing unless this scene is showing.",
    )


@router.get("/votes")
async def list_votes(lesson: LessonDep, votes: VotesDep, hub: HubDep, caller: CallerDep) -> list[Tally]:
    """Every question of the lesson."""
    return [tally(votes.poll(scene), caller, hub.followers) for scene in lesson.scenes() if scene.options]


@router.get(
    "/votes.csv",
    dependencies=PRESENTER_ONLY,
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
async def download_votes(
    lesson: LessonDep, votes: VotesDep, runs: RunsDep, experiments: ExperimentsDep, caller: CallerDep
) -> Response:
    """The counts of every round. Questions that have since been changed come last."""
    scenes = {votes.poll(scene).name: scene for scene in lesson.scenes() if scene.options}
    places = {name: place for place, name in enumerate(scenes)}
    polls = sorted(votes.polls(), key=lambda poll: places.get(poll.name, len(places)))
    answers: dict[str, SceneAnswer] = {}
    for name in scenes.keys() & {poll.name for poll in polls}:
        with suppress(Refusal):  # the counts are of use without the right answer too
            answers[name] = await work_out(scenes[name], runs, experiments, caller)
    return file_answer(table((poll, answers.get(poll.name)) for poll in polls), "votes.csv", "text/csv")


@router.delete("/votes", status_code=204, dependencies=PRESENTER_ONLY)
async def clear_votes(votes: VotesDep, lectern: LecternDep) -> None:
    """Start afresh, for the next class."""
    await votes.clear()
    lectern.move("afresh")


@router.get("/votes/{scene}")
async def get_votes(asked: SceneDep, votes: VotesDep, hub: HubDep, caller: CallerDep) -> Tally:
    return tally(votes.poll(asked), caller, hub.followers)


@router.put("/votes/{scene}", dependencies=[Depends(_known_browser)])
async def cast_vote(body: Vote, asked: SceneDep, votes: VotesDep, hub: HubDep, caller: CallerDep) -> Tally:
    """The caller's one vote. It can be changed until the presenter reveals the scene; then it is a 409."""
    if body.version not in (None, asked.version):
        raise Refusal(409, "The question has been edited, so that vote was not counted.", "version")
    return tally(await votes.cast(asked, caller, body.option, body.round), caller, hub.followers)


@router.post("/votes/{scene}/rounds", dependencies=PRESENTER_ONLY)
async def ask_again(
    asked: SceneDep, votes: VotesDep, lectern: LecternDep, hub: HubDep, caller: CallerDep
) -> Tally:
    """Keep this round's counts, hide the answer, and open a new round."""
    poll = await votes.ask_again(asked)
    lectern.move("hide", asked.name)
    return tally(poll, caller, hub.followers)


@router.post("/lectern/moves", status_code=204, dependencies=PRESENTER_ONLY)
async def move(body: Move, lectern: LecternDep) -> None:
    """Move the window that shows the lesson to the class, as its own keys would."""
    if not lectern.move(body.move, body.scene):
        raise Refusal(409, "No window is showing the lesson. Open Lesson on the projector.")


@router.websocket("/lectern")
async def listen(
    socket: WebSocket, lectern: LecternDep, caller: CallerDep, window: str | None = None
) -> None:
    async def send(listener: Listener) -> streams.Closing:
        while listener.connected:
            await socket.send_text(to_json(await lectern.news(listener)).decode())
            await asyncio.sleep(REST_SECONDS)
        return 1012, "Connect again."

    await socket.accept()
    if not caller.is_presenter:
        return await socket.close(4403, "Only the presenter can listen here.")
    with lectern.listen(window) as listener:
        return await streams.converse(socket, lambda: None, send(listener))
