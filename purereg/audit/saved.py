"""What differs between a saved fit and the file. Only its numbers are read; none is trusted."""

from __future__ import annotations

from math import isclose, isfinite, ldexp, ulp
from random import Random

from ..errors import listing
from ..exact import Ratio
from ..matrix.algebra import dot, exact_vector_product
from ..methods.active_set import residual_products
from ..methods.irrational import LOG_PLACES
from ..models.data.coding import are_booleans
from ..models.data.columns import CategoryColumn, Column, NumberColumn
from ..models.data.schema import UNNAMED_TARGET, Schema
from ..runtime import TYPE_CHECKING
from .solving import Method, Solution, is_constant
from .totals import ZERO, Totals, value_of

if TYPE_CHECKING:
    from ..models.data.schema import Term
    from ..models.fits.fit import LinearFit
    from ..models.fits.predictor import Predictor
    from ..models.sums.base import Sums

# Shares of Σy², for errors of 2⁻⁵² and 2⁻¹⁰⁰ of y. A fit may stop refining its coefficients once
# their rounding is certain, and the lasso's scales are square roots.
UNSEEN_IN_PREDICTIONS = Ratio.power_of_two(-104)
UNSEEN_IN_ROOTS = Ratio.power_of_two(-200)
POINTS = 6  # at which two polynomials are compared. Any one will almost surely tell them apart


def column_faults(saved: Schema, file: Schema) -> list[str]:
    """Whether the file has the columns that the model's terms are made of."""
    if not saved.named:
        if len(saved.features) == len(file.features):
            return []
        return [f"The model has {len(saved.features)} features, and the file {len(file.features)}."]
    if saved.response not in (file.response, UNNAMED_TARGET):
        return [f"The model's target is {saved.target}, and the file's is {file.target}."]
    ours = list(map(_as_read, file.columns))
    theirs = list(map(_as_read, saved.columns))
    other = {column.name for column in ours + theirs if (column in ours) != (column in theirs)}
    if other:
        return [f"The model has other terms than the file gives for {listing(sorted(other))}."]
    return []


def _as_read(column: Column) -> Column:
    """A frame's booleans are numbers, and a file's are the levels FALSE and TRUE."""
    is_boolean = isinstance(column, CategoryColumn) and are_booleans(column.levels)
    return NumberColumn(column.name) if is_boolean else column


def claim_of(fit: LinearFit, method: Method) -> list[Ratio | None]:
    """The columns that the fit left out, and for the lasso, the optimum that it chose."""
    values = fit.exact if method.name == "lasso" else [ZERO] * len(fit.exact)
    return [value if j in fit.problem.columns else None for j, value in enumerate(values)]


def fit_faults(fit: LinearFit, totals: Totals, solution: Solution) -> list[str]:
    faults = _coefficient_faults(fit, totals, solution)
    left_out = _wrongly_left_out(fit, totals, solution)
    if left_out:
        faults.append(f"The model leaves out {listing(left_out)}, which the file determines.")
    if fit.has_predictor() and not _is_same_polynomial(fit.predictor(), fit.exact, totals):
        faults.append("The form that the model predicts with does not match its coefficients.")
    return faults + _sum_faults(fit.sums, totals)


def _wrongly_left_out(fit: LinearFit, totals: Totals, solution: Solution) -> list[str]:
    """A column may go if it is constant, or is dependent and at right angles to the residuals."""
    Xtr = residual_products(totals.XtX, totals.Xty, solution.values)
    slanted = [j for j in solution.undetermined if Xtr[j] and not is_constant(totals, j)]
    return [totals.names[j] for j in solution.solved + slanted if j not in fit.problem.columns]


def _coefficient_faults(fit: LinearFit, totals: Totals, solution: Solution) -> list[str]:
    """Predictions come from the unrounded coefficients, so those are compared too."""
    errors = [theirs - ours for theirs, ours in zip(fit.exact, solution.values)]
    is_lasso = solution.method.name == "lasso"
    wrong = []
    for j, name in enumerate(totals.names):
        effect = errors[j] ** 2 * totals.XtX[j][j]
        is_from_roots = is_lasso and ZERO < effect < totals.yty * UNSEEN_IN_ROOTS
        if fit.rounded[j] != solution.values[j].rounded() and not is_from_roots:
            wrong.append(f"{name} = {fit.rounded[j]!r}")
    if wrong:
        return [f"The model has other coefficients: {listing(wrong)}."]
    if dot(errors, exact_vector_product(totals.XtX, errors)) > totals.yty * UNSEEN_IN_PREDICTIONS:
        return ["The model's unrounded coefficients give other predictions."]
    return []


def _is_same_polynomial(form: Predictor, coefficients: list[Ratio], totals: Totals) -> bool:
    """Whether the centred form has the exact polynomial's values, but for its own rounding.

    It is a polynomial in t = (x − centre)/2^exponent, and each of its coefficients is a float.
    """
    parts: list[tuple[Term, float]] = [((), form.constant), *form.products]
    for j, curve in enumerate(form.curves):
        parts += [(((j, power),), b) for power, b in enumerate(curve.coefficients, 1)]
    floats = [b for _, b in parts]
    if not all(map(isfinite, floats)):
        return form.cancels  # the fit then predicts from its exact coefficients
    generator = Random(0)
    for _ in range(POINTS):
        x = [low + (high - low) * generator.random() for low, high in totals.ranges.values()]
        t = [(at - c.centre) / Ratio.power_of_two(c.exponent) for at, c in zip(x, form.curves)]
        exact = dot(coefficients, [value_of(term, x) for term in totals.products])
        products = [value_of(term, t) for term, _ in parts]
        allowance = dot(list(map(ulp, floats)), list(map(abs, products)))
        if abs(dot(floats, products) - exact) > allowance:
            return False
    return True


def _sum_faults(sums: Sums, totals: Totals) -> list[str]:
    """A small change of one cell may move no coefficient, but it always moves the sums."""
    if sums.count != totals.count:
        return [f"The model has {sums.count} rows, and the file has {totals.count}."]
    positions = range(totals.size + 1)
    theirs = [[Ratio(sums.entry(i, j), sums.denominator()) for j in positions] for i in positions]
    if theirs != totals.ZtZ:
        names = ["the weights", *totals.names[1:], sums.schema.target]
        changed = [name for name, a, b in zip(names, theirs[0], totals.ZtZ[0]) if a != b]
        return [f"The sums differ: {listing(changed) or 'those of products of columns'}."]
    log_weights = ldexp(sums.tally.log_weights, -LOG_PLACES)
    if not isclose(log_weights, totals.log_weights, abs_tol=1e-9 * totals.count):
        return ["The sums differ: those of the logarithms of the weights."]
    if any(ends != totals.ranges[j] for j, ends in enumerate(sums.tally.ranges or ())):
        return ["The model has other least or greatest values than the file."]
    return []
