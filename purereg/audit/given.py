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
ERRORS = ("stderror", "stderrors", "stderr", "standarderror", "standarderrors", "bse", "se")


class Given:
    """The `values` keep the digits that they were typed with. None stands for R's NA.

    Unless the answer has them, there are no `names` and no standard `errors`. `others` are
    the headings of a table's remaining columns.
    """

    def __init__(
        self,
        values: list[Decimal | None],
        names: list[str] | None = None,
        errors: list[Decimal | None] | None = None,
        others: list[str] | None = None,
    ) -> None:
        self.values = _with_full_zeros(values)
        self.names = names
        self.errors = errors and _with_full_zeros(errors)
        self.others = others or []


def read_given(argument: str) -> Given:
    """The argument is the answer itself, or the path of a file that holds it."""
    text = argument
    is_file = not re.fullmatch(NUMBER, argument) and os.path.exists(argument)
    if is_file:
        with open(argument, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_CHARACTERS + 1)
    if len(text) > MOST_CHARACTERS or "\0" in text:
        raise DataError("--coefficients is too long, or is not text. Give only the coefficients.")
    given = _table(text)
    if given is None:
        given = _pairs(text.strip()) if "=" in text else _numbers(text)
    if not given.values:
        raise DataError("--coefficients has no values. Give one for each term.")
    return given


def _with_full_zeros(values: list[Decimal | None]) -> list[Decimal | None]:
    """Tools print an exact zero as 0 or 0.0, which would pass for 0.04 rounded.

    So a zero gets as many decimal places as the other value that has fewest.
    """
    places = [int(value.as_tuple().exponent) for value in values if value]
    if not places:
        return values
    zero = Decimal(0).scaleb(max(places))  # a sum has the places of its longer part
    return [value + zero if value == 0 else value for value in values]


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
    first, second = rows[0][:2]
    if re.fullmatch(NUMBER, first.lstrip("[(").replace(",", ".")) or "=" in second or not second:
        return None
    has_header = not first or not re.fullmatch(NUMBER, second.replace(",", "."))
    header = rows.pop(0) if has_header else [""] * len(rows[0])
    headings = [re.sub("[^a-z]", "", cell.lower()) for cell in header]

    def column(j: int) -> list[Decimal | None]:
        return [_value(row[j]) for row in rows]

    estimates = next((j for j, heading in enumerate(headings) if heading in ESTIMATES), 1)
    errors = next((j for j, heading in enumerate(headings) if heading in ERRORS), None)
    names = headings.index("term") if "term" in headings else 0
    used = (0, names, estimates, errors)
    return Given(
        column(estimates),
        [row[names] for row in rows],
        None if errors is None else column(errors),
        [cell or f"number {j + 1}" for j, cell in enumerate(header) if j not in used],
    )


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
    text = re.sub(r"(?m)^ *\[\d+\] +(?=\S)", "", text)  # R starts each line with a position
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
