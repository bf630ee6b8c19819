"""Says which columns made the normal equations singular, and what to do about it."""

from purereg.errors import SingularMatrixError
from purereg.inputs import listing
from purereg.moments import Moments
from purereg.runtime import Integers


def name_dependence(
    error: SingularMatrixError, moments: Moments, terms: Integers
) -> SingularMatrixError:
    """The same error, told in the user's column names."""
    names, origins = moments.term_names(), [(-1, 0)] + moments.terms()
    last = terms[len(error.combination) - 1]
    # A column's squared part in the combination; beside an intercept, only its variation counts.
    parts = [
        (j, weight * weight * (moments.spread(j) if terms[0] == 0 else moments.entry(j, j)))
        for j, weight in zip(terms, error.combination)
    ]
    others = [j for j, part in parts[:-1] if part << 40 > parts[-1][1]]
    feature, power = origins[last]
    remedy = "Drop one of these columns, or use ridge regression."
    if power > 1 and all(origins[j][0] == feature for j in others):
        cause = f"{moments.schema.names[feature]} has too few distinct values for its power {power}"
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
