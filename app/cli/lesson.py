"""`dropout-lab lesson DIR` copies the built-in lesson out, to start from."""

import argparse
import shutil
import sys
from pathlib import Path

from ..lesson.folder import BUILT_IN


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dropout-lab lesson", description="Copy the built-in lesson to a folder, to make it your own."
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    folder = parser.parse_args(arguments).folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            sys.exit(f"{folder} is not empty, so nothing was copied. Name a new folder.")
        for path in BUILT_IN.iterdir():  # copytree would pass on a read-only install's permissions
            shutil.copyfile(path, folder / path.name)
    except OSError as error:
        sys.exit(f"Can't write to {folder}: {error.strerror}.")
    print(f'The lesson is in {folder}. Edit its files, and show it with: dropout-lab --lesson "{folder}"')
    return 0
