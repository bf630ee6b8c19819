"""Says why a problem has no single solution, in the user's column names, and what to do."""

from ..errors import SingularMatrixError, listing
from ..runtime import Integers
from .moments import Moments

NEGLIGIBLE_BITS = 40


def name_dependence(
    error: SingularMatrixError, moments: Moments, columns: Integers
) -> SingularMatrixError:
    """The same error, for the XᵀX of these columns of the design."""
    names = moments.term_names()
    last = columns[len(error.combination) - 1]
    # A column's squared part in the combination; beside an intercept, only its variation counts.
    parts = [
        (j, weight * weight * (moments.spread(j) if columns[0] == 0 else moments.entry(j, j)))
        for j, weight in zip(columns, error.combination)
    ]
    others = [j for j, part in parts[:-1] if part << NEGLIGIBLE_BITS > parts[-1][1]]
    variables = {variable for j in others + [last] for variable, _ in moments.terms[j - 1]}
    power = moments.terms[last - 1][0][1]
    remedy = "Drop one of these columns, or use ridge regression."
    if power > 1 and len(variables) == 1:
        cause = f"{names[last].rsplit('^', 1)[0]} has too few distinct values for its power {power}"
        remedy = "Lower the degree, or use ridge regression."
    elif others:
        cause = f"{names[last]} is collinear with {listing([names[j] for j in others])}"
        cause += ", exactly or to within the rounding of the values"
    else:
        cause = f"{names[last]} is all zero, or varies by no more than the rounding of its values"
        remedy = "Drop that column."
    named = SingularMatrixError(f"{cause}, so the coefficients are not determined. {remedy}")
    named.combination = error.combination
    return named


def nothing_varies(moments: Moments) -> SingularMatrixError:
    cause = f"no feature varies ({listing(moments.schema.names)})"
    return SingularMatrixError(
        ("too few rows: there is only 1 sample" if moments.count == 1 else cause)
        + ", so no slope is determined. Add rows with other values."
    )
