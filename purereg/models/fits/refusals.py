"""Says why a problem has no single solution, in the user's column names, and what to do."""

from ...errors import SingularMatrixError, listing
from ..sums.problem import Problem

NEGLIGIBLE_BITS = 40


def name_dependence(error: SingularMatrixError, problem: Problem) -> SingularMatrixError:
    """The same error, for the XᵀX of this problem."""
    sums = problem.sums
    terms = problem.schema.terms
    names = terms.names()
    last = problem.columns[len(error.combination) - 1]
    # A column's squared part in the combination; beside an intercept, only its variation counts.
    parts = [
        (j, weight * weight * (sums.scatter(j) if problem.intercept else sums.entry(j, j)))
        for j, weight in zip(problem.columns, error.combination)
    ]
    others = [j for j, part in parts[:-1] if part << NEGLIGIBLE_BITS > parts[-1][1]]
    variables = {variable for j in others + [last] for variable, _ in terms.products[j - 1]}
    variable, power = terms.products[last - 1][0]
    if power > 1 and len(variables) == 1:
        name = terms.variable_names[variable]
        cause = f"{name} has too few distinct values for its power {power}"
        remedy = "Lower the degree, or use ridge regression."
    elif others:
        cause = f"{names[last]} is collinear with {listing([names[j] for j in others])}"
        cause += ", exactly or to within the rounding of the values"
        remedy = "Drop one of these columns, or use ridge regression."
        if problem.schema.categories() and _is_from_coding(problem, others + [last]):
            remedy = "Use fewer categories or interactions, or a penalty above 0."
    else:
        cause = f"{names[last]} is all zero, or varies by no more than the rounding of its values"
        remedy = "Drop that column."
    named = SingularMatrixError(f"{cause}, so the coefficients are not determined. {remedy}")
    named.combination = error.combination
    return named


def _is_from_coding(problem: Problem, columns: list[int]) -> bool:
    from .aliases import Coding

    return Coding(problem.schema).is_cause_of(columns)


def nothing_varies(problem: Problem) -> SingularMatrixError:
    cause = f"no feature varies beyond the rounding of floats ({listing(problem.schema.features)})"
    if problem.sums.count == 1:
        cause = "too few rows: there is only 1 sample"
    return SingularMatrixError(f"{cause}, so no slope is determined. Add rows with other values.")
