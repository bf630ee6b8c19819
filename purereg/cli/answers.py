"""The cells that `purereg predict` adds to each row, from x to y or from y back to x.

Each job says which `columns` it reads, the `weights` that it needs, the columns' training `ranges`,
and the names of the cells that are `added`. A row gets as many of those as the model can give.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..errors import DataError
from ..exact import Matrix, Number, Vector
from ..models.data.columns import Column, NumberColumn
from ..models.data.dataset import Dataset
from ..models.data.guesses import is_number
from ..models.fits.fit import Fit
from ..models.fits.least_squares import LeastSquaresFit
from ..models.fits.predictor import trained_ranges
from ..models.formulas.expressions import (
    Expression,
    columns_in,
    evaluate_or_none,
    solved_for_column,
)
from ..models.formulas.parser import arithmetic, parse
from ..models.inference.calibration import Calibration
from ..models.inference.influence import Influence
from ..runtime import FLOAT_BITS, Floats
from ..tables.cells import loose


class Forward:
    """Predictions, and the bounds of an `interval`: "confidence", "prediction" or None."""

    def __init__(self, fit: Fit, interval: str | None, level: float, weights: str | None) -> None:
        schema = fit.schema
        self._fit = fit
        self._interval = interval
        self._level = level
        self._influence = _influence(fit) if interval else None
        self._undo = solved_for_column(schema.response, "y")
        ranges = zip(schema.terms.variables, trained_ranges(fit.sums) or ())
        self._limits = [
            (variable, low.rounded(), high.rounded()) for variable, (low, high) in ranges
        ]
        self.columns = schema.columns
        self.ranges = {v: (low, high) for v, low, high in self._limits if isinstance(v, str)}
        parts = ["predicted", "lower", "upper"] if interval else ["predicted"]
        self.added = [f"predicted_{schema.target}", *parts[1:]]
        if self._undo:
            self.added += [f"{part}_{columns_in(schema.response)[0]}" for part in parts]
        self._all_or_error([], [])  # fails now, if it is going to
        if weights and interval != "prediction":
            raise DataError("--weights is for --interval prediction or --inverse. Add one.")
        self.weights = _new_weights(fit, weights) if interval == "prediction" else None

    def answers(self, rows: Matrix, weights: Sequence[Number | None]) -> tuple[list[Floats], int]:
        """Each row's cells, and how many rows lie outside the training range."""
        return self._each(rows, [weight or 0 for weight in weights]), self._count_outside(rows)

    def has_answer(self, cell: float) -> bool:
        return True

    def _each(self, rows: Matrix, weights: Vector) -> list[Floats]:
        with suppress(DataError):
            return self._all_or_error(rows, weights)
        half = len(rows) // 2
        if half:  # halve the rows until those at fault stand alone
            return self._each(rows[:half], weights[:half]) + self._each(rows[half:], weights[half:])
        try:
            return [self._fit.predict(self._dataset(rows, weights))]
        except DataError:
            return [[]]

    def _all_or_error(self, rows: Matrix, weights: Vector) -> list[Floats]:
        data = self._dataset(rows, weights)
        answers = [[value] for value in self._fit.predict(data)]
        if self._influence:
            if self._interval == "confidence":
                intervals = self._influence.confidence_intervals(data, self._level)
            else:
                intervals = self._influence.prediction_intervals(data, self._level)
            answers = [[*answer, *bounds] for answer, bounds in zip(answers, intervals)]
        if self._undo:
            answers = [answer + _in_own_units(self._undo, answer) for answer in answers]
        return answers

    def _dataset(self, rows: Matrix, weights: Vector) -> Dataset:
        schema = self._fit.schema
        return Dataset(schema, rows, [FLOAT_BITS] * len(schema.features), (), weights)

    def _count_outside(self, rows: Matrix) -> int:
        features = dict(zip(self._fit.schema.features, zip(*rows)))
        outside = set()
        for variable, low, high in self._limits if rows else ():
            for i, value in enumerate(evaluate_or_none(variable, features, len(rows))):
                if value is None or not low <= float(value) <= high:
                    outside.add(i)
        return len(outside)


