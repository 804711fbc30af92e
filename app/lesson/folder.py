"""A lesson's folder. Every request checks whether its files have changed, so an edit shows on reloading."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, groupby
from pathlib import Path

from ..data.reader.text import encoding_of
from ..errors import Refusal
from . import files
from .hints import hint
from .scene import Fault, Notes, Scene

BUILT_IN = Path(__file__).with_name("builtin")
SCENE_BYTES = 100_000
FEWEST_TO_DETECT = 4  # bytes beyond ASCII that a file needs for its encoding to be detected
CLOCK_TICK_SECONDS = 0.05  # two edits this close together may give a file the same time of change


@dataclass(frozen=True, eq=False)
class Contents:
    """The lesson as it was read at one moment."""

    scenes: dict[str, Scene]  # by name, in order

    @cached_property
    def pictures(self) -> set[str]:
        return {path for scene in self.scenes.values() for path in scene.needs.pictures}

    @cached_property
    def pictures_in_notes(self) -> set[str]:
        return {path for scene in self.scenes.values() for path in scene.notes.pictures}


class Lesson:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or BUILT_IN
        self._contents: Contents | None = None
        self._stamps: dict[Path, files.Stamp | None] = {}  # of the folder and all files that were read for it

    def contents(self) -> Contents:
        """The same object for as long as no file changes, so a whole class costs one reading."""
        if self._contents and all(files.stamp(path) == old for path, old in self._stamps.items()):
            return self._contents
        started, self._contents, self._stamps = time.time(), None, {}
        self._watch(".")
        scenes = _in_chapters([self._read(name, file) for name, file in self.files().items()])
        contents = Contents({scene.name: scene for scene in scenes})
        if all(abs(started - each.changed) > CLOCK_TICK_SECONDS for each in self._stamps.values() if each):
            self._contents = contents
        return contents

    def files(self) -> dict[str, str]:
        """Each scene's file by its name, in order. Of two with one name, the later keeps its number."""
        listed = [path.name for path in self.folder.glob("*") if not path.is_dir()]
        named = {file: name for file in listed if (name := files.scene_name(file))}
        found: dict[str, str] = {}
        for file in sorted(named, key=files.place):
            found[f"{files.place(file)[0]}-{named[file]}" if named[file] in found else named[file]] = file
        return found

    def scenes(self) -> list[Scene]:
        return [*self.contents().scenes.values()]

    def scene(self, name: str) -> Scene:
        if name not in (scenes := self.contents().scenes):
            raise Refusal(404, f"The lesson has no scene of that name. {hint(name, scenes)}".strip())
        return scenes[name]

    def picture(self, path: str, with_notes: bool) -> Path:
        """Only what a scene shows. A picture that only notes show is a part of the notes."""
        contents = self.contents()
        is_shown = path in contents.pictures or (with_notes and path in contents.pictures_in_notes)
        if not (is_shown and (found := files.picture(self.folder, path))):
            raise Refusal(404, "The lesson has no such picture.")
        return found

    def _watch(self, path: str) -> None:
        """Call this before reading a file, so that no later change to it is missed."""
        self._stamps.setdefault(self.folder / path, files.stamp(self.folder / path))

    def _read(self, name: str, file: str) -> Scene:
        scene = Scene(name, file)
        try:
            scene = _parse(name, file, self._content(file))
            self._check_pictures(scene.needs.pictures)
        except Fault as fault:
            return scene.spoiled(fault)
        try:
            self._check_pictures(scene.notes.pictures)
        except Fault as fault:
            return replace(scene, notes=Notes(fault=fault.message(file)))
        return scene

    def _content(self, file: str) -> bytes:
        self._watch(file)
        if not (path := files.inside(self.folder, file)):
            raise Fault(1, "This is a link to something outside the lesson’s folder. Copy the file in.")
        try:
            if path.stat().st_size > SCENE_BYTES:
                raise Fault(1, f"A scene’s file can have at most {SCENE_BYTES // 1000} kB.")
            return path.read_bytes()
        except OSError as error:
            raise Fault(1, f"The file cannot be read: {error.strerror}.") from None

    def _check_pictures(self, pictures: dict[str, int]) -> None:
        for path, line in pictures.items():
            if Path(path).suffix.lower() not in files.PICTURE_TYPES:
                raise Fault(line, f"“{path}” is not a picture. Use {', '.join(files.PICTURE_TYPES)}.")
            self._watch(path)
            if not files.picture(self.folder, path):
                raise Fault(line, f"There is no picture “{path}” inside the lesson’s folder.")


def _in_chapters(scenes: list[Scene]) -> list[Scene]:
    """A chapter lasts until a scene names another, and is optional if any of its scenes says so."""
    chapters: Iterable[str] = accumulate([each.chapter for each in scenes], lambda before, own: own or before)
    numbered, number = [], 0
    for chapter, pairs in groupby(zip(chapters, scenes, strict=True), lambda pair: pair[0]):
        group = [scene for _, scene in pairs]
        if chapter:
            number, optional = number + 1, any(scene.optional for scene in group)
            group = [replace(scene, chapter=f"{number} · {chapter}", optional=optional) for scene in group]
        numbered += group
    return numbered


@lru_cache(maxsize=1024)
def _parse(name: str, file: str, content: bytes) -> Scene:
    from .parsing import parse  # the static site has its scenes parsed, and none of these libraries

    return parse(name, file, _decoded(content))


def _decoded(content: bytes) -> str:
    try:
        encoding = encoding_of(content) if content else "utf-8"
        is_a_guess = not encoding.startswith("utf") and sum(byte > 127 for byte in content) < FEWEST_TO_DETECT
        return content.decode("cp1252" if is_a_guess else encoding)
    except (Refusal, UnicodeError):
        raise Fault(1, "This is not a text file. Save it as plain text, in UTF-8.") from None


def edition(scenes: list[Scene]) -> str:
    """A digest that changes with anything that students see. Notes are no part of a scene's `repr`."""
    return hashlib.sha256(repr(scenes).encode()).hexdigest()[:12]
