"""Fails a run of the whole suite if a page had a control that no browser test operated."""

from pathlib import Path

import pytest

WATCHER = Path(__file__).with_suffix(".js")


def note_control(message, test):
    """Notes on the test's report, which reaches the main process, what controls.js tells the console."""
    if message.type == "debug" and message.text.startswith("control "):
        test.user_properties.append(tuple(message.text.split(" ", 2)[1:]))


def never_operated(notes):
    seen, operated = ({name for news, name in notes if news == kind} for kind in ("seen", "operated"))
    return sorted(seen - operated)


class EveryControlIsOperated:
    def __init__(self):
        self.notes, self.idle = set(), []

    def pytest_runtest_logreport(self, report):
        self.notes.update(map(tuple, report.user_properties))

    def pytest_sessionfinish(self, session):
        config = session.config
        is_whole = config.args in (["tests"], ["tests/browser"]) and not config.option.keyword
        is_partial = hasattr(config, "workerinput") or config.option.lf or config.option.collectonly
        if is_whole and not is_partial and session.exitstatus != pytest.ExitCode.INTERRUPTED:
            self.idle = never_operated(self.notes) if self.notes else ["all of them: none was even seen"]
        if self.idle:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.idle:
            terminalreporter.section("FAILED: no browser test operates these controls", red=True)
            terminalreporter.write_line("\n".join(self.idle))
