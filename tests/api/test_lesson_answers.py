"""What the lesson calls right must not depend on how a processor rounds.

The browser tests check the same answers with this machine's own BLAS kernel, and with WebAssembly's.
"""

import os

import httpx2
import numpy as np

from tests.lesson_answers import RIGHT_ANSWERS, right_answers


def test_every_scene_has_the_answer_that_it_teaches_on_another_processor(start_server, monkeypatch):
    """OpenBLAS imitates an older processor on request. One that is too old for that is tried as it is."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    if {"AVX2", "X86_V3"} & {*extensions.get("baseline", ()), *extensions.get("found", ())}:
        is_taken = os.environ.get("OPENBLAS_CORETYPE", "").lower() == "sandybridge"
        monkeypatch.setenv("OPENBLAS_CORETYPE", "Haswell" if is_taken else "Sandybridge")
    with httpx2.Client(base_url=f"{start_server().url}/api/", timeout=120) as api:
        assert right_answers(api) == RIGHT_ANSWERS
