"""Rendering the pages in templates/."""

import re
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.config import Config
from app.routes.assets import STATIC, vendor_url
from core import toy_data
from core.presets import PRESETS
from core.recipe import CHANGEABLE
from core.settings import SPECS, Settings

TEMPLATES = Path(__file__).parents[1] / "templates"


@cache
def _imported(*scripts: str) -> list[str]:
    """Every module that these import, so that a browser can fetch them all at once."""
    found, waiting = set(), [STATIC / "js" / script for script in scripts]
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            names = re.findall(r'^(?:import|}).* from "(.+)";$', module.read_text("utf-8"), re.MULTILINE)
            waiting += [(module.parent / name).resolve() for name in names]
    return sorted(module.resolve().relative_to(STATIC.resolve().parent).as_posix() for module in found)


environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals.update(
    vendor_url=vendor_url,
    imported=_imported,
    presets=PRESETS,
    specs=SPECS,
    changeable=CHANGEABLE,
    only_for={"classes": toy_data.MANY_CLASSES, "noise": toy_data.NAMES},  # settings of some data sets alone
    defaults=asdict(Settings()),
)


def page(name: str, config: Config, **values: Any) -> HTMLResponse:
    return HTMLResponse(environment.get_template(f"{name}.html").render(page=name, config=config, **values))
