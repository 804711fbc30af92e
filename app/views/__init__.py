"""What the page draws, as pure functions from a trainer or a data set to JSON-ready values."""

from app.views.data import describe
from app.views.picture import picture
from app.views.portrait import portrait
from app.views.sketch import kind, probe, sketch

__all__ = ["describe", "kind", "picture", "portrait", "probe", "sketch"]
