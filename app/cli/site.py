"""`dropout-lab site DIR`: build the Lab as plain files, which run in a browser with no server."""

import argparse
import sys
from pathlib import Path

import platformdirs

from ..lesson.folder import Lesson
from ..site.build import build
from ..site.tools import SiteError


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dropout-lab site",
        description="Write the Lab as plain files for any static web host. It then trains in the browser.",
        epilog="The first build needs Node.js and a connection, to fetch Pyodide and its packages.",
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new or empty folder, or one that this command has made")
    add("--lesson", type=Path, metavar="FOLDER", help="your own scenes, in place of the built-in lesson")
    cache = platformdirs.user_cache_path("dropout-lab")
    add(
        "--cache-dir",
        type=Path,
        default=cache,
        metavar="DIR",
        help="where downloads are kept for later builds (default: your user cache)",
    )
    return parser


def main(argv: list[str]) -> int:
    options = parser().parse_args(argv)
    try:
        build(
            options.folder,
            Lesson(options.lesson),
            options.cache_dir.resolve(),
            lambda line: print(line, flush=True),
        )
    except KeyboardInterrupt:
        return 130
    except (SiteError, OSError) as error:
        print(f"dropout-lab: {error}", file=sys.stderr)
        return 1
    print(
        f"Wrote the site to {options.folder}. To try it: python -m http.server --directory {options.folder}"
    )
    return 0
