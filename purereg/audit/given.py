"""Another tool's answer, as it comes: numbers, name=value pairs, or a table amid other text.

One rule reads every table, whether it was printed or saved as CSV. A row is a name, and then a
number under each heading. The table runs from its headings to the first line that is not a row.
"""

from __future__ import annotations

import codecs
import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..errors import DataError, brief
from ..exact import is_finite
from .digits import ENOUGH_DIGITS, ENOUGH_IN_PRINT, Below, Values

MOST_BYTES = 100_000
NUMBER = r"[-+−]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+−]?\d{1,9})?|NA|NaN|nan"
CELL = rf"<?(?:{NUMBER})|-?[Ii]nf|"
SEPARATORS = "\t;, "
COEFFICIENT = "coefficient"
STANDARD_ERROR = "standard error"
T_VALUE = "t value"
P_VALUE = "p value"
# What R, broom, statsmodels and Excel write above each kind of number, by its letters alone.
HEADINGS = {
    COEFFICIENT: "estimates?|coef|coefficients?|params",
    STANDARD_ERROR: "(std|standard)err(ors?)?|b?se",
    T_VALUE: "t(values?|stat)?|statistic",
    P_VALUE: "p(values?|r?t)?",
}
QUANTILE = r"\[0\.\d+|0\.\d+\]|\d\d?(\.\d+)? ?%"  # above a bound: [0.025, 0.975] or 2.5 %
JSON_KEYS = ("estimates", "stderr", "t_values", "p_values")
# R's stars after a row, the space in `< 2e-16`, the ## that knitr puts before each line, and a
# command after its prompt. A web page has other spaces than the usual one.
DECORATION = (
    r"(?m)(?<=\d)[^\S\n]+(\*+|\.)[^\S\n]*$|(?<=<)\s(?=\d)|^(##|#>)|^(>>>|\$ purereg|\$ python).*"
)
# Around bare numbers: the position that starts each of R's lines, and Python's containers.
WRAPPING = r"(?m)^ *\[\d+\] +(?=\S)|\b(array|np\.float64)\(|[][()]"

Column = tuple[str, Sequence[str], Sequence[str]]  # a heading, the rows' names, and their cells


class Given:
    """`columns` has the values of each kind, with the digits that they were typed with.

    Those of an interval's bounds also have `quantiles`. `others` are the headings that are not
    known. Bare numbers have no `names`. A value with `enough` correct digits needs no more.
    The answer `is_ours` if purereg's own fit printed it.
    """

    def __init__(
        self, columns: list[Column], enough: int = ENOUGH_DIGITS, is_ours: bool = False
    ) -> None:
        self.is_ours = is_ours
        self.names = list(columns[0][1])
        self.enough = enough
        self.columns: dict[str, Values] = {}
        self.quantiles: dict[str, float] = {}
        self.others = []
        for heading, names, cells in columns:
            kind = _kind(heading)
            if kind in self.columns or list(names) != self.names:
                raise DataError(
                    "--coefficients holds more than one table, or parts whose rows differ. "
                    "Give one model's, with each kind of number once."
                )
            if not kind:
                self.others.append(heading)
                continue
            self.columns[kind] = _with_full_zeros([_value(cell, kind) for cell in cells])
            if kind not in HEADINGS:
                self.quantiles[kind] = _quantile(heading)


def read_given(argument: str) -> Given:
    """The argument is the answer itself, or the path of a file that holds it."""
    text = argument
    if not re.fullmatch(NUMBER, argument) and os.path.exists(argument):
        with open(argument, "rb") as file:
            content = file.read(MOST_BYTES + 1)
        encoding = "utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
        text = content.decode(encoding, "replace")  # PowerShell's > writes UTF-16
        if len(content) > MOST_BYTES or "\0" in text:
            raise DataError("--coefficients is too long, or is not text. Give only the table.")
    text = re.sub(DECORATION, "", text)
    if text.lstrip().startswith("{"):
        return Given(_from_json(text), is_ours=True)
    *pairs, rest = re.split(rf"=\s*({NUMBER})(?:[,;\s]+|$)", text)
    if pairs and not rest:  # a name may hold spaces and = signs, so each pair ends at its number
        return Given([(COEFFICIENT, [name.strip() for name in pairs[::2]], pairs[1::2])])
    lines = [line for line in text.splitlines() if line.strip()]
    for separator in SEPARATORS:
        columns = list(_headed_columns(lines, separator))
        if any(_kind(heading) == COEFFICIENT for heading, _, _ in columns):
            return Given(columns, ENOUGH_IN_PRINT if separator == " " else ENOUGH_DIGITS)
    return Given([_lone_column(text, lines)])


