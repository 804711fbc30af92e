"""A data frame's numbers never become text, yet it is read just as its CSV file is."""

import numpy as np
import pandas as pd
import pytest

from dropout_lab.app.data.sheet import Sheet
from dropout_lab.app.library import tables

RANDOM, ROWS = np.random.default_rng(0), 300
FRAME = pd.DataFrame(
    {
        "town": RANDOM.choice(["Ayr", "ayr", "Ely", None], ROWS),
        "row": np.arange(ROWS),
        "patient id": RANDOM.permutation(ROWS) * 7 + 1001,
        "rooms": pd.array(RANDOM.choice([1, 2, 3, None], ROWS), "Int64"),
        "area": np.where(RANDOM.random(ROWS) < 0.1, np.nan, RANDOM.uniform(30, 150, ROWS)),
        "ratio": [np.inf, *RANDOM.random(ROWS - 1)],
        "mixed": [*RANDOM.random(ROWS - 1), "oops"],
        "huge": pd.Series([10**400, *RANDOM.random(ROWS - 1).tolist()], dtype=object),
        "seen": pd.date_range("2020", periods=ROWS),
        "sold": RANDOM.random(ROWS) < 0.5,
        "same": 4,
        "nothing": np.nan,
        "price": RANDOM.integers(100, 900, ROWS) * 1000,
    }
)
AMOUNTS = FRAME[["area", "price"]]


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype(object),
        pd.concat([AMOUNTS, AMOUNTS.sum().to_frame().T]),
        pd.concat([FRAME[["town", "area", "price"]], pd.DataFrame([{"town": "Mean", "price": 5}])]),
    ],
    ids=["typed", "objects", "unlabelled total", "footnote"],
)
def test_a_frame_is_read_as_its_file_is(frame, tmp_path):
    frame.to_csv(tmp_path / "frame.csv", index=False)
    ours, files = (tables.read(data, None, None, None) for data in (frame, tmp_path / "frame.csv"))
    assert ours.preview["rows"] == ROWS
    for name in ("target", "task", "features", "ignored", "filled"):
        assert ours.preview[name] == files.preview[name]
    assert len(ours.preview["notes"]) == len(files.preview["notes"]) > 0
    for one, other in zip(*(Sheet.unpack(each.sheet).fields for each in (ours, files)), strict=True):
        assert (one.column.levels, one.notes) == (other.column.levels, other.notes)
        np.testing.assert_array_equal(one.column.values, other.column.values)


def test_masked_numbers_are_missing():
    area = np.ma.masked_array(np.arange(20) / 7, mask=np.arange(20) < 3)
    assert tables.read({"area": area, "price": area.data**2}, None, None, None).preview["missing"] == 3
