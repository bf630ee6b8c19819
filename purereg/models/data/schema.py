"""All that a model knows about its data, apart from the values."""

from ...runtime import TYPE_CHECKING, Integers
from .columns import CategoryColumn, Column, LeftOutColumn, NumberColumn
from .terms import Terms, make_terms

if TYPE_CHECKING:
    from ..formulas.expressions import Expression
    from ..formulas.formula import Formula


class Reading:
    """What is needed to read another file as a model's own was read.

    `weights` and `formula` are as they were typed. `missing` has the codes for a missing value.
    """

    def __init__(
        self,
        missing: "list[str] | None" = None,
        date_formats: "list[str] | None" = None,
        weights: "str | None" = None,
        formula: "str | None" = None,
        exact: bool = False,
    ) -> None:
        self.missing = missing or []
        self.date_formats = date_formats or []
        self.weights = weights
        self.formula = formula
        self.exact = exact


class Schema:
    """The `columns`, the `target`'s name, and the `terms`. Unless `named`, the names were made up.

    By default the terms are the formula's, or else the features themselves.
    """

    def __init__(
        self,
        columns: list[Column],
        named: bool,
        target: str = "y",
        formula: "Formula | None" = None,
        reading: "Reading | None" = None,
        left_out: "list[LeftOutColumn] | None" = None,
        terms: "Terms | None" = None,
    ) -> None:
        self.columns = columns
        self.named = named
        self.target = target
        self.formula = formula
        self.reading = reading or Reading()
        self.left_out = left_out or []
        self.terms = make_terms(columns, formula, 1, True) if terms is None else terms
        self.features = [name for column in columns for name in column.features]
        self.response: Expression = formula.target if formula else target  # y, from the columns
        self.allows_intercept = formula.intercept if formula else True
        self.variables_are_features = self.terms.variables == self.features

    def categories(self) -> list[CategoryColumn]:
        return [column for column in self.columns if isinstance(column, CategoryColumn)]

    def for_model(self, degree: "int | Integers", intercept: bool) -> "Schema":
        """The schema with the terms of a model that has these settings."""
        if degree == self.terms.degree and intercept == self.terms.intercept:
            return self
        return self.replace(terms=make_terms(self.columns, self.formula, degree, intercept))

    def replace(
        self,
        target: "str | None" = None,
        left_out: "list[LeftOutColumn] | None" = None,
        terms: "Terms | None" = None,
    ) -> "Schema":
        return Schema(
            self.columns,
            self.named,
            self.target if target is None else target,
            self.formula,
            self.reading,
            self.left_out if left_out is None else left_out,
            self.terms if terms is None else terms,
        )

    def conflicts_with(self, other: "Schema") -> bool:
        """Whether the same row of features would mean something else under the other schema."""
        if self.columns is other.columns or not (self.named and other.named):
            return False
        if self.categories() and other.categories():  # the reference levels must agree too
            return self.categories() != other.categories() or self.features != other.features
        return self.features != other.features


def unnamed_schema(count: int) -> Schema:
    return Schema([NumberColumn(f"x{j}") for j in range(count)], False)
