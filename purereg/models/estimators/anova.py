"""`anova`: the F test of a least-squares fit against a larger one that contains it.

F = ((RSS₀ − RSS₁)/(p₁ − p₀)) / (RSS₁/(n − p₁)): the gain per added coefficient, over the noise.
"""

from ...errors import DataError
from ...methods.distributions import f_tail
from ...methods.summary import quotient
from ..fits.least_squares import LeastSquaresFit
from ..inference.influence import least_rss, residual_df
from ..inference.nesting import column_outside, column_sums
from ..text import number
from .linear_regression import LinearRegression


class Anova:
    """`df` is the pair (added coefficients, the larger model's residual degrees of freedom)."""

    def __init__(self, f_statistic: "float | None", df: tuple[int, int]) -> None:
        self.f_statistic = f_statistic
        self.df = df
        self.p_value = None if f_statistic is None else f_tail(max(f_statistic, 0.0), *df)

    def __repr__(self) -> str:
        freedom = f"on {self.df[0]} and {self.df[1]} degrees of freedom"
        return f"F {number(self.f_statistic, 8)} {freedom}, p {number(self.p_value, 3)}"


def anova(smaller: object, larger: object) -> Anova:
    """Whether the larger model's added terms explain more than chance would."""
    if not (isinstance(smaller, LinearRegression) and isinstance(larger, LinearRegression)):
        raise DataError("anova tests least-squares models. Pass two fitted LinearRegressions.")
    return f_test(smaller.fitted(), larger.fitted())


def f_test(small: LeastSquaresFit, large: LeastSquaresFit) -> Anova:
    a = small.sums
    b = large.sums
    left = residual_df(large)
    added = residual_df(small) - left
    if a.count != b.count or any(column_sums(a, j) != column_sums(b, j) for j in (0, -1)):
        raise DataError("the models differ in their rows, target or weights. Fit both to the same.")
    outside = column_outside(small.problem, large.problem)
    if outside is not None:
        name = small.schema.terms.names()[outside]
        raise DataError(
            f"the models are not nested, as far as their sums can show: the second lacks {name}. "
            "Add it, or swap."
        )
    rss = least_rss(small)
    least = least_rss(large)
    if rss * (1 + 1e-12) < least:
        raise DataError("the models are not nested: the second fits worse. Use the same columns.")
    if added < 1 or left < 1:
        raise DataError(
            "the second model must have more terms than the first, and fewer than rows."
        )
    return Anova(quotient((rss - least) / added, least / left), (added, left))
