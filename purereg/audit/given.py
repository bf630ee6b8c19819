"""Another tool's answer, as it comes: pasted numbers, name=value pairs, or a CSV file."""

from __future__ import annotations

import csv
import os
import re
from decimal import Decimal, InvalidOperation

from ..errors import DataError, brief
from ..exact import is_finite

MOST_CHARACTERS = 100_000
NO_VALUE = ("", "NA", "NaN", "nan")
NUMBER = r"[-+−]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?|NA|NaN|nan"
PAIR = re.compile(rf"(.{{1,500}}?)\s*=\s*({NUMBER})(?:[,;\s]+|$)")
# Headings, by their letters alone: of R, broom and statsmodels.
ESTIMATES = ("estimate", "coef", "coefficient", "coefficients", "params")
ERRORS = ("stderror", "stderr", "standarderror", "bse", "se")


class Given:
    """The `values` keep the digits that they were typed with. None stands for R's NA.

    Unless the answer has them, there are no `names` and no standard `errors`.
    """

    def __init__(
        self,
        values: list[Decimal | None],
        names: list[str] | None = None,
        errors: list[Decimal | None] | None = None,
    ) -> None:
        self.values = values
        self.names = names
        self.errors = errors


def read_given(argument: str) -> Given:
    """The argument is the answer itself, or the path of a file that holds it."""
    text = argument
    is_file = not re.fullmatch(NUMBER, argument) and os.path.exists(argument)
    if is_file:
        with open(argument, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_CHARACTERS + 1)
    if len(text) > MOST_CHARACTERS or "\0" in text:
        raise DataError("--coefficients is too long, or is not text. Give only the coefficients.")
    given = _table(text) if is_file else None
    if given is None:
        given = _pairs(text.strip()) if "=" in text else _numbers(text)
    if not given.values:
        raise DataError("--coefficients has no values. Give one for each term.")
    return given


def _table(text: str) -> Given | None:
    """A row for each coefficient, with its name first. None if the text is not such a table."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < 2:
        return None
    separator = next((mark for mark in "\t;" if mark in lines[0]), ",")
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=separator)]
    except csv.Error:
        return None
    if len(rows[0]) < 2 or len(set(map(len, rows))) > 1:
        return None
    if re.fullmatch(NUMBER, rows[0][0].replace(",", ".")) or "=" in rows[0][1]:
        return None
    has_header = not rows[0][0] or not re.fullmatch(NUMBER, rows[0][1].replace(",", "."))
    headings = [re.sub("[^a-z]", "", cell.lower()) for cell in rows.pop(0)] if has_header else []

    def column(j: int) -> list[Decimal | None]:
        return [_value(row[j]) for row in rows]

    estimates = next((j for j, heading in enumerate(headings) if heading in ESTIMATES), 1)
    errors = next((column(j) for j, heading in enumerate(headings) if heading in ERRORS), None)
    names = headings.index("term") if "term" in headings else 0
    return Given(column(estimates), [row[names] for row in rows], errors)


def _pairs(text: str) -> Given:
    """A name may hold spaces and = signs, as in `sex=M=0.8`, so each pair ends at its number."""
    names = []
    values = []
    position = 0
    while position < len(text):
        pair = PAIR.match(text, position)
        if pair is None:
            raise DataError(
                f"--coefficients has {brief(text[position:])}. Write each as name=value, or give "
                "a CSV file that exists."
            )
        names.append(pair[1])
        values.append(_value(pair[2]))
        position = pair.end()
    return Given(values, names)


def _numbers(text: str) -> Given:
    """Between tabs or semicolons, a comma inside a number is a spreadsheet's decimal mark."""
    text = text.strip().strip("[]()")
    separator = r"[;\s]+|,(?!\d)" if "\t" in text or ";" in text else r"[,\s]+"
    return Given([_value(part) for part in re.split(separator, text) if part])


def _value(text: str) -> Decimal | None:
    if text in NO_VALUE:
        return None
    try:
        value = Decimal(text.replace("−", "-").replace(",", "."))
    except InvalidOperation:
        value = None
    if not is_finite(value):
        raise DataError(
            f"--coefficients has {brief(text)}, which is not a finite number. Give numbers, "
            "name=value pairs, or a CSV file that exists."
        )
    return value
