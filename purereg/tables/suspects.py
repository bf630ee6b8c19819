"""Numbers that may be no measurements: codes for a missing value, and a last row of totals.

Both are judged by the whole column, of which a pass over the file remembers only a few figures.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, isclose

from ..runtime import TYPE_CHECKING
from .body import Block
from .fields import NumberField
from .options import NONE
from .sheet import Sheet

if TYPE_CHECKING:
    from .cells import Value

WHOLE_NINES = ["-9", *(sign + "9" * length for sign in "+-" for length in range(2, 11))]
NINES = {float(whole + "." + "9" * decimals) for whole in WHOLE_NINES for decimals in range(5)}
HIGHEST_NEGATIVE_CODE = -99
MOST_CODE_DIGITS = 5  # as in -32768


class ColumnTally:
    """What one pass has seen of a column. `known` are values that a model was fitted to."""

    def __init__(self, field: NumberField, known: Sequence[float] = ()) -> None:
        self.field = field
        self.total = 0.0
        self.last_values: Sequence[Value] = []  # of the last block, if its last row has one
        self.last_line = 0
        self._suspects: dict[float, int] = {}  # nines and negatives, with the first line of each
        self._repeats: dict[float, int] = {}  # how often each of them occurs
        self._low = min(known, default=inf)  # of the other values
        self._high = max(known, default=-inf)

    def add(self, block: Block) -> None:
        column = self.field.read(block)
        gaps = set(self.field.gaps(block))
        values = [value for i, value in enumerate(column) if i not in gaps] if gaps else column
        self.last_values = [] if len(column) - 1 in gaps else values
        self.last_line = block.lines[-1]
        if not values:
            return
        self.total += sum(values, 0.0)
        low = float(min(values))
        high = float(max(values))
        # Only the ends need a look, since a number between ordinary values is ordinary.
        if self._is_suspect(low) or self._is_suspect(high):
            others = self._set_suspects_aside(block, list(map(float, column)), gaps)
            low = min(others, default=inf)
            high = max(others, default=-inf)
        self._low = min(self._low, low)
        self._high = max(self._high, high)

    def _is_suspect(self, value: float) -> bool:
        return value in NINES or (value <= HIGHEST_NEGATIVE_CODE and self._low >= 0)

    def _set_suspects_aside(self, block: Block, column: list[float], gaps: set[int]) -> set[float]:
        """Count the block's nines and its lowest value, and give the rest."""
        values = {value for i, value in enumerate(column) if i not in gaps} if gaps else set(column)
        suspects = set(filter(self._is_suspect, NINES.intersection(values) | {min(values)}))
        for value in suspects:
            self._suspects.setdefault(value, block.lines[column.index(value)])
            self._repeats[value] = self._repeats.get(value, 0) + column.count(value)
        return values - suspects

    def likely_code(self) -> tuple[float, int] | None:
        """A value that may stand for a missing one, and its first line."""
        negatives = [value for value in self._suspects if value < 0]
        are_nines = NINES.issuperset(negatives)
        has_other_negatives = self._low < 0 or (len(negatives) > 1 and not are_nines)
        ordinary = [value for value in negatives if has_other_negatives and value not in NINES]
        low = min([self._low, *ordinary])
        high = max([self._high, *ordinary])
        for value in sorted(self._suspects.keys() - set(ordinary)):
            is_far = low < high and not low - 2 * (high - low) <= value <= high + 2 * (high - low)
            is_alone = value <= HIGHEST_NEGATIVE_CODE and not has_other_negatives
            # A lone loss among profits occurs once and has digits of every kind, unlike -200.
            digits = f"{abs(value):.15g}".replace(".", "")
            looks_chosen = self._repeats[value] > 1 or len(set(digits)) <= 2
            is_short = value in NINES or len(digits) <= MOST_CODE_DIGITS
            if (is_far and is_short) or (is_alone and looks_chosen):
                return value, self._suspects[value]
        return None

    def ends_in_total(self, least_terms: int, tolerance: float) -> bool:
        """Whether the last value is new, and sums the rest, of which enough are not 0."""
        values = self.last_values
        if not (values and isclose(self.total, 2 * float(values[-1]), rel_tol=tolerance)):
            return False
        return values.count(values[-1]) == 1 and sum(map(bool, values[:-1])) >= least_terms

    def has_one_sign(self) -> bool:
        return self._low >= 0 or self._high <= 0


def refuse_codes(sheet: Sheet, tallies: list[ColumnTally]) -> None:
    """Refuse the first likely code, with advice that covers those of every column."""
    found = {tally.field: tally.likely_code() for tally in tallies}
    places = [(code[1], field.position, f"{code[0]:.15g}") for field, code in found.items() if code]
    if places and NONE not in sheet.missing:
        codes = ",".join(dict.fromkeys(code for _, _, code in places))
        complaint = (
            "is unlike the rest, so it may be a value or a code for a missing one. "
            f"Pass --missing={codes} if it is a code, or --missing=none if it is a value."
        )
        raise sheet.error(*min(places), complaint)


def refuse_totals(sheet: Sheet, tallies: list[ColumnTally], line: int) -> None:
    """Refuse the last row in use, on this line, if it sums the rest. The target's tally is first.

    Short columns of whole numbers can do so by chance, as 1, 2, 3 does. So either a second column
    must agree, to within the rounding of printed figures, or the target must be longer and exact.
    """
    target, *others = tallies
    agree = target.ends_in_total(3, 1e-4) and any(each.ends_in_total(3, 1e-4) for each in others)
    is_plain = target.has_one_sign() and target.ends_in_total(5, 1e-12)
    if sheet.may_have_totals and line == target.last_line and (agree or is_plain):
        remedy = f"Pass --skip {line} if the row holds totals, or --skip none if it is data."
        cell = f"{float(target.last_values[-1]):.15g}"
        raise sheet.error(line, target.field.position, cell, f"sums the rows above. {remedy}")
