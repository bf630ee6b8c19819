"""How good a least-squares fit is: R², the residual deviation, standard errors and tests.

Say that y = Xw + noise, where each row's noise is independent and has the variance σ²/weight.
Fitting p coefficients to n rows leaves the residuals n − p degrees of freedom. So σ² is about

    s² = RSS/(n − p).

The fitted w = (XᵀWX)⁻¹XᵀWy is linear in y, so its covariance is σ²·(XᵀWX)⁻¹. The standard errors
are the square roots of that diagonal, with s² for σ². If a true coefficient is 0 and the noise is
normal, then t = estimate/(standard error) follows Student's distribution. The p-value is the chance
of a t at least as far from 0.

R² = 1 − RSS/TSS is the share of y's sum of squares that the fit explains. With an intercept, the
TSS is taken about the mean of y. Without one it is taken about 0.
"""

from ..errors import DataError, brief
from ..exact import Matrix, Ratio
from ..matrix.algebra import cross_products, dot, rounded, symmetric, transpose
from ..matrix.inversion import exact_inverse
from ..runtime import INFINITY, TYPE_CHECKING, Any, Integers
from .design import Design, is_constant
from .distributions import t_tail
from .irrational import sqrt
from .least_squares import exact_least_squares
from .running.sums import FADED_PRECISION

if TYPE_CHECKING:
    from .running_fit import RunningFit


# The values of these dicts are Any, because each key has a type of its own.
def summary(
    X: object, y: object, weights: object = None, fit_intercept: bool = False
) -> dict[str, Any]:
    """The statistics of `least_squares`. What is undefined is None.

    For the usual R², pass `fit_intercept=True`, and no column of ones.

    >>> found = summary([[1], [2], [3]], [2, 3, 5], fit_intercept=True)
    >>> found["estimates"][1], round(found["stderr"][1], 4), round(found["p_values"][1], 4)
    (1.5, 0.2887, 0.121)
    """
    design = Design(X, y, fit_intercept, weights=weights)
    rows = len(design.y)
    w = exact_least_squares(design)
    ZtZ = cross_products(transpose(design.X) + [list(design.y)], design.weights)  # Z = [X | y]
    found = goodness_of_fit(ZtZ, w, rows, design.intercept)
    found["estimates"] = design.coefficients(w)
    found.update(inference(ZtZ, w, rows, design.columns, design.size))
    return found


def running_summary(fit: "RunningFit") -> dict[str, Any]:
    """The same for a RunningFit. It has an intercept if all of its rows begin with 1.

    After `forget`, the rows have no count to give degrees of freedom, so what needs those is None.

    >>> from purereg.methods.running_fit import RunningFit
    >>> fit = RunningFit(2)
    >>> for x, y in [(1, 2), (2, 3), (3, 5)]:
    ...     fit.add([1, x], y)
    >>> round(running_summary(fit)["residual_sd"], 4)
    0.4082
    """
    if not hasattr(fit, "solution"):
        raise DataError(f"fit is {brief(fit)}. Pass a RunningFit.")
    numerators, determinant = fit.solution()
    w = [Ratio(numerator, determinant) for numerator in numerators]
    sums, rows, _, intercept = fit.state
    ZtZ = symmetric([[Ratio(entry, sums.denominator) for entry in row] for row in sums.triangle])
    found = goodness_of_fit(ZtZ, w, rows, intercept)
    found["estimates"] = [rounded(value) for value in w]
    if sums.guard_bits:
        for key in ("stderr", "t_values", "p_values", "residual_sd", "df_resid"):
            found[key] = None
        n = sums.triangle[0][0]
        y_sums = sums.triangle[-1]
        if intercept and is_constant(n, y_sums[0], y_sums[-1], None, FADED_PRECISION):
            found["r_squared"] = None  # the TSS is 0, but for what fading cut from the sums
    else:
        found.update(inference(ZtZ, w, rows, list(range(fit.size)), fit.size))
    return found


def goodness_of_fit(
    ZtZ: list[list[Ratio]], w: list[Ratio], rows: int, intercept: "bool | None"
) -> dict[str, Any]:
    """`rows`, `rss` and `r_squared`, which is None if `intercept` is not known."""
    rss = least_rss(ZtZ, w)
    tss = ZtZ[-1][-1]
    if intercept:
        tss -= ZtZ[0][-1] ** 2 / ZtZ[0][0]  # Σy² − (Σy)²/n
    share = None if intercept is None else r_squared(rss, tss)
    return {"rows": rows, "rss": rss.rounded(), "r_squared": share}


def inference(
    ZtZ: list[list[Ratio]], w: list[Ratio], rows: int, columns: Integers, size: int
) -> dict[str, Any]:
    """What needs degrees of freedom. Of `size` coefficients, w has those of these `columns`."""
    df = rows - len(w)
    found: dict[str, Any] = {"df_resid": df, "residual_sd": None}
    for key in ("stderr", "t_values", "p_values"):
        found[key] = [None] * size
    if df == 0:
        return found
    variance = residual_variance(least_rss(ZtZ, w), df)
    found["residual_sd"] = sqrt(variance).rounded()
    inverse = exact_inverse([row[:-1] for row in ZtZ[:-1]])
    for position, j in enumerate(columns):
        stderr = standard_error(variance, inverse[position][position])
        found["stderr"][j] = stderr.rounded()
        found["t_values"][j], found["p_values"][j] = t_test(w[position], stderr, df)
    return found


def least_rss(ZtZ: Matrix, w: list[Ratio]) -> Ratio:
    """yᵀy − w·Xᵀy. That is the RSS because, at the best w, Xw is at right angles to r."""
    return Ratio.of(ZtZ[-1][-1]) - dot(w, ZtZ[-1][:-1])


def r_squared(rss: Ratio, tss: Ratio) -> "float | None":
    return (Ratio(1) - rss / tss).rounded() if tss else None


def residual_variance(rss: Ratio, df: int) -> Ratio:
    """s²."""
    return rss / df


def standard_error(variance: Ratio, inverse_entry: Ratio) -> Ratio:
    """From s², and the coefficient's entry on the diagonal of (XᵀWX)⁻¹."""
    return sqrt(variance * inverse_entry)


def t_test(estimate: Ratio, stderr: Ratio, df: int) -> "tuple[float | None, float | None]":
    """t, and its two-sided p-value."""
    t = quotient(estimate, stderr)
    return t, None if t is None else t_tail(t, df)


def quotient(top: Ratio, bottom: Ratio) -> "float | None":
    """A perfect fit divides by 0: its statistics are infinite, or undefined for 0/0."""
    if bottom:
        return (top / bottom).rounded()
    return top.sign() * INFINITY if top else None
