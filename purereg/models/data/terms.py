"""A model's terms. A degree or a formula becomes terms here, so no later code asks which it was."""

from ...errors import DataError, is_sequence, whole
from ...runtime import TYPE_CHECKING, Any, Integers
from .columns import CategoryColumn, Column

if TYPE_CHECKING:
    from ..formulas.coding import Term as Term
    from ..formulas.expressions import Expression
    from ..formulas.formula import Formula

MAX_DEGREE = 30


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


def checked_degree(degree: Any) -> "int | Integers":
    """One highest power for all the features, or a list with one for each."""
    if is_sequence(degree):
        return [whole(each, "degree", 1, MAX_DEGREE) for each in degree]
    return whole(degree, "degree", 1, MAX_DEGREE)


def make_terms(
    columns: list[Column], formula: "Formula | None", degree: "int | Integers", intercept: bool
) -> Terms:
    features = [name for column in columns for name in column.features]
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
    products: list[Term] = []
    for j, highest in enumerate(degrees):
        for power in range(1, highest + 1):
            products.append(((j, power),))
    return Terms(list(features), features, products, degree, intercept)
