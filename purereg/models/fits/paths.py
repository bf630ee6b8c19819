"""The coefficients of ridge or the lasso for a whole list of penalties."""

from math import log

from ...exact import Ratio
from ...runtime import TYPE_CHECKING, Floats
from ..data.chosen import chosen
from ..sums.problem import Problem
from ..text import number
from .penalised import PenalisedFit, fit_penalised

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..drawing.svg import Svg


class Path:
    """For each of `alphas`: a row of `scaled_coefs`, a row of `coefs`, and one of `intercepts`.

    It unpacks as `alphas, scaled_coefs, coefs`.
    """

    def __init__(self, fits: list[PenalisedFit]) -> None:
        self.title = fits[0].title
        self.scale = fits[0].problem.scale
        self.names = fits[0].schema.terms.names()[1:]
        self.alphas = [chosen(Ratio.of(fit.alpha).rounded(), self.scale) for fit in fits]
        self.scaled_coefs = [fit.scaled() for fit in fits]
        self.coefs = [fit.rounded[1:] for fit in fits]
        self.intercepts = [fit.rounded[0] for fit in fits]

    def __iter__(self) -> "Iterator[Floats | list[Floats]]":
        return iter((self.alphas, self.scaled_coefs, self.coefs))

    def drawing(self, marked: "float | None" = None) -> "Svg":
        from ..drawing.svg import coefficient_chart  # boards draw nothing

        rows = sorted(zip(self.alphas, self.scaled_coefs))
        points = [(log(alpha), row) for alpha, row in rows if alpha]
        chart = coefficient_chart(
            self.title, self.names, self.scale, "natural log of alpha", points
        )
        if marked:
            chart.mark(log(marked), f"alpha = {number(marked, 3)}")
        return chart.svg()

    def _repr_svg_(self) -> str:
        return str(self.drawing())


def fit_path(kind: type[PenalisedFit], problem: Problem, alphas: "list[Ratio] | None") -> Path:
    """With no `alphas`, the method's default grid is used."""
    solver = kind.solver(problem, True)
    return Path([fit_penalised(kind, problem, alpha, solver) for alpha in alphas or solver.grid()])
