"""Scaling: making a penalty treat all the columns alike, whatever their units.

A length in metres has a coefficient a thousand times as large as in millimetres, so a penalty
would shrink it far more. The remedy is to divide each column by a scale s before fitting:

    scale="std"         s is the standard deviation, √(mean of x² − (mean of x)²)
    scale="variance"    s is its square, as in Machine Learning in Action
    scale=None          s is 1

Dividing a column by s multiplies its coefficient by s. So no data need be divided. It is enough to
penalise s·w in place of w, and then w stays in the data's units. Ridge needs only s², which is
exact where s is not.
"""

from ..exact import Ratio

SCALES = (None, "std", "variance")


def squared_scale(mean: Ratio, mean_square: Ratio, scale: str) -> Ratio:
    """s² for a column that varies, from the means of x and of x²."""
    variance = mean_square - mean**2
    return variance if scale == "std" else variance**2