class Inverse:
    """The x that would give each reading, with its bounds."""

    def __init__(self, fit: Fit, level: float, weights: str | None) -> None:
        self._calibration = Calibration(_influence(fit), level)
        self._response = fit.schema.response
        self._x = fit.schema.features[0]
        self._names = columns_in(self._response)
        if self._x in self._names:
            raise DataError(
                f"the target is computed from {self._x}, which --inverse is to find. "
                "Make the reading alone the target."
            )
        self.weights = _new_weights(fit, weights)
        # Weights that come from x cannot be read from the file. They are taken at the estimate.
        self._weight_at = _if_it_uses(self.weights, self._x) if self.weights else None
        if self._weight_at is not None:
            self.weights = None
            known = [self._x, *self._names]
            self._names += [name for name in columns_in(self._weight_at) if name not in known]
        self.columns: list[Column] = [NumberColumn(name) for name in self._names]
        self.ranges: dict[str, tuple[float, float]] = {}
        self.added = [f"predicted_{self._x}", "lower", "upper"]

    def answers(self, rows: Matrix, weights: Sequence[Number | None]) -> tuple[list[Floats], int]:
        """Each row's cells, and how many estimates lie outside the training range."""
        cells: dict[str, Sequence[Number | None]]
        cells = {name: [row[j] for row in rows] for j, name in enumerate(self._names)}
        readings = evaluate_or_none(self._response, cells, len(rows))
        estimates = [None if y is None else self._calibration.estimate(y) for y in readings]
        if self._weight_at is not None:
            cells[self._x] = [estimate.x if estimate else None for estimate in estimates]
            weights = evaluate_or_none(self._weight_at, cells, len(rows))
        answers: list[Floats] = []
        for estimate, weight in zip(estimates, weights):
            if estimate is None:
                answers.append([])
            elif weight is None or float(weight) <= 0:
                answers.append([estimate.x])
            else:
                answers.append([estimate.x, *self._calibration.interval(estimate, weight)])
        return answers, sum(estimate.is_outside for estimate in estimates if estimate)

    def has_answer(self, cell: float) -> bool:
        """False if a row with this cell is sure to stay empty."""
        if len(self._names) > 1:
            return True
        (answer,), _ = self.answers([[cell]], [None])
        return bool(answer)


def _influence(fit: Fit) -> Influence:
    if not isinstance(fit, LeastSquaresFit):
        raise DataError("only least squares has intervals. Drop the option, or fit with ols.")
    return Influence(fit)


def _new_weights(fit: Fit, given: str | None) -> str | None:
    """How widely a new observation may scatter depends on its weight."""
    if given and is_number(given):
        raise DataError(
            f"--weights {given} may be a weight or a column's position. Pass --weights "
            f"'I({given})' for that weight in every row, or else the column's name."
        )
    if given or not fit.sums.is_weighted():  # a table's weights may never have reached the model
        return given
    weights = fit.schema.reading.weights
    if not weights:
        raise DataError("the model is weighted. Name the rows' weights with --weights COLUMN.")
    return weights


def _if_it_uses(weights: str, column: str) -> Expression | None:
    """The weights as an expression, if that uses the column."""

    def find(name: str) -> str:
        return column if loose(name) == loose(column) else name

    try:
        expression = column if find(weights) == column else arithmetic(parse(weights, find, []))
    except DataError:  # it is the name of a column, with marks that arithmetic does not have
        return None
    return expression if column in columns_in(expression) else None


def _in_own_units(undo: Expression, answer: Floats) -> Floats:
    """The same for the column that the target is made from.

    1/y has no bounds across 0, and √y has none below it, where they would both come out as 0.
    """
    undone = evaluate_or_none(undo, {"y": answer}, len(answer))
    values = [float(value) for value in undone if value is not None]
    if len(values) < len(answer):
        return []
    estimate, *bounds = values
    has_collapsed = len(set(bounds)) < len(set(answer[1:]))
    if bounds and not has_collapsed and min(bounds) <= estimate <= max(bounds):
        return [estimate, *sorted(bounds)]
    return [estimate]
