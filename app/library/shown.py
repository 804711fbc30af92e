"""How a result shows itself in a notebook."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ..encoding import from_json, to_json
from ..experiments.figures import CONFIG, Json

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def as_in_the_api(result: object) -> Json:
    """Plain dicts, lists and numbers."""
    plain: Json = from_json(to_json(result))
    return plain


class Shown(ABC):
    @abstractmethod
    def plot(self) -> "Figure": ...

    def _repr_mimebundle_(self, **_: object) -> Json:
        """Both forms hold all their data, so they work in a saved notebook, with no kernel.

        JupyterLab and VS Code draw the first with their own Plotly. Colab and exported pages take the second.
        """
        from plotly.io import to_html  # Plotly is slow to import

        drawing = from_json(self.plot().to_json())
        page = to_html(
            drawing, CONFIG, auto_play=False, include_plotlyjs="cdn", full_html=False, validate=False
        )
        return {"application/vnd.plotly.v1+json": drawing | {"config": CONFIG}, "text/html": page}
