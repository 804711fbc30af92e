"""Telling whole numbers that name a row from whole numbers that measure something."""

import re

import numpy as np

from ....core.arrays import Floats
from ..limits import MAX_LEVELS
from ..sheet import ROW_NUMBERS

ID = re.compile(
    r"(^| )(id|identifier|uuid|idx|no|nr|number|row ?names?"
    r"|([cpsu]|user|cust(omer)?|client|patient|passenger|student|emp(loyee)?|order|item|product|row)id)$"
    r"|^(id |index$|unnamed 0$|#$)"
)
CODE = re.compile(
    r"(^| )(ticket|serial|code|key|account|invoice|order|ref(erence)?|sku|isbn|ssn|phone|zip|(zip|post)code)$"
)
MEASURE = re.compile(
    r"salar|wage|income|pay|price|cost|amount|value|revenue|sales|profit|budget|gross|balance|total|pop|gdp"
    r"|count\b|area|volume|size|bytes|views|cap\b|date\b|time\b"
)
FEWEST_SHUFFLED = 30  # fewer measurements may fill a range by chance


def words(name: str) -> str:
    """PatientID, patient_id and Patient Id are all "patient id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def reason(name: str, known: Floats, is_first: bool, is_index: bool, codes: float) -> str | None:
    """Why these whole numbers should not be a feature, or None if they may be one."""
    if known.min() < 0:
        return None
    name, steps, different = words(name), np.diff(known), len(np.unique(known))
    unnamed = name == "column 1"
    if is_index or (known[0] in (0, 1) and np.all(steps == 1)) or (unnamed and np.all(steps > 0)):
        return ROW_NUMBERS
    if different <= min(MAX_LEVELS, len(known) / 2):
        return None
    if ID.search(name) and "yes" not in name.split():  # in "smoker yes no", "no" is no number
        return "ids"
    if MEASURE.search(name) or np.mean(known % 10 == 0) > 0.6:  # people round amounts, and not ids
        return None
    if different == len(known) == np.ptp(known) + 1 >= FEWEST_SHUFFLED and known.min() <= 1:
        return ROW_NUMBERS
    typical = np.median(known)
    if typical >= 1000 and (CODE.search(name) or codes > 0.1):
        return "ids"
    one_length = len(f"{known.min():.0f}") == len(f"{known.max():.0f}")
    long = (unnamed and typical >= 300_000) or (one_length and typical >= (1e5 if is_first else 1e8))
    return "ids" if long and different >= 0.9 * len(known) else None
