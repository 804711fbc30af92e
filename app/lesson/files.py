"""Which of a folder's files are scenes, which may be read, and whether one has changed."""

import re
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

SCENE_FILE = re.compile(r"(\d+)([a-z]?[-_. ]+(?P<name>[^/]*))?\.(md|markdown)", re.IGNORECASE)
ENDING = "~score"  # the page after the last scene; no file gives a scene this name
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".svg": "image/svg+xml",
}


def scene_name(file: str) -> str | None:
    """`03-coin.md` is the scene `coin`. A file that starts with no number is no scene."""
    found = SCENE_FILE.fullmatch(file)
    return found and (re.sub(r"[^\w-]+", "-", found["name"] or "").strip("-") or found[1])


def place(file: str) -> tuple[int, str]:
    """Sorts 9 before 10."""
    return int(re.split(r"\D", file)[0]), file


def inside(folder: Path, path: str) -> Path | None:
    """The file itself, if there is one and no link leads out of the folder on the way."""
    try:
        found = (folder / path).resolve()
        return found if found.is_relative_to(folder.resolve()) and found.is_file() else None
    except (OSError, RuntimeError, ValueError):  # a name that no file can have, or a loop of links
        return None


def picture(folder: Path, path: str) -> Path | None:
    """A link that is named like a picture may lead to a scene, notes and all. So its target must be one."""
    found = inside(folder, path)
    return found if found and found.suffix.lower() in PICTURE_TYPES else None


class Stamp(NamedTuple):
    """What differs once a file has been edited or replaced, or a folder has gained or lost a file."""

    changed: float
    identity: tuple[object, ...]


def stamp(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        found = path.stat()
        listed = [*path.iterdir()] if S_ISDIR(found.st_mode) else None  # not every disk dates its folders
    except (OSError, ValueError):
        return None
    return Stamp(max(found.st_mtime, found.st_ctime), (found.st_mtime, found.st_ino, found.st_size, listed))
