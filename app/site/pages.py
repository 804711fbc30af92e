"""The server's pages and files, written out. Each page is the index.html of a folder with its address."""

import shutil
from pathlib import Path
from typing import Any

from ..config import Config
from ..lesson.files import ENDING
from ..lesson.folder import Lesson, edition
from ..lesson.markdown import PICTURES_AT
from ..lesson.scene import Scene
from ..templating import STATIC, environment, style_sheet

PAGES = ("lab", "lesson", "experiments")
# The style sheets are joined, one for each page. The rest is the server's alone, or goes elsewhere.
NOT_COPIED = ("css", "docs.js", "presenter.js", "pairing.js", "dead-end.js", "service-worker.js")


def scene_addresses(scenes: list[Scene]) -> list[str]:
    return [*(scene.name for scene in scenes), ENDING]


def write_assets(site: Path, lesson: Lesson, scenes: list[Scene]) -> None:
    shutil.copytree(
        STATIC, site / "static", ignore=shutil.ignore_patterns(*NOT_COPIED), copy_function=shutil.copyfile
    )
    for page in PAGES:
        _write(site / "static" / "styles" / f"{page}.css", style_sheet(page, "site"))
    for path in {path for scene in scenes for path in scene.needs.pictures}:
        _write(site / PICTURES_AT / path, lesson.picture(path, with_notes=False).read_bytes())


def write_pages(site: Path, scenes: list[Scene], build: str, session: dict[str, Any], plotly: str) -> None:
    values = {
        "config": Config(site, site=True),
        "build": build,
        "session": session,
        "scenes": scenes,
        "ending": ENDING,
        "edition": edition(scenes),
        "presents": False,
        "vendor_url": {"plotly.js": plotly}.get,  # in place of the server's
    }
    pages = [
        ("lab", "./", [""]),
        ("experiments", "../", ["experiments"]),
        ("lesson", "../", ["lesson"]),
        ("lesson", "../../", [f"lesson/{name}" for name in scene_addresses(scenes)]),
    ]
    for page, base, folders in pages:
        html = environment.get_template(f"{page}.html").render(page=page, base=base, **values)
        for folder in folders:
            _write(site / folder / "index.html", html.encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
