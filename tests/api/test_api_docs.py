"""The examples in docs/api.md and docs/classroom.md, run as they are written."""

import re
import shlex
import shutil
import socket
import subprocess
import time
from dataclasses import asdict
from pathlib import Path

import httpx2
import pytest
from websockets.sync.client import connect

from dropout_lab.app.cli import main as cli
from dropout_lab.app.quotas import MB, Limits
from dropout_lab.app.runs.manager import CONTROLS
from dropout_lab.core.presets import PRESETS
from dropout_lab.core.settings import SPECS

DOCS = Path(__file__).parents[2] / "docs"
API, CLASSROOM = ((DOCS / name).read_text(encoding="utf-8") for name in ("api.md", "classroom.md"))
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; %s }
}
"""


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_every_curl_example_works(start_server, tmp_path):
    server = start_server()
    commands = "".join(blocks(API, "sh")).replace("localhost:8000", f"localhost:{server.port}").splitlines()
    assert len(commands) > 10
    for command in commands:
        arguments = [*shlex.split(command), "--fail-with-body", "--silent", "--noproxy", "*"]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, timeout=60)
        assert done.returncode == 0, (command, done.stdout)
    assert httpx2.get(f"{server.url}/api/runs/current").json()["name"] == "Slower"


def test_every_setting_option_and_limit_is_documented():
    for name in (*SPECS, *CONTROLS):
        (row,) = re.findall(rf"^\| `{name}` \|.*", API, re.MULTILINE)
        if (spec := SPECS.get(name)) and spec.bounds:
            assert f" to {spec.bounds[1]:,}" in row
        assert all(f"`{choice}`" in row for choice in (spec.choices if spec else ()))
    assert all(f"`{name}`" in API.partition("### Presets")[2].partition("###")[0] for name in PRESETS)
    assert all(f"`{option}" in CLASSROOM for option in re.findall(r"--[a-z-]+", cli.parser().format_usage()))
    limits = asdict(Limits())
    for name, value in [*limits.pop("student").items(), *limits.pop("presenter").items(), *limits.items()]:
        shown = f"{value // MB:,} MB" if name.endswith("bytes") else f"{value:,}"
        assert re.search(rf"\b{shown}\b", CLASSROOM) or f"{value // 1000} kB" in CLASSROOM, name


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_nginx_lines_serve_the_lab_under_a_sub_path(start_server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    origin = f"http://localhost:{port}"
    server = start_server("--public-url", f"{origin}/lab")
    location = blocks(CLASSROOM, "nginx")[0].replace(":8000", f":{server.port}")
    (tmp_path / "nginx.conf").write_text(NGINX % (port, location), encoding="utf-8")
    with (
        subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx,
        httpx2.Client(base_url=f"{origin}/lab", headers={"Origin": origin}) as browser,
    ):
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert nginx.poll() is None
                time.sleep(0.01)
            page = browser.get(re.search(r"works once: (\S+)", server.output)[1], follow_redirects=True)
            assert page.url == f"{origin}/lab/"
            assert '<base href="/lab/"' in page.text
            session = browser.get("/api/session").json()
            assert (session["presenter"], session["join_url"]) == (True, f"{origin}/lab/")
            run = browser.post("/api/runs", json={"paused": True}).json()["id"]
            with browser.stream("GET", "/api/runs/current/events") as events:
                assert next(events.iter_lines()) == "event: frame"
            with connect(f"ws://localhost:{port}/lab/api/runs/current/live", origin=origin) as live:
                assert run in live.recv()
        finally:
            nginx.terminate()
    assert not httpx2.get(f"{server.url}/api/session").json()["presenter"]  # as a proxy that strips /lab asks
