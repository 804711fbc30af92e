"""What a browser needs besides the Lab: Pyodide, Python packages and Plotly. Fetched once, checked, cached.

The Python is all bytecode. Compiling at each start would take a browser several seconds.
"""

import base64
import hashlib
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from .tools import SiteError, program, run, write_bytecode

HERE = Path(__file__).parent
PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
# Plotly without its maps and 3-D charts. It is a third of the size, and loads that much faster.
PLOTLY, PLOTLY_FILE = "plotly.js-cartesian-dist-min@4.1.1", "plotly-cartesian.min.js"
PLOTLY_SHA512 = "o8GrFeusncwBIxbBynRJpY4pkgVB6caM+JLpwrLYbbsO7dZ8FJ+SVN2Fr+L7kiG/Z6w4P5O0Jus/Qr5EefHVeg=="
PYTHON = "3.14"
# MarkupSafe has no wheel for browsers, but works without the compiled part of its wheel for Linux.
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")
WHEELS = HERE / "wheels.txt"
ONLINE = "It is needed once, and takes a connection to the package registry."
# Some hosts don't know .mjs as JavaScript.
AS_PUBLISHED = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "lock.json",
}
# What the Lab never imports, of the packages and of the standard library.
UNUSED = re.compile(
    r"(^|/)(tests?|include)/|_tests\.|linux-gnu\.so$|/RECORD$|\.(a|c|h|pyi|pxd|pyx|ini|pc)$"
    r"|^numpy/(f2py|fft|polynomial|testing|_pyinstaller|random/_examples|linalg/lapack_lite)|^pydantic/(v1|mypy)"
    r"|^(_pyrepl|multiprocessing|unittest|xmlrpc|wsgiref|xml/(dom|sax)|http/server|logging/(config|handlers))\b"
    r"|^(pdb|bdb|pydoc|doctest|mailbox|imaplib|smtplib|poplib|ftplib|pickletools|optparse|_pyio|_pydatetime)\.py"
)
COMPILE = "import compileall; assert compileall.compile_dir('/work', quiet=1, ddir='', {})"
UNCHECKED = "invalidation_mode=__import__('py_compile').PycInvalidationMode.UNCHECKED_HASH"


class Runtime:
    """`published` holds the files that a site serves, and its name changes with them."""

    def __init__(self, cache: Path) -> None:
        recipe = b"".join(path.read_bytes() for path in (Path(__file__), HERE / "tools.py", WHEELS))
        name = f"python-{hashlib.sha256(recipe).hexdigest()[:12]}"
        self._folder = cache / name
        self.published = self._folder / name
        self.plotly_url = f"{name}/plotly.js"

    def prepare(self, say: Callable[[str], object]) -> None:
        node = program("node")
        if self._folder.exists():
            return
        npm = program("npm")
        with tempfile.TemporaryDirectory(dir=self._folder.parent) as scratch:
            work, made = Path(scratch), Path(scratch, "made")
            (published := made / self.published.name).mkdir(parents=True)
            say("Fetching Pyodide, its packages and Plotly. This is done once.")
            pyodide = [*AS_PUBLISHED, "python_stdlib.zip"]
            _fetch_from_npm(npm, PYODIDE, PYODIDE_SHA512, pyodide, made / "pyodide")
            _fetch_from_npm(npm, PLOTLY, PLOTLY_SHA512, [PLOTLY_FILE], work / "plotly")
            shutil.copyfile(work / "plotly" / PLOTLY_FILE, published / "plotly.js")
            wheels = _fetch_wheels(work)
            say("Compiling them.")
            sources = work / "sources"
            _unpack([made / "pyodide" / "python_stdlib.zip"], sources / "stdlib")
            _unpack(wheels, sources / "packages")
            _compile(node, made / "pyodide", sources, f"legacy=True, optimize=2, {UNCHECKED}")
            for part in ("stdlib", "packages"):
                write_bytecode(published / f"{part}.zip", sources / part)
            for name, renamed in AS_PUBLISHED.items():
                shutil.copyfile(made / "pyodide" / name, published / renamed)
            made.rename(self._folder)

    def compile(self, folder: Path) -> None:
        """The Lab's own code keeps its docstrings, which Break it shows."""
        _compile(program("node"), self._folder / "pyodide", folder, f"legacy=True, {UNCHECKED}")


def _fetch_from_npm(npm: str, package: str, sha512: str, names: Iterable[str], to: Path) -> None:
    to.mkdir()
    run(f"Fetching {package} with npm", [npm, "pack", package, "--ignore-scripts"], to, ONLINE)
    (packed,) = to.glob("*.tgz")
    if base64.b64encode(hashlib.sha512(packed.read_bytes()).digest()).decode() != sha512:
        raise SiteError(f"npm gave a copy of {package} with the wrong checksum, so it is not used.")
    with tarfile.open(packed) as archive:
        for name in names:
            member = archive.extractfile(f"package/{name}")
            assert member
            (to / name).write_bytes(member.read())
    packed.unlink()


def _fetch_wheels(work: Path) -> list[Path]:
    options = ["--require-hashes", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    options += [f"--python-version={PYTHON}", *(f"--platform={each}" for each in PLATFORMS)]
    command = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", *options]
    run("Fetching the packages with pip", [*command, "--requirement", WHEELS], work, ONLINE)
    return sorted(work.glob("*.whl"))


def _unpack(archives: list[Path], to: Path) -> None:
    for path in archives:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(to, [name for name in archive.namelist() if not UNUSED.search(name)])


def _compile(node: str, pyodide: Path, folder: Path, options: str) -> None:
    command: list[str | Path] = [node, HERE / "in_pyodide.mjs", pyodide, folder, COMPILE.format(options)]
    run("Compiling for the browser", command, folder, "It needs Node.js 20 or later.")
