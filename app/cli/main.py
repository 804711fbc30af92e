"""The `dropout-lab` command. Every worker process imports this module again, so it imports little."""

import argparse
import sys
from pathlib import Path
from urllib.parse import urlsplit

from ..workers.processes import use_one_blas_thread

COMMANDS = """other commands, each with its own --help:
  dropout-lab experiment NAME  run a comparison in the terminal
  dropout-lab lesson DIR       copy the built-in lesson, to edit it
  dropout-lab site DIR         build a web site that needs no server"""


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or not text.isascii():
        raise argparse.ArgumentTypeError("must look like https://example.edu/lab")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dropout-lab",
        description="Watch a network train with dropout, beside one without, in your browser.",
        epilog=COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "--host",
        help="the address to listen on; one that other computers can reach turns on --classroom "
        "(default: 127.0.0.1)",
    )
    add("--port", type=port, default=8000, help="the port to listen on; 0 takes any free one (default: 8000)")
    add("--no-browser", action="store_true", help="don't open a browser")
    add("--data-dir", type=Path, metavar="DIR", help="where runs are kept (default: your user data folder)")
    add(
        "--classroom",
        action="store_true",
        help="let students on the same network follow, vote and train runs of their own",
    )
    add(
        "--public-url",
        type=web_address,
        metavar="URL",
        help="the address, with any sub-path, that a reverse proxy serves the Lab at; turns on --classroom",
    )
    add("--mnist-dir", type=Path, metavar="DIR", help="a folder that already holds MNIST's files")
    add(
        "--lesson",
        type=Path,
        metavar="DIR",
        help="a folder of Markdown scenes, in place of the built-in lesson",
    )
    return parser


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["experiment"]:
        from . import experiment

        return experiment.main(arguments[1:])
    if arguments[:1] == ["lesson"]:
        from . import lesson

        return lesson.main(arguments[1:])
    if arguments[:1] == ["site"]:
        use_one_blas_thread()
        from . import site

        return site.main(arguments[1:])
    options = parser().parse_args(arguments)
    use_one_blas_thread()
    try:
        from ..server.serve import serve

        serve(options)
    except KeyboardInterrupt:
        pass
    return 0
