"""The solutions in the teaching guide and the README's example, run as they are written."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_homework_solutions_and_the_readme_example_work(start_server):
    server = start_server()
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    start, *solutions = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert len(solutions) == 3
    for solution in solutions:
        printed = subprocess.check_output([sys.executable, "-c", start + solution, server.url], text=True)
        assert set(re.findall("True|False", printed)) == {"True"}, printed

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^curl .*", readme, re.MULTILINE)
    answer = subprocess.check_output(shlex.split(command.replace(":8000", f":{server.port}")))
    assert len(json.loads(answer)["layers"]) == 4
