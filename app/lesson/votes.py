"""The class's votes. A question's poll is one note in the store, written before it is shown."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel

from ..caller import Caller, digest
from ..classroom.stage import Shown, Stage
from ..errors import Refusal
from ..quotas import Limits
from ..store import Store
from .folder import Lesson
from .scene import Scene, version_of

NOTES = "votes/"  # the start of each poll's name


class Poll(BaseModel, frozen=True):
    scene: str
    question: str
    options: list[str]
    earlier: list[list[int]] = []  # the counts of each round before this one
    votes: dict[str, int] = {}  # this round's, by voter
    revealed: bool = False

    @property
    def version(self) -> str:
        return version_of(self.question, self.options)

    @property
    def name(self) -> str:
        """An edited question gets a new poll, so no vote is shown beside an option that it was not for."""
        return f"{NOTES}{self.scene}/{self.version}"

    @property
    def round(self) -> int:
        return len(self.earlier) + 1

    @property
    def counts(self) -> list[int]:
        counted = Counter(self.votes.values())
        return [counted[option] for option in range(len(self.options))]

    def voter(self, caller_id: str) -> str:
        """A name for this question and round alone, so stored votes do not name a student."""
        return digest(f"{self.scene} {self.round} {caller_id}")[:16]


class Votes:
    def __init__(self, store: Store, lesson: Lesson, stage: Stage, limits: Limits) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._store = store
        self._lesson = lesson
        self._stage = stage
        self._limits = limits
        self._changing = asyncio.Lock()
        stored = store.read("SELECT name, value FROM notes WHERE name GLOB ?", [f"{NOTES}*"])
        self._polls = {name: Poll.model_validate_json(value) for name, value in stored}
        stage.before_showing = self._follow

    def polls(self) -> list[Poll]:
        """All that have votes, also of questions that have since been changed."""
        return [poll for poll in self._polls.values() if poll.votes or poll.earlier]

    def poll(self, scene: Scene) -> Poll:
        if not scene.options:
            raise Refusal(404, scene.fault or f"The scene {scene.name} has nothing to vote on.")
        question, options = scene.wording
        new = Poll(scene=scene.name, question=question, options=options)
        return self._polls.get(new.name, new)

    def on_stage(self, shown: Shown) -> Poll | None:
        with suppress(Refusal):
            if shown.page == "lesson":
                return self.poll(self._lesson.scene(str(shown.view.get("scene"))))
        return None

    async def cast(self, scene: Scene, caller: Caller, option: int, in_round: int | None) -> Poll:
        async with self._changing:
            poll = self.poll(scene)
            if option >= len(poll.options):
                raise Refusal(422, f"option must be from 0 to {len(poll.options) - 1}.", "option")
            if poll.revealed or in_round not in (None, poll.round):
                raise Refusal(409, "Voting had closed, so that vote was not counted.")
            if (voter := poll.voter(caller.id)) not in poll.votes:
                self._check_room(caller, len(poll.votes))
            return await self._save(poll.model_copy(update={"votes": poll.votes | {voter: option}}))

    async def ask_again(self, scene: Scene) -> Poll:
        """A round with no votes is not kept, so asking twice is asking once."""
        async with self._changing:
            poll = self.poll(scene)
            earlier = [*poll.earlier, poll.counts] if poll.votes else poll.earlier
            poll = await self._save(
                poll.model_copy(update={"earlier": earlier, "votes": {}, "revealed": False})
            )
        await self._stage.ask_anew(scene.name)
        return poll

    async def clear(self) -> None:
        async with self._changing:
            await self._store.execute("DELETE FROM notes WHERE name GLOB ?", [f"{NOTES}*"])
            self._polls.clear()
        await self._stage.ask_anew()

    def _check_room(self, caller: Caller, voters: int) -> None:
        if voters >= self._limits.viewers:
            raise Refusal(429, f"A round can have at most {self._limits.viewers:,} votes.")
        if caller.is_new:
            self._limits.check_newcomer(voters, self._limits.viewers)

    async def _follow(self, shown: Shown) -> None:
        """Revealing the answer closes a round. Hiding it again reopens the round only if nobody voted."""
        async with self._changing:
            if not (poll := self.on_stage(shown)):
                return
            revealed = bool(shown.view.get("revealed") or (poll.revealed and poll.votes))
            if revealed != poll.revealed:
                self._polls[poll.name] = poll = poll.model_copy(update={"revealed": revealed})
                await self._store.try_note(poll.name, poll.model_dump_json())  # a full disk stops no lecture

    async def _save(self, poll: Poll) -> Poll:
        await self._store.set_note(poll.name, poll.model_dump_json())
        self._polls[poll.name] = poll
        self.on_change()
        return poll
