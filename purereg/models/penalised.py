"""What ridge and the lasso share: a penalty, and a path of them."""

from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.inputs import as_list, read
from purereg.models.fit import Fit, scaled
from purereg.models.linear import LinearModel
from purereg.moments import Moments, summarise
from purereg.normal import Solution, least_squares
from purereg.runtime import INFINITY, TYPE_CHECKING, Any, Vector
from purereg.settings import positive

if TYPE_CHECKING:
    from collections.abc import Iterator


class Solver:
    """Solves one problem for any penalty. A subclass supplies the method."""

    title = ""
    spacing = Ratio(1)  # between neighbours in the default grid

    def __init__(self, fit: Fit) -> None:
        self.fit = fit

    def at(self, alpha: Ratio) -> Solution:
        fit = self.fit
        if alpha and fit.slope_terms():
            return self.penalised(alpha)
        return least_squares(fit.moments, list(fit.terms), drop=fit.in_fold)

    def penalised(self, alpha: Ratio) -> Solution:
        raise NotImplementedError

    def test_errors(self, alphas: list[Ratio], test: Moments) -> list[Ratio]:
        """The mean squared error on the test rows, for each penalty."""
        return [self.at(alpha).rss(test) / test.total_weight() for alpha in alphas]

    def grid(self) -> list[Ratio]:
        """The default penalties, for this data's scale."""
        raise NotImplementedError


class Path:
    """For each of `alphas`: a row of `scaled_coefs`, a row of `coefs`, and one of `intercepts`.

    It unpacks as `alphas, scaled_coefs, coefs`.
    """

    def __init__(self, solver: Solver, alphas: list[Ratio]) -> None:
        fit, scales = solver.fit, solver.fit.scales()
        self.title = solver.title
        self.scale = fit.scale
        self.names = fit.moments.term_names()[1:]
        self.alphas = [alpha.rounded() for alpha in alphas]
        self.scaled_coefs: list[Vector] = []
        self.coefs: list[Vector] = []
        self.intercepts: Vector = []
        for alpha in alphas:
            fit.finish(solver.at(alpha))
            self.scaled_coefs.append(scaled(fit.solution, scales))
            self.coefs.append(fit.coefficients[1:])
            self.intercepts.append(fit.coefficients[0])

    def __iter__(self) -> "Iterator[Any]":
        return iter((self.alphas, self.scaled_coefs, self.coefs))

    def _repr_svg_(self) -> str:
        from purereg.render import plots

        return str(plots.path(self))


class PenalisedModel(LinearModel):
    """A model with a given penalty `alpha`."""

    solver: type[Solver]
    alpha: Any

    def _check_settings(self) -> None:
        super()._check_settings()
        positive(self.alpha, "alpha", or_zero=True)

    def _solve(self, fit: Fit) -> Solution:
        fit.details["alpha"] = self.alpha
        return self.solver(fit).at(Ratio.of(self.alpha))

    def _path(self, X: Any, y: Any, sample_weight: Any, alphas: Any) -> Path:
        fit = self._pose(summarise(read(X, y, sample_weight), self.degree), False)
        solver = self.solver(fit)
        return Path(solver, solver.grid() if alphas is None else given_grid(alphas))


def given_grid(alphas: Any) -> list[Ratio]:
    grid = [
        positive(alpha, "a value in alphas", or_zero=True) for alpha in as_list(alphas, "alphas")
    ]
    if not grid:
        raise DataError("alphas is empty. Give at least one penalty, or None.")
    return grid


def as_float_if_possible(alpha: Ratio) -> Ratio:
    """So that passing `alpha_` to the plain model gives the very same fit."""
    value = alpha.rounded()
    return Ratio.of(value) if 0 < value < INFINITY else alpha.truncated(64)