def _headed_columns(lines: list[str], separator: str) -> Iterator[Column]:
    """Of every table in the text, since R prints a wide one in several parts."""
    tables = []
    headings: list[str] = []
    rows: list[list[str]] = []
    for line in lines:
        cells = _cells(line, separator, len(headings))
        if _is_row(cells, headings):
            rows.append(cells)
        elif rows or line.strip("-"):  # a rule may stand below the headings
            headings = cells
            if separator == " ":
                headings = ["", *re.split(r"(?i)\s+(?!\s|err|value|%)", line.strip())]
            rows = []
            tables.append((headings, rows))
    for headings, rows in tables:
        label = headings.index("term") if "term" in headings else 0
        for j, column in enumerate(zip(*rows)):
            if j not in (0, label):
                yield headings[j] or f"number {j + 1}", [row[label] for row in rows], column


def _lone_column(text: str, lines: list[str]) -> Column:
    """With no headings, the numbers are coefficients. Each may have its name before it."""
    bare = re.sub(WRAPPING, " ", text)
    if not re.match(rf"\s*({NUMBER})(?![\w.])", bare):
        for separator in SEPARATORS:
            rows = [_cells(line, separator, 2)[:2] for line in lines]
            rows = [row for row in rows if _is_row(row, ["", COEFFICIENT]) and row[0]]
            if rows:
                names, cells = zip(*rows)
                return COEFFICIENT, names, cells
    # Between tabs or semicolons, a comma inside a number is a spreadsheet's decimal mark.
    cell = r"(?:[^,;\s]|,\d)+" if re.search("[\t;]", text) else r"[^,\s]+"
    return COEFFICIENT, [], re.findall(cell, bare)


def _from_json(text: str) -> list[Column]:
    """What `purereg fit --json` prints. It has the coefficients twice, and both must be right."""
    try:
        fit = json.loads(text)
        columns = {key: fit[key] for key in JSON_KEYS if fit[key]}
        if fit["conf_int"]:
            for side, sign in enumerate((-1, 1)):
                heading = f"{50 + 50 * sign * fit['level']:.14f}%"
                columns[heading] = [bounds and bounds[side] for bounds in fit["conf_int"]]
        names = list(map(str, fit["names"]))
        named = [("intercept", fit["intercept"]), *fit["coefficients"].items()]
        if named[-len(names) :] != list(zip(names, columns["estimates"])):
            raise ValueError
        return [(heading, names, list(map(str, values))) for heading, values in columns.items()]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DataError(
            "--coefficients is JSON, but not what fit --json prints, or its coefficients are not "
            "its estimates. Give that output whole and unchanged."
        ) from None


def _cells(line: str, separator: str, count: int) -> list[str]:
    """A printed name may hold spaces, so it is whatever the other cells leave."""
    if separator == " ":
        cells = line.rsplit(maxsplit=count - 1)
    else:
        [cells] = csv.reader([line], delimiter=separator)
    return [cell.strip() for cell in cells]


def _is_row(cells: list[str], headings: list[str]) -> bool:
    """Whether there is a cell for each heading, and a number under each known one."""
    known = [cell for cell, heading in zip(cells[1:], headings[1:]) if _kind(heading)]
    are_numbers = all(re.fullmatch(CELL, cell.replace(",", ".")) for cell in known)
    return len(cells) == len(headings) and bool(known) and are_numbers


def _kind(heading: str) -> str:
    """What the numbers under this heading are. It is empty if that is not known."""
    if re.fullmatch(QUANTILE, heading):
        return "lower bound" if _quantile(heading) < 0.5 else "upper bound"
    letters = re.sub("[^a-z]", "", heading.lower())
    return next((kind for kind, known in HEADINGS.items() if re.fullmatch(known, letters)), "")


def _quantile(heading: str) -> float:
    return float(heading.strip("[] %")) / (100 if "%" in heading else 1)


def _value(text: str, kind: str) -> Decimal | None:
    """None stands for R's NA, and for the infinite t of a perfect fit."""
    if text in ("", "NA", "NaN", "nan", "None") or (kind == T_VALUE and "inf" in text.lower()):
        return None
    text = text.replace("−", "-").replace(",", ".")
    if kind == P_VALUE and text.startswith("<"):
        return Below(_value(text[1:], kind) or 0)
    if not (re.fullmatch(NUMBER, text) and is_finite(Decimal(text))):
        raise DataError(
            f"--coefficients has {brief(text)}, which is not a finite number. Give numbers, "
            "name=value pairs, a table with a column headed Estimate or coef, or a file that "
            "exists."
        )
    value = Decimal(text)
    if kind == T_VALUE and re.fullmatch(r"-?\d\.\d+e(-0\d|\+00)", text):
        rounded = round(value, 3)  # as R does, and then it may print 0.012 as 1.200e-02
        return rounded if rounded == value else value
    return value


def _with_full_zeros(values: Values) -> Values:
    """Tools print an exact zero as 0 or 0.0, which would pass for 0.04 rounded.

    So such a zero gets as many decimal places as the other value that has fewest.
    """
    places = [int(value.as_tuple().exponent) for value in values if value]
    zero = Decimal(0).scaleb(max(places, default=0))  # a sum has the places of its longer part
    return [zero + v if v == 0 and v.adjusted() >= -1 else v for v in values]
