"""Which columns are ids, which is the target, and which give it away."""

import numpy as np
import pytest

from tests.api.test_csv_reading import parse

ROWS = 60
RANDOM = np.random.default_rng(0)
SHUFFLED, WIDTH, HEIGHT = RANDOM.permutation(ROWS), *RANDOM.normal(size=(2, ROWS)).round(2)
LONG, SALARIES = RANDOM.integers(500_000, 9_000_000, ROWS), RANDOM.integers(28_000, 190_000, ROWS)
KIND = np.array(["cat", "dog", "owl"])[np.arange(ROWS) // 20]


def preview(columns, header=True, **choices):
    rows = [list(columns)] * header + list(zip(*columns.values(), strict=True))
    return parse("\n".join(",".join(map(str, row)) for row in rows), **choices)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("", SHUFFLED, "row numbers"),
        ("", SHUFFLED * 3 % 50, "row numbers"),
        ("case", SHUFFLED + 1, "row numbers"),
        ("Unnamed: 0", SHUFFLED * 3, "ids"),
        (None, LONG, "ids"),
        ("PID", LONG, "ids"),
        ("user_id", SALARIES, "ids"),
        ("Parcel", LONG + 600_000_000, "ids"),
        ("Ticket", SALARIES, "ids"),
        ("Pass", [f"ZX {each}" if each % 4 == 0 else each for each in SALARIES], "ids"),
        ("customer", [f"{each}-{chr(65 + each % 26) * 5}" for each in SALARIES], "ids or names"),
        ("salary", SALARIES, None),
        ("Gehalt", SALARIES, None),
        (None, SALARIES, None),
        (None, LONG // 500 * 500, None),
        ("population", LONG + 600_000_000, None),
        ("date", 19_580_101 + SHUFFLED * 101, None),
        ("paid", SALARIES, None),
        ("tickets", SALARIES, None),
        ("number of rooms", SHUFFLED % 7, None),
    ],
)
def test_ids_are_ignored_and_amounts_stay(name, values, reason):
    found = preview({name: values, "width": WIDTH, "kind": KIND}, header=name is not None)
    assert found["ignored"].get(name or "column 1") == reason


@pytest.mark.parametrize(
    ("names", "target"),
    [
        *((f"{name},width,height", name) for name in ("class", "Label", "TARGET", "diagnosis")),
        ("class,width,survived", "survived"),
        ("kind,width,height", "height"),
        ("y,width,height", "y"),
        ("kind,width,Year", "width"),
        ("y,x,z", "z"),
    ],
)
def test_the_target_is_guessed_from_its_name(names, target):
    found = preview(dict(zip(names.split(","), (KIND, WIDTH, HEIGHT), strict=True)))
    assert (found["target"], f"“{target}” is a guess" in found["guess"]) == (target, True)


def test_without_a_header_a_leading_column_of_classes_is_the_target():
    assert preview(dict(enumerate((KIND, WIDTH, HEIGHT))), header=False)["target"] == "column 1"
    assert preview(dict(enumerate((KIND[SHUFFLED], WIDTH, SALARIES))), header=False)["target"] == "column 3"


def test_a_last_column_that_cannot_be_learned_is_passed_over():
    found = preview({"hours": WIDTH, "kind": KIND, "late": [1, 2] + [""] * 58, "year": [2024] * ROWS})
    assert (found["target"], "“year”, has only one value" in found["guess"]) == ("kind", True)


@pytest.mark.parametrize(
    ("target", "values"),
    [
        ("kind", np.char.upper(KIND)),
        ("kind", np.arange(ROWS) + 0.5),
        ("height", np.exp(HEIGHT)),
        ("height", HEIGHT * -2.54),
    ],
)
def test_a_column_that_gives_the_target_away_is_pointed_out(target, values):
    found = preview({"copy": values, "width": WIDTH, "height": HEIGHT, "kind": KIND}, target=target)
    assert [column["name"] for column in found["columns"] if column["gives_away"]] == ["copy"]
    assert found["notes"][0].startswith(f"“copy” is enough by itself to predict “{target}”")


def test_a_strong_feature_or_a_rare_class_is_no_giveaway():
    rare = ["yes" if row == WIDTH.argmax() else "no" for row in range(ROWS)]
    columns = {"size": np.arange(ROWS) // 20 * 3 + WIDTH, "width": WIDTH, "kind": KIND, "fault": rare}
    for target in ("kind", "fault"):
        assert not any(column["gives_away"] for column in preview(columns, target=target)["columns"])
