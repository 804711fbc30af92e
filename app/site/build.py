"""Writes the site into a folder: all at once, and only over one that an earlier build made."""

import asyncio
import base64
import hashlib
import json
import pickle
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from ..browser import bundle
from ..browser.bundle import Bundle
from ..encoding import to_json
from ..lesson.folder import Lesson
from ..lesson.scene import Notes, Scene
from ..templating import ROOT, STATIC
from . import examples, pages
from .runtime import Runtime
from .tools import SiteError, files_in, write_bytecode

CONTENTS = "dropout-lab-site.json"  # the files that the build wrote
NOT_IN_A_BROWSER = ("builtin", "cli", "library", "server", "site", "workers", "__pycache__", "*.md")
DOWNLOADED = ("pyodide.asm.wasm", "stdlib.zip", "lock.json", "packages.zip")
WORKER = """import createPyodideModule from "./{runtime}/pyodide.asm.js";
import {{ loadPyodide }} from "./{runtime}/pyodide.js";
import {{ serve }} from "./static/js/site/worker.js";

serve({{ ...{build}, loadPyodide, createPyodideModule }});
"""


def build(folder: Path, lesson: Lesson, cache: Path, say: Callable[[str], object]) -> None:
    earlier = _files_to_replace(folder)
    scenes = _scenes(lesson)
    cache.mkdir(parents=True, exist_ok=True)
    runtime = Runtime(cache)
    with FileLock(cache / "lock"):
        runtime.prepare(say)
        made = Bundle(scenes, examples.experiments(cache, say), examples.engine())
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        shutil.copytree(runtime.published, site / runtime.published.name)
        _pack_lab(Path(scratch, "lab"), made, runtime, site / "lab.zip")
        recording = asyncio.run(examples.record())
        (site / "recording.json").write_bytes(to_json(recording.run))
        pages.write_assets(site, lesson, scenes)
        name = _name_of(site)
        pages.write_pages(site, scenes, name, recording.session, runtime.plotly_url)
        _write_workers(site, runtime.published.name, runtime.plotly_url, name, scenes)
        _move_in(site, folder, earlier)


def _files_to_replace(folder: Path) -> list[Path]:
    """Those of an earlier build. What someone has put beside them, such as .git or CNAME, stays."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file. Name a folder for the site.")
    if not folder.exists() or not any(folder.iterdir()):
        return []
    try:
        listed = [folder / name for name in json.loads((folder / CONTENTS).read_bytes())]
    except (OSError, ValueError, TypeError):
        raise SiteError(
            f"{folder} holds files, and is no site that this command made. Name a new or empty folder."
        ) from None
    return [path for path in listed if path.resolve().is_relative_to(folder.resolve())]


def _scenes(lesson: Lesson) -> list[Scene]:
    """Without their notes."""
    if not (scenes := lesson.scenes()):
        raise SiteError(f"{lesson.folder} has no scene: no file with a name like 01-welcome.md.")
    if faults := [scene.fault for scene in scenes if scene.fault]:
        raise SiteError("\n".join(["The lesson has faults, so nothing was written.", *faults]))
    return [replace(scene, notes=Notes()) for scene in scenes]


def _pack_lab(work: Path, made: Bundle, runtime: Runtime, archive: Path) -> None:
    package = work / "dropout_lab"
    for part in ("core", "app", "templates"):
        shutil.copytree(ROOT / part, package / part, ignore=shutil.ignore_patterns(*NOT_IN_A_BROWSER))
    shutil.copyfile(ROOT / "__init__.py", package / "__init__.py")
    (about := work / "dropout_lab.dist-info").mkdir()
    metadata = f"Metadata-Version: 2.1\nName: dropout-lab\nVersion: {version('dropout-lab')}\n"
    (about / "METADATA").write_text(metadata, encoding="utf-8")
    (package / "app" / "browser" / bundle.FILE).write_bytes(pickle.dumps(made))
    runtime.compile(work)
    write_bytecode(archive, work)


def _name_of(site: Path) -> str:
    """Changes with any file. The pages come later, but their templates and scenes are in lab.zip."""
    digest = hashlib.sha256()
    for path in files_in(site):
        digest.update(path.relative_to(site).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def _write_workers(site: Path, runtime: str, plotly: str, name: str, scenes: list[Scene]) -> None:
    sizes = [
        (site / file).stat().st_size for file in (*(f"{runtime}/{each}" for each in DOWNLOADED), "lab.zip")
    ]
    lab = f"lab.zip?build={name}"
    known = {"runtime": runtime, "lab": lab, "plotly": plotly, "bytes": sum(sizes)}
    (site / "worker.js").write_text(WORKER.format(runtime=runtime, build=json.dumps(known)), encoding="utf-8")
    # Every scene's page is the lesson's, so one copy is kept. Some hosts send "index.html" on to its folder.
    files = [path.relative_to(site).as_posix() for path in files_in(site)]
    copies = {f"lesson/{each}/index.html" for each in pages.scene_addresses(scenes)}
    kept = {
        lab if file == "lab.zip" else quote(file.removesuffix("index.html")): _integrity(site / file)
        for file in files
        if file not in copies
    }
    offline = json.dumps({"build": name, "files": kept})
    script = (STATIC / "js" / "site" / "service-worker.js").read_text(encoding="utf-8")
    (site / "service-worker.js").write_text(f"self.SITE = {offline};\n{script}", encoding="utf-8")
    (site / ".nojekyll").touch()


def _integrity(path: Path) -> str:
    """As `fetch` checks it. A page has none, since some hosts add to pages."""
    digest = base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
    return "" if path.suffix == ".html" else f"sha256-{digest}"


def _move_in(site: Path, folder: Path, earlier: list[Path]) -> None:
    names = [path.relative_to(site).as_posix() for path in files_in(site)]
    if theirs := next(
        (name for name in names if (folder / name).exists() and folder / name not in earlier), None
    ):
        raise SiteError(f"{folder / theirs} was not made by this command, and is in the way. Move it.")
    folder.mkdir(parents=True, exist_ok=True)
    # If this is cut short, the next build still knows every file here as its own.
    both = {*names, *(path.relative_to(folder).as_posix() for path in earlier)}
    (folder / CONTENTS).write_text(json.dumps(sorted(both), indent=0), encoding="utf-8")
    shutil.copytree(site, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for path in set(earlier) - {folder / name for name in names}:
        path.unlink(missing_ok=True)
        for parent in path.relative_to(folder).parents[:-1]:
            if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    (folder / CONTENTS).write_text(json.dumps(names, indent=0), encoding="utf-8")
