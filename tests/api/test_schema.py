"""Every route against the OpenAPI schema, with generated requests both valid and invalid."""

import subprocess
import sys

import httpx2

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Left out: a stream that lasts as long as its run, and what downloads from the internet or trains for long.
LEFT_OUT = "/events$|/download$|/experiments/examples/"

# Or nearly every generated request would end at "no such run".
AIM = """
[[operations]]
include-method = "GET"
parameters = { "path.run_id" = "current" }
"""


def test_no_request_gets_a_server_error_or_an_answer_off_the_schema(start_server, tmp_path):
    server = start_server("--classroom")  # so the requests are a student's, and none can start a huge run
    with httpx2.Client(base_url=server.url) as presenter:
        presenter.get(server.presenter_link)
        presenter.post("/api/runs", json={"preset": "tiny", "speed": None})
    (tmp_path / "schemathesis.toml").write_text(AIM, encoding="utf-8")
    options = ["--checks", CHECKS, "--exclude-path-regex", LEFT_OUT, "--phases", "fuzzing"]
    options += ["--seed", "1", "--max-examples", "5", "--request-timeout", "30", "--warnings", "off"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in server.output
