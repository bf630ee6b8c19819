"""All that a model knows about its data, apart from the values.

A degree or a formula becomes terms here, so no later code asks which it was.
"""

from ...errors import DataError, is_sequence, whole
from ...runtime import TYPE_CHECKING, Any, Integers
from .columns import CategoryColumn, Column, DateColumn, LeftOutColumn, NumberColumn, features_of

if TYPE_CHECKING:
    from ..formulas.expressions import Expression
    from ..formulas.formula import Formula, Term as Term

MAX_DEGREE = 30
UNNAMED_TARGET = "y"


class Reading:
    """What is needed to read another file as a model's own was read.

    `weights` and `formula` are as they were typed. `missing` has the codes for a missing value.
    `rounded` has the positions of features whose times the model takes as floats.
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
        self.rounded: set[int] = set()


class Terms:
    """Each of the `products` lists (variable, power) pairs: a·b² is ((0, 1), (1, 2)).

    `variables` are expressions of the features' names. The terms were made for a model with this
    `degree`, and with or without an `intercept`.
    """

    def __init__(
        self,
        variables: "list[Expression]",
        variable_names: list[str],
        products: "list[Term]",
        degree: "int | Integers",
        intercept: bool,
    ) -> None:
        self.variables = variables
        self.variable_names = variable_names
        self.products = products
        self.degree = degree
        self.intercept = intercept

    def __len__(self) -> int:
        return len(self.products)

    def names(self) -> list[str]:
        """One for each column of the design matrix, of which the intercept's is the first."""
        names = ["intercept"]
        for term in self.products:
            parts = [self.variable_names[j] + (f"^{p}" if p > 1 else "") for j, p in term]
            names.append(":".join(parts))
        return names

    def same_as(self, other: "Terms") -> bool:
        return self.products == other.products and self.variables == other.variables


class Schema:
    """The `columns`, the `target`'s name, and the `terms`. Unless `named`, the names were made up.

    By default the terms are the formula's, or else the features themselves.
    """

    def __init__(
        self,
        columns: list[Column],
        named: bool,
        target: str = UNNAMED_TARGET,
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
        self.features = features_of(columns)
        self.response: Expression = formula.target if formula else target  # y, from the columns
        self.allows_intercept = formula.intercept if formula else True
        self.variables_are_features = self.terms.variables == self.features

    def categories(self) -> list[CategoryColumn]:
        return [column for column in self.columns if isinstance(column, CategoryColumn)]

    def round_times(self, variables: "list[Expression]") -> None:
        """A saved model that was fitted on these variables as floats goes on taking them so."""
        for column in self.columns:
            if isinstance(column, DateColumn) and column.features[0] in variables:
                self.reading.rounded.add(self.features.index(column.features[0]))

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
        if self.features != other.features:
            return True
        own = self.categories()  # the reference levels must agree too
        return bool(own) and other.categories() not in ([], own)


def unnamed_schema(count: int) -> Schema:
    return Schema([NumberColumn(f"x{j}") for j in range(count)], False)


def checked_degree(degree: Any) -> "int | Integers":
    """One highest power for all the features, or a list with one for each."""
    if is_sequence(degree):
        return [whole(each, "degree", 1, MAX_DEGREE) for each in degree]
    return whole(degree, "degree", 1, MAX_DEGREE)


def make_terms(
    columns: list[Column], formula: "Formula | None", degree: "int | Integers", intercept: bool
) -> Terms:
    features = features_of(columns)
    degrees = [degree] * len(features) if isinstance(degree, int) else degree
    if len(degrees) != len(features):
        raise DataError(
            f"degree lists {len(degrees)} values. Give one, or {len(features)}: one a feature."
        )
    if formula and max(degrees or [1]) > 1:
        raise DataError("a formula gives the powers itself, as in x + x^2. Drop the degree.")
    # With no intercept to stand for it, a reference level needs a term, as it does in a formula.
    if formula or (not intercept and any(type(column) is CategoryColumn for column in columns)):
        from .variables import coded_terms

        variables, names, coded = coded_terms(columns, formula, degrees, intercept)
        return Terms(variables, names, coded, degree, intercept)
    products: list[Term] = [
        ((j, power),) for j, highest in enumerate(degrees) for power in range(1, highest + 1)
    ]
    return Terms(list(features), features, products, degree, intercept)
