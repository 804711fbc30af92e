"""The built-in data sets, as the page and the API list them."""

from typing import Literal, NamedTuple


class Entry(NamedTuple):
    title: str
    kind: Literal["generated", "shipped", "download"]
    note: str
    credit: str | None = None


BUILT_IN = {
    "moons": Entry("Moons", "generated", "Two interlocking arcs."),
    "circles": Entry("Circles", "generated", "A ring inside a ring."),
    "xor": Entry("XOR", "generated", "Opposite corners agree."),
    "spirals": Entry("Spirals", "generated", "Two to six winding arms."),
    "blobs": Entry("Blobs", "generated", "Two to six clusters."),
    "curve": Entry("Curve", "generated", "Regression, with a gap."),
    "digits": Entry(
        "Digits", "shipped", "1,797 handwritten digits, 8×8 pixels.", "Alpaydin and Kaynak (UCI), CC BY 4.0"
    ),
    "penguins": Entry(
        "Penguins", "shipped", "344 Palmer penguins of three species.", "Horst, Hill and Gorman, CC0"
    ),
    "mnist": Entry(
        "MNIST", "download", "70,000 handwritten digits, 28×28 pixels.", "LeCun and Cortes, CC BY-SA 3.0"
    ),
    "fashion": Entry("Fashion-MNIST", "download", "70,000 clothes, 28×28 pixels.", "Zalando, MIT licence"),
}
