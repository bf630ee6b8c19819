"""Which statistics each kind of fit gets."""

from ..fits.fit import Fit
from ..fits.least_squares import LeastSquaresFit
from ..fits.linear import LinearFit
from .distributions import check_level
from .least_squares import describe_least_squares
from .printing import Summary as Summary


def summarise(fit: Fit, level: float) -> Summary:
    """Each other method is an optional part, which least squares does not load."""
    confidence = check_level(level)
    summary = Summary(fit)
    if isinstance(fit, LeastSquaresFit):
        if fit.sums.guard_bits:  # faded rows have no degrees of freedom to count
            summary.add_coefficients(fit, fit.sums.residual_squares(fit.exact))
        else:
            describe_least_squares(summary, fit, confidence)
    elif isinstance(fit, LinearFit):
        from .shrinkage import describe_shrunk

        describe_shrunk(summary, fit)
    else:
        from ..fits.local import LocalFit
        from .local import describe_local

        assert isinstance(fit, LocalFit)
        describe_local(summary, fit)
    return summary
