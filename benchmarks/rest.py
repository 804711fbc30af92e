"""Calls to a running server's REST API."""

import json
import time
from typing import Any
from urllib.request import Request, urlopen


def call(url: str, body: dict[str, Any] | None = None, method: str | None = None) -> Any:
    """The answer's JSON, or its text. A body makes it a POST."""
    content = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, content, {"Content-Type": "application/json"}, method=method)) as answer:
        return json.load(answer) if "json" in answer.headers["Content-Type"] else answer.read().decode()


def train(server_url: str, **settings: Any) -> str:
    """Train a run flat out to its end, and return its address."""
    run = f"{server_url}/api/runs/{call(f'{server_url}/api/runs', settings | {'speed': None})['id']}"
    while call(run)["status"] == "running":
        time.sleep(0.02)
    return run
