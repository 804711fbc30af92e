"""Words on screen must hold in both themes."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHADE = re.compile(r"\b(darker|lighter|brighter|deeper colour)\b", re.IGNORECASE)


def test_no_key_goes_by_a_shade_that_the_dark_theme_reverses():
    files = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("static/js/panels/**/*.js")]
    assert files
    assert [each.name for each in files if SHADE.search(each.read_text(encoding="utf-8"))] == []
