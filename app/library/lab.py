"""Showing a run in the Lab. One that this program starts ends with it; its runs stay in the data folder."""

import atexit
import json
import subprocess
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from ..config import ADDRESS_FILE

PATIENCE = 120  # seconds
# The command, which stops as on Ctrl-C once its standard input closes, however this program ends.
TIED_COMMAND = """
import _thread, os, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), _thread.interrupt_main()), daemon=True).start()
from dropout_lab.app.cli.main import main
sys.exit(main())
"""

_started: dict[Path, subprocess.Popen[str]] = {}


def show(packed: bytes, lab: str | None, folder: Path, browser: bool) -> str:
    root = (lab or _lab_on(folder)).rstrip("/")
    if not root.startswith(("http://", "https://")):
        raise ValueError("lab must be an address such as http://localhost:8000")
    upload = Request(f"{root}/api/runs/import?present=false", packed, {"Content-Type": "application/zip"})
    try:
        with build_opener(ProxyHandler(None if lab else {})).open(upload, timeout=PATIENCE) as answer:
            address = f"{root}/runs/{json.load(answer)['id']}"
    except HTTPError as error:
        with error, suppress(ValueError, KeyError):
            raise ConnectionError(f"The Lab refused the run. {json.load(error)['detail']}") from None
        raise ConnectionError(f"{root} is not a Dropout Lab: it answered {error.code}.") from None
    except URLError as error:
        raise ConnectionError(f"No Lab answers at {root}: {error.reason}") from None
    if browser:
        webbrowser.open(address)
    return address


def _lab_on(folder: Path) -> str:
    """The address of the Lab that uses this data folder. Only one can, so a second refuses to start."""
    if folder not in _started or _started[folder].poll() is not None:
        _start(folder)
    return (folder / ADDRESS_FILE).read_text(encoding="utf-8").strip()


def _start(folder: Path) -> None:
    options = ["--no-browser", "--port", "0", "--data-dir", str(folder)]
    process = subprocess.Popen(
        [sys.executable, "-X", "utf8", "-P", "-c", TIED_COMMAND, *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,  # a notebook interrupts its whole process group
    )
    assert process.stdout
    said = []
    for line in process.stdout:
        if "is running at" in line:
            _started[folder] = process
            threading.Thread(target=sys.stderr.writelines, args=[process.stdout], daemon=True).start()
            atexit.register(_stop, process)
            return
        said.append(line)
    process.communicate()
    problem = "".join(said)
    if "Another Dropout Lab is using" not in problem or not (folder / ADDRESS_FILE).exists():
        raise ConnectionError(f"The Lab did not start. {problem}".strip())


def _stop(process: subprocess.Popen[str]) -> None:
    """A script in a terminal waits for Ctrl-C first, or the Lab would stop just as its page opens."""
    assert process.stdin
    if process.poll() is None and sys.stdin and sys.stdin.isatty() and not hasattr(sys, "ps1"):
        print("The Lab stays open until you press Ctrl-C.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            process.wait()
    process.stdin.close()
    process.wait(PATIENCE)
