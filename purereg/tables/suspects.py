"""Numbers that may be wrong: codes for a missing value, a last row of totals, negative weights.

A code is judged by the whole column, of which a pass remembers only a few figures.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import isclose

from ..errors import DataError
from ..models.formulas.expressions import Expression, spelled
from ..runtime import TYPE_CHECKING
from .body import Block
from .fields import NumberField
from .options import NONE, skip_advice
from .sheet import Sheet

if TYPE_CHECKING:
    from typing import TypeVar

    from ..exact import Number
    from .cells import Value

    Ordered = TypeVar("Ordered", float, Value)

WHOLE_NINES = ["-9", *(sign + "9" * length for sign in "+-" for length in range(2, 11))]
NINES = {float(whole + "." + "9" * decimals) for whole in WHOLE_NINES for decimals in range(5)}
# Instruments write an overload as 9.9E+37, and programs a gap as the greatest number they hold.
HUGE = 1e30
UNRELATED = 1e15  # times the size of the column's other values
HIGHEST_NEGATIVE_CODE = -99
MOST_SUSPECTS = 20  # in a block; a column with more holds such values
FEWEST_TERMS = 3  # of a total
PRINTED_PRECISION = 1e-4


class ColumnTally:
    """What one pass has seen of a column. `known` are values that a model was fitted to."""

    def __init__(self, field: NumberField, known: Sequence[float] = ()) -> None:
        self.field = field
        self.lines: dict[float, int] = {}  # the first of each suspect: a code, or a low negative
        self._counts: Counter[float] = Counter()
        self._ends = list(known)  # the least and the greatest of the other values

    def add(self, block: Block) -> None:
        column = self.field.read(block)
        gaps = set(self.field.gaps(block))
        values = [value for i, value in enumerate(column) if i not in gaps] if gaps else column
        # Only the ends need a look, since a number between ordinary values is ordinary.
        ends = list(map(float, _ends(values)))
        if any(map(self._is_suspect, ends)):
            floats = list(map(float, column))
            present = set(map(float, values))
            codes = {value for value in present if value in NINES or abs(value) > HUGE}
            for value in filter(self._is_suspect, sorted(codes | {ends[0]})[:MOST_SUSPECTS]):
                self.lines.setdefault(value, block.lines[floats.index(value)])
                self._counts[value] += floats.count(value)
                present.remove(value)
            ends = list(present)
        self._ends = _ends(self._ends + ends)

    def _is_suspect(self, value: float) -> bool:
        if abs(value) > HUGE:
            return abs(value) > UNRELATED * max(map(abs, self._ends), default=0)
        has_negatives = min(self._ends, default=0) < 0
        return value in NINES or (value <= HIGHEST_NEGATIVE_CODE and not has_negatives)

    def is_code(self, value: float) -> bool:
        """Whether the suspect may stand for a missing value."""
        if abs(value) > HUGE:
            return any(self._ends) and self._is_suspect(value)
        low, high = _ends(self._ends + list(self.lines.keys() - NINES - {value})) or [0, 0]
        is_far = low < high and not low - 2 * (high - low) <= value <= high + 2 * (high - low)
        is_lone_negative = value <= HIGHEST_NEGATIVE_CODE and low >= 0
        if value in NINES:
            return is_far or is_lone_negative
        return is_far and is_lone_negative and self._counts[value] > 1


def _ends(values: Sequence[Ordered]) -> list[Ordered]:
    return [min(values), max(values)] if values else []


def refuse_codes(
    sheet: Sheet, tallies: list[ColumnTally], matters: Callable[[float], bool] = bool
) -> None:
    """Refuse the first likely code that `matters`, with advice for them all."""
    places = []
    for tally in tallies:
        for code, line in tally.lines.items():
            if tally.is_code(code) and matters(code):
                places.append((line, tally.field.position, str(code).removesuffix(".0")))
    if places and NONE not in sheet.missing:
        codes = ",".join(dict.fromkeys(code for _, _, code in places))
        complaint = (
            "is unlike the rest, so it may be a value or a code for a missing one. "
            f"Pass --missing={codes} if it is a code, or --missing=none if it is a value."
        )
        raise sheet.error(*min(places), complaint)


def refuse_totals(fields: Iterable[NumberField], block: Block) -> None:
    """Refuse a last row that sums the rest. One column can do so by chance, as 1, 3, 4, 8 does.

    A table that is small enough to be totalled by hand is one block.
    """
    if sum(_ends_in_total(field.read(block)) for field in fields) > 1:
        line = block.lines[-1]
        remedy = f"Pass --skip {line} if the row holds totals, or --skip none if it is data."
        raise DataError(f"line {line} sums the rows above. {remedy}")


def _ends_in_total(values: list[Value]) -> bool:
    *above, last = values
    is_sum = isclose(sum(above, 0.0), last, rel_tol=PRINTED_PRECISION)
    return is_sum and last not in above and sum(map(bool, above)) >= FEWEST_TERMS


def refuse_negative(
    expression: Expression, weights: Sequence[Number | None], lines: Sequence[int]
) -> None:
    faulty = [line for line, weight in zip(lines, weights) if weight and float(weight) < 0]
    if faulty:
        problem = f"line {faulty[0]}, column {spelled(expression)}: the weight is negative"
        raise DataError(f"{problem}. Correct it, or pass {skip_advice(faulty)}")
