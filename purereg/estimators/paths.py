"""The coefficients of ridge or the lasso for a whole list of penalties."""

from ..exact import Ratio
from ..inputs.chosen import chosen
from ..irrational import sqrt
from ..runtime import TYPE_CHECKING, Any, Floats
from ..sums.problem import Solution

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..drawing.svg import Svg


class Path:
    """For each of `alphas`: a row of `scaled_coefs`, a row of `coefs`, and one of `intercepts`.

    It unpacks as `alphas, scaled_coefs, coefs`.
    """

    def __init__(self, title: str, alphas: list[Ratio], solutions: list[Solution]) -> None:
        problem = solutions[0].problem
        self.title = title
        self.scale = problem.scale
        self.names = problem.moments.term_names()[1:]
        self.alphas = [chosen(alpha.rounded(), problem.scale) for alpha in alphas]
        self.scaled_coefs = [scaled(solution) for solution in solutions]
        self.coefs = [solution.rounded[1:] for solution in solutions]
        self.intercepts = [solution.rounded[0] for solution in solutions]

    def __iter__(self) -> "Iterator[Any]":
        return iter((self.alphas, self.scaled_coefs, self.coefs))

    def _repr_svg_(self) -> str:
        return str(self._drawn(None))

    def _drawn(self, best: "float | None") -> "Svg":
        from ..drawing.paths import penalty_path

        return penalty_path(
            self.title, self.names, self.scale, self.alphas, self.scaled_coefs, best
        )


def scaled(solution: Solution) -> Floats:
    """The coefficients of the scaled columns."""
    squared_scale = solution.problem.squared_scale
    return [
        (w * sqrt(squared_scale(j))).rounded() if w else 0.0
        for j, w in enumerate(solution.exact[1:], 1)
    ]
