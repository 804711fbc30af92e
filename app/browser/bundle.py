"""What is worked out when the site is built, and handed to the browser's host."""

import pickle
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..caller import EXAMPLES
from ..lesson.folder import Contents, Lesson
from ..lesson.scene import Scene

FILE = "bundle.pickle"


class BuiltLesson(Lesson):
    """Scenes that are parsed already, so that no Markdown, and no speaker notes, need be published."""

    def __init__(self, scenes: list[Scene]) -> None:
        self._built = Contents({scene.name: scene for scene in scenes})

    def contents(self) -> Contents:
        return self._built


@dataclass(frozen=True)
class Bundle:
    scenes: list[Scene]
    experiments: list[tuple[Any, ...]]  # rows of the table: the shared examples, finished
    engine: str  # changes with the code that makes runs and experiments

    @staticmethod
    def of_this_build() -> "Bundle":
        found: Bundle = pickle.loads(Path(__file__).with_name(FILE).read_bytes())
        return found

    def replace_examples(self, database: sqlite3.Connection) -> None:
        """Those of another build may have come from other code. Users' own runs and experiments stay."""
        for table in ("experiments", "runs"):
            database.execute(f"DELETE FROM {table} WHERE owner = ?", [EXAMPLES])
        database.executemany("REPLACE INTO experiments VALUES (?, ?, ?, ?, ?, ?, ?)", self.experiments)
        database.execute("REPLACE INTO notes VALUES ('examples', ?)", [self.engine])
