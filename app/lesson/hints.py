"""Help with a misspelt name."""

from collections.abc import Iterable
from difflib import get_close_matches

from ...core.results import listed


def hint(given: str, known: Iterable[str]) -> str:
    names = sorted(known)
    if close := get_close_matches(given, names, n=1):
        return f"Did you mean “{close[0]}”?"
    return f"Use {listed(names, 'or')}." if names else ""
