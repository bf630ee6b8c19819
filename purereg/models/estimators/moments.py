"""`Moments`: the exact sums of some rows, for users to add, subtract and fit."""

from ...errors import DataError, listing
from ...runtime import IntegerMatrix, Integers
from ..data.read import read
from ..data.schema import Schema, checked_degree
from ..sums.base import NEVER_ADDED, NO_ROWS, SummedRows, Sums
from ..sums.canonical import could_be_real, in_lowest_terms
from ..sums.rows import combine, sum_rows
from ..sums.stream import no_rows
from . import Picklable


class Moments(Picklable):
    """The sums Σ w·zᵢ·zⱼ over the rows, where z = (1, the terms, y).

    >>> first, second = Moments().update([[1], [2]], [3, 5]), Moments().update([[4]], [6])
    >>> (first + second).table()
    [[3, 7, 14], [7, 21, 37], [14, 37, 70]]
    >>> first + second - second == first
    True
    """

    def __init__(self, degree: object = 1) -> None:
        self.degree = degree
        self.sums: SummedRows | None = None  # until there are rows

    @property
    def count(self) -> int:
        """The rows of positive weight."""
        return self.sums.count if self.sums else 0

    def update(self, X: object, y: object, sample_weight: object = None) -> "Moments":
        """Add rows, and return self. A rejected batch changes nothing."""
        like = self.sums.schema if self.sums else None
        data = read(X, y, sample_weight, like, for_stream=True)
        if not data.rows:
            return self
        intercept = like.terms.intercept if like else True
        schema = data.schema.for_model(checked_degree(self.degree), intercept)
        if like and not schema.terms.same_as(like.terms):
            raise DataError("degree has changed since the earlier rows were summed. Set it back.")
        data = data.with_schema(schema).without_weightless()
        if self.sums is None or not self.count:
            self.sums = sum_rows(data) if data.rows else no_rows(schema)  # which keeps the levels
        elif data.rows:
            self.sums = combine(sum_rows(data), self.sums, 1)
        return self

    def table(self) -> IntegerMatrix:
        """The sums, times a common denominator."""
        return self.sums.table() if self.sums else []

    def __add__(self, other: "Moments") -> "Moments":
        sums = _sums_of(other)
        if not (self.sums and self.count and sums):
            return moments_of(sums or self.sums, self.degree)
        left_out = self.sums.schema.left_out
        if sums.schema.left_out:
            from ..data.kinds import left_out_of_both

            left_out = left_out_of_both(left_out, sums.schema.left_out)
        schema = _shared_schema(self.sums, sums).replace(left_out=left_out)
        return moments_of(combine(self.sums, sums, 1, schema), self.degree)

    def __radd__(self, other: object) -> "Moments":
        return moments_of(self.sums, self.degree) if other == 0 else NotImplemented  # for `sum`

    def __sub__(self, other: "Moments") -> "Moments":
        sums = _sums_of(other)
        if not sums:
            return moments_of(self.sums, self.degree)
        if not self.sums:
            raise DataError(NEVER_ADDED)
        schema = _shared_schema(self.sums, sums)
        return moments_of(combine(self.sums, sums, -1, schema), self.degree)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments) or self.count != other.count:
            return False
        if not (self.count and self.sums and other.sums):
            return True
        mine = in_lowest_terms(self.sums)
        theirs = in_lowest_terms(other.sums)
        return mine.denominator() == theirs.denominator() and mine.triangle == theirs.triangle

    def __repr__(self) -> str:
        return _described(self.sums) if self.sums else "<Moments of 0 rows>"


def moments_of(sums: "Sums | None", degree: object) -> Moments:
    moments = Moments(sums.schema.terms.degree if sums else degree)
    moments.sums = sums.tabulated() if sums else None
    return moments


def sums_for_model(moments: object, degree: "int | Integers", intercept: bool) -> Sums:
    """The sums that a user gave to `fit_moments`, if they suit a model with these settings."""
    if not isinstance(moments, Moments):
        raise DataError("fit_moments takes Moments. Make them with Moments().update(X, y).")
    if not (moments.sums and moments.count):
        raise DataError(NO_ROWS)
    schema = moments.sums.schema
    terms = schema.terms
    if not schema.for_model(degree, terms.intercept).terms.same_as(terms):
        raise DataError(f"the sums have degree {terms.degree}. Give the model that too.")
    if not schema.for_model(degree, intercept).terms.same_as(terms):
        if terms.intercept:
            raise DataError("these sums leave the reference levels to an intercept. Fit one.")
        raise DataError("these sums have a term for every level. Fit them without an intercept.")
    sums = in_lowest_terms(moments.sums)
    if sums.tally.ranges is None and not could_be_real(sums):  # rows were subtracted
        raise DataError(NEVER_ADDED)
    return sums


def _shared_schema(first: Sums, second: Sums) -> Schema:
    """The one with names, if either has them. The sums must be of the same terms."""
    a = first.schema
    b = second.schema
    is_alike = a.terms.products == b.terms.products and not a.conflicts_with(b)
    if not (a.variables_are_features and b.variables_are_features):
        is_alike = is_alike and a.terms.same_as(b.terms)
    if not is_alike:
        raise DataError(
            f"cannot combine {_described(first)} with {_described(second)}. "
            "Use the same columns, in the same order, with the same levels and degree."
        )
    return a if a.named else b


def _described(sums: Sums) -> str:
    return f"<Moments of {sums.count} rows: {listing(sums.schema.terms.names()[1:])}>"


def _sums_of(other: object) -> "SummedRows | None":
    if not isinstance(other, Moments):
        raise DataError("Moments combine only with Moments. Use update(X, y) to add rows.")
    return other.sums if other.count else None
