"""What the models share. A fit has two steps: pose the problem on the sums, then solve it."""

from ..errors import DataError, NotFittedError, choice, positive
from ..exact import NOT_A_NUMBER, Ratio
from ..inputs.data import PLAIN_KINDS, Data, Schema, read, read_features, terms_of
from ..runtime import TYPE_CHECKING, Any, Floats
from ..sums.moments import NARROW, Moments, sum_rows
from ..sums.problem import SCALES, Problem, Solution, rss
from .conventions import Estimator

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Self

    from ..inference.layout import Summary
    from .prediction import Predictor

    Posed = tuple[Problem, Callable[[Problem], Any]]  # a problem, and the function that solves it
else:
    Posed = object


class Model(Estimator):
    """`_moments` are the sums of the training rows, and `_result` is what solving them gave."""

    title = ""
    fit_intercept: bool
    _moments: "Moments | None" = None
    _result: Any = None
    # Each kind of model supplies these methods.
    _pose: "Callable[..., Posed]"
    _predict: "Callable[..., Floats]"
    _measure: "Callable[..., tuple[Ratio, Moments]]"  # the RSS on some rows, and their sums
    _describe: "Callable[..., None]"  # fills in a summary

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Fit to the rows of X and the targets y, and return the model."""
        return self._finish(self._pose(self._coded(read(X, y, sample_weight))))

    def predict(self, X: Any) -> Floats:
        """The prediction for each row of X."""
        return self._predict(read_features(X, self._schema(), type(self).__name__))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these rows: 1 − RSS/Σ w·(y − mean)², from the unrounded predictions."""
        from ..sums.metrics import explained_share

        data = read(X, y, sample_weight, self._schema(), type(self).__name__).counted()
        if not data.rows:
            raise DataError("there is nothing to score. Pass at least one row of positive weight.")
        return explained_share(*self._measure(data))

    def summary(self, level: float = 0.95) -> "Summary":
        """The statistics that are valid for this model, as data that prints as a table."""
        from ..inference.distributions import check_level
        from ..inference.layout import Summary

        summary = Summary(self.title, self._fitted().problem)
        self._describe(summary, check_level(level))
        return summary

    @property
    def n_features_in_(self) -> int:
        return len(self._schema().names)

    @property
    def feature_names_in_(self) -> list[str]:
        if not self._schema().named:
            raise AttributeError("the model was fitted on columns without names")
        return list(self._schema().names)

    def __sklearn_is_fitted__(self) -> bool:
        return self._moments is not None

    def _sums(self) -> Moments:
        if self._moments is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted. Call fit(X, y) first.")
        return self._moments

    def _schema(self) -> Schema:
        return self._sums().schema

    def _coded(self, data: Data) -> Data:
        """The data, with its categories coded to suit this model's intercept."""
        if data.schema.formula or (data.schema.categories and not self.fit_intercept):
            from ..inputs.coded import coded_for

            data.schema = coded_for(data.schema, self.fit_intercept, getattr(self, "degree", 1))
        return data

    def _finish(self, posed: Posed) -> "Self":
        problem, solve = posed
        return self._adopt(solve(with_slopes(problem)))

    def _adopt(self, result: Any) -> "Self":
        self._result = result
        self._moments = result.problem.moments
        return self

    def _fitted(self) -> Any:
        self._sums()
        return self._result


