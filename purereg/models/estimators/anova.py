"""`anova`, which compares two least-squares models."""

from ...errors import DataError
from ..inference.anova import Anova, f_test
from .least_squares import LinearRegression


def anova(smaller: object, larger: object) -> Anova:
    """Whether the larger model's added terms explain more than chance would."""
    if not (isinstance(smaller, LinearRegression) and isinstance(larger, LinearRegression)):
        raise DataError("anova tests least-squares models. Pass two fitted LinearRegressions.")
    return f_test(smaller.fitted(), larger.fitted())
