"""Running the app as a server: the socket, the greeting, and a quick, clean stop."""

import argparse
import gc
import ipaddress
import socket
import sys
import threading
import webbrowser
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import ifaddr
import segno
import uvicorn
from fastapi import FastAPI

from ..config import ADDRESS_FILE, Config, usual_folder
from ..errors import Refusal
from ..lesson.folder import Lesson
from ..workers.processes import allow_many_sockets
from . import listening, shares
from .application import create_app
from .database import FolderError

EVERYWHERE = ("0.0.0.0", "::")


def serve(options: argparse.Namespace) -> None:
    host = options.host or ("0.0.0.0" if options.classroom and not options.public_url else "127.0.0.1")
    with listening.listen(host, options.port) as listeners:
        bound, port = listeners[0].getsockname()[:2]
        own_url = options.public_url or _url(
            "localhost" if bound in (*EVERYWHERE, "127.0.0.1") else bound, port
        )
        allow_many_sockets()
        try:
            config = configure(options, bound, port)
            _check_folder(config.folder)
            if config.lesson:
                _check_lesson(config.lesson)
            app = create_app(config)
            Server(app, own_url, _addresses(bound, port)[1:], options.no_browser).run(listeners)
        except (FolderError, Refusal) as error:
            sys.exit(str(error))


def configure(options: argparse.Namespace, bound: str, port: int) -> Config:
    """`bound` is the IP address that the server listens on."""
    return Config(
        folder=options.data_dir or usual_folder(),
        classroom=options.classroom
        or bool(options.public_url)
        or not ipaddress.ip_address(bound).is_loopback,
        join_url=options.public_url or _addresses(bound, port)[0],
        mnist_dir=options.mnist_dir,
        lesson=options.lesson,
    )


class Server(uvicorn.Server):
    """Runs the app's lifespan itself: uvicorn would answer a full disk with a traceback."""

    def __init__(self, app: FastAPI, own_url: str, other_urls: list[str], no_browser: bool) -> None:
        config = uvicorn.Config(
            app,
            loop=listening.LOOP,
            lifespan="off",
            log_level="warning",
            access_log=False,  # the terminal may be on the projector, and addresses hold ids
            server_header=False,
            ws="websockets-sansio",
            ws_per_message_deflate=False,  # frames are compressed once for all viewers instead
            ws_max_size=1024,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._app = app
        self._own_url = own_url
        self._other_urls = other_urls
        self._no_browser = no_browser
        self._lifespan = AsyncExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._lifespan.enter_async_context(self._app.router.lifespan_context(self._app))
        await super().startup(sockets)
        gc.freeze()  # what is loaded by now stays, and needn't slow each collection
        gc.set_threshold(20_000)  # or a crowd's waiting tasks set off a full collection every second
        sys.setswitchinterval(0.001)  # the threads of the database and the workers wait less for a busy loop
        config = self._app.state.services.config
        with suppress(OSError):  # a full disk
            (config.folder / ADDRESS_FILE).write_text(self._own_url, encoding="utf-8")
        url = self._greet(config)
        if not self._no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.services.hub.close()
        async with self._lifespan:
            await super().shutdown(sockets)

    def _greet(self, config: Config) -> str:
        """Print where the Lab is, and return the address to open."""
        if problem := self._app.state.services.loader.mnist_dir_problem():
            print(f"Warning: {problem}", file=sys.stderr)
        url = self._own_url
        if config.classroom:
            url += f"present/{self._app.state.access.invitation}"
            in_blocks = (sys.stdout.encoding or "").lower() == "utf-8"
            segno.make_qr(config.join_url).terminal(sys.stdout, border=2, compact=in_blocks)
            print(f"Students join at {config.join_url}")
            if self._other_urls:
                print(f"If that address fails, try: {', '.join(self._other_urls)}")
            print(f"To be the presenter, open this link, which works once: {url}")
        print(f"Dropout Lab is running at {self._own_url} (Ctrl-C stops it)", flush=True)
        return url


def _check_folder(folder: Path) -> None:
    """A mounted share often does work for one computer, and some universities keep every home on one."""
    problem, cure = f"{folder} is on a network share", "Choose a folder on this computer with --data-dir."
    if shares.is_windows_share(folder.resolve()):
        raise FolderError(f"{problem}, where the database can't work. {cure}")
    if shares.is_mounted_share(folder.resolve()):
        print(f"Warning: {problem}, where the database may fail or be damaged. {cure}", file=sys.stderr)


def _check_lesson(folder: Path) -> None:
    """A faulty scene is no reason not to start: the lecture may be about to begin."""
    if not folder.is_dir():
        raise FolderError(f"{folder} is not a folder. To start a lesson there: dropout-lab lesson {folder}")
    if not (scenes := Lesson(folder).scenes()):
        raise FolderError(f"{folder} has no scenes. A scene is a file with a name like 01-welcome.md.")
    unused = {path.name for path in folder.glob("*.md*")} - {scene.file for scene in scenes} - {"README.md"}
    problems = [scene.fault or scene.notes.fault for scene in scenes]
    problems += [f"{file} is left out, as its name is not like 01-welcome.md." for file in sorted(unused)]
    for problem in filter(None, problems):
        print(f"Warning: {problem}", file=sys.stderr)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _addresses(bound: str, port: int) -> list[str]:
    """Where others can reach the server, the likeliest first."""
    hosts = (_network_addresses() or ["localhost"]) if bound in EVERYWHERE else [bound]
    return [_url(host, port) for host in hosts]


def _network_addresses() -> list[str]:
    """This machine's IPv4 addresses, with Wi-Fi and Ethernet ahead of containers and VPNs."""
    virtual = "docker br- veth virbr vbox vmnet tun virtual vpn tailscale"
    adapters = sorted(
        ifaddr.get_adapters(), key=lambda each: any(v in each.nice_name.lower() for v in virtual.split())
    )
    addresses = [
        ipaddress.ip_address(ip.ip) for each in adapters for ip in each.ips if isinstance(ip.ip, str)
    ]
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