class LinearModel(Model):
    """A model that is fitted from the sums alone, and so can stream. A subclass has `_solve`."""

    degree: Any
    scale: "str | None" = None
    result_class = Solution
    _solve: "Callable[..., Solution]"

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Add many rows, or one row and its target. The model is solved when it is next used."""
        is_number = isinstance(y, (int, float, bool, Ratio)) or hasattr(y, "as_integer_ratio")
        is_one_row = is_number or getattr(y, "shape", 1) == ()
        if not (is_one_row and self._add_row(X, y, sample_weight, self._moments)):
            self._check_settings()
            if is_one_row:
                X = [X]
                y = [y]
                sample_weight = None if sample_weight is None else [sample_weight]
            like = self._schema() if self._moments and self._moments.count else None
            data = read(X, y, sample_weight, like, type(self).__name__)
            self._add_rows(data if like else self._coded(data))
        self._result = None
        return self

    def forget(self, factor: Any) -> "Self":
        """Multiply the weight of every row so far by a factor of up to 1, and return the model."""
        share = positive(factor, "factor")
        if share > 1:
            raise DataError(f"factor is {factor}. Use at most 1, such as 0.99.")
        if share < 1 and self._moments and self._moments.count:
            self._fade(share)
            self._result = None
        return self

    def fit_moments(self, moments: Moments) -> "Self":
        """Fit to the rows behind these sums."""
        if not isinstance(moments, Moments):
            raise DataError("fit_moments takes Moments. Make them with Moments().update(X, y).")
        if moments.terms != terms_of(moments.schema, self.degree):
            raise DataError(f"the sums have degree {moments.degree}. Give the model that too.")
        problem = self._problem(moments.reduced())
        schema = moments.schema
        if schema.categories and not (
            problem.intercept or (schema.formula and not schema.formula.intercept)
        ):
            raise DataError("these sums leave the reference levels to an intercept. Fit one.")
        if not moments.ranges:
            from ..sums.subtraction import check_subtraction

            check_subtraction(problem)
        return self._finish((problem, self._solve))

    @property
    def coef_(self) -> Floats:
        """The coefficients in the data's units, ordered a, a², b, b²."""
        return self._fitted().rounded[1:]

    @property
    def intercept_(self) -> float:
        return self._fitted().rounded[0]

    @property
    def scaled_coef_(self) -> Floats:
        """The coefficients of the columns after `scale` has divided them."""
        from .paths import scaled

        return scaled(self._fitted())

    @property
    def moments_(self) -> Moments:
        """A copy of the sums of all rows so far."""
        return self._sums().reduced()

    def _check_settings(self) -> None:
        choice(self.fit_intercept, "fit_intercept", (True, False))
        choice(self.scale, "scale", SCALES)

    def _problem(self, moments: Moments) -> Problem:
        self._check_settings()
        scale = self.scale or getattr(getattr(self, "alpha", None), "scale", None)  # see `Chosen`
        return Problem(moments, self.fit_intercept, scale)

    def _pose(self, data: Data) -> Posed:
        return self._problem(sums_of(data, self.degree)), self._solve

    def _pose_stream(self) -> Posed:
        return self._problem(self._sums()), self._solve

    def _add_row(self, row: Any, y: Any, weight: Any, sums: "Moments | None") -> bool:
        """Add a list of built-in numbers directly. False leaves the row to `_add_rows`."""
        is_plain = type(row) in (list, tuple) and set(map(type, row)) in PLAIN_KINDS
        if not is_plain or not (weight is None or (type(weight) in (int, float) and weight > 0)):
            return False
        if not (sums and sums.count):
            self._check_settings()
            sums = Moments(self.degree)
            sums.schema = read_features([row]).schema
            sums.terms = terms_of(sums.schema, self.degree)
        is_wide = len(sums.terms) > NARROW and not sums.triangle  # it keeps rows, and not sums
        if is_wide or sums.schema.formula or len(row) != len(sums.schema.names):
            return False
        try:
            sums.add_row(row, y, weight)
        except NOT_A_NUMBER:
            return False
        self._moments = sums
        return True

    def _fade(self, factor: Ratio) -> None:
        from ..sums.arithmetic import faded

        self._moments = faded(self._moments, factor)

    def _add_rows(self, data: Data) -> None:
        batch = sums_of(data, self.degree)
        self._moments = self._moments + batch if self._moments and self._moments.count else batch

    def _fitted(self) -> Solution:
        if self._result is None:
            self._finish(self._pose_stream())
        solution: Solution = self._result
        return solution

    def _predicting_form(self) -> "Predictor":
        solution = self._fitted()
        if solution.predictor is None:
            from .prediction import centred

            solution.predictor = centred(solution)
        predictor: Predictor = solution.predictor
        return predictor

    def _predict(self, data: Data) -> Floats:
        return self._predicting_form().predict(data)

    def _measure(self, data: Data) -> tuple[Ratio, Moments]:
        from ..sums.wide import RowMoments

        rows = RowMoments(data, self._sums().degree)
        return rss(self._fitted().exact, rows), rows

    def _describe(self, summary: "Summary", level: float) -> None:
        from ..inference.statistics import describe_coefficients

        solution = self._fitted()
        describe_coefficients(summary, solution, rss(solution.exact, solution.problem.moments))


def with_slopes(problem: Problem) -> Problem:
    """The problem, unless it has only an intercept to fit."""
    if problem.columns == [0]:
        from ..sums.dependence import nothing_varies

        raise nothing_varies(problem.moments)
    return problem


def sums_of(data: Data, degree: Any) -> Moments:
    """The sums of the rows. Only data with many terms needs the choice of a form for them."""
    if not data.rows or len(terms_of(data.schema, degree)) <= NARROW:
        return sum_rows(data, degree)
    from ..sums.wide import compact_sums

    return compact_sums(data, degree)
