"""Inverse prediction: from a reading of y back to the x that would give it, with an interval.

A new reading scatters about the fitted curve by s·√(1/w + xᵀ(XᵀWX)⁻¹x). Dividing that by the
curve's slope turns it into a scatter of x. For a line with equal weights, the half-width is

    t·(s/|b|)·√(1 + 1/n + (x − x̄)²/Sxx).

That holds only if the data shows a slope at the level asked for. If not, no bounds can be given.
"""

from ...errors import DataError, as_list, finite
from ...exact import Number, Ratio
from ...matrix.algebra import dot
from ...methods.irrational import leading_bits
from ...runtime import FLOAT_BITS, INFINITY
from ..data.read import read_weights
from ..formulas.expressions import evaluate_or_none, solved_for_column
from .influence import Influence, float_root
from .polynomials import crossings, derivative, root, value_at

FAR = 1e6  # how many times its spread x is followed beyond the training rows
NEAR_ZERO = 1e-3  # as a share of the curve's centre, from which floats measure v
MOST_STEPS = 8


class Estimate:
    """The `x` that gives a reading, the curve's variable `v` there, and its t: the `offset`."""

    def __init__(self, x: float, v: Ratio, offset: float, is_outside: bool) -> None:
        self.x = x
        self.v = v
        self.offset = offset
        self.is_outside = is_outside  # of the training range


class Calibration:
    """A least-squares curve in one variable v, which is x, or its log, root or reciprocal."""

    def __init__(self, influence: Influence, level: float) -> None:
        fit = influence.fit
        variables = fit.schema.terms.variables
        undo = None
        if len(variables) == 1:
            undo = "v" if isinstance(variables[0], str) else solved_for_column(variables[0], "v")
        if undo is None:
            raise DataError(
                "inverse prediction needs a curve in one feature, or in its log or root."
            )
        variance = influence.known_variance()
        self._squared_margin = influence.squared_margin(level)
        if not fit.sums.tally.ranges:
            raise DataError(
                "the range of x is lost when rows are subtracted. Fit to the rows instead."
            )
        low, high = fit.sums.tally.ranges[0]
        self._undo = undo
        self._spans_zero = low < 0 < high
        self._curve = fit.predictor().curves[0]
        self._slope = derivative([0.0] + self._curve.coefficients)
        self._trained = self._curve.offsets([low, high])
        self._start, self._end = self._monotonic_range()
        self._leverage = influence.leverage
        terms = fit.schema.terms.products
        self._powers = [terms[j - 1][0][1] if j else 0 for j in fit.problem.columns]
        self._coefficients = [fit.exact[j] for j in fit.problem.columns]
        self._at_centre = self._fitted(self._curve.centre)
        self._float_at_centre = self._at_centre.rounded()
        self._lost_at_centre = 0.0  # in that rounding; it counts if y is large and varies little
        if abs(self._float_at_centre) < INFINITY:
            self._lost_at_centre = (self._at_centre - self._float_at_centre).rounded()

        change = [high**power - low**power for power in self._powers]
        rise = dot(change, self._coefficients)
        squared_rise = rise * rise / self._leverage.of_row(change) if rise else Ratio(0)
        if squared_rise <= variance * 4:  # two standard errors
            raise DataError("the curve is flat within its noise, so y says nothing of x. Add rows.")
        self._is_significant = squared_rise > self._squared_margin

    def estimate(self, reading: Number) -> "Estimate | None":
        """None if no x gives this reading."""
        curve = self._curve
        if type(reading) is float:
            miss = (self._float_at_centre - reading) + self._lost_at_centre
        else:
            miss = (self._at_centre - reading).rounded()
        offset = root([miss] + curve.coefficients, self._start, self._end)
        if offset is None or not value_at(self._slope, offset):
            return None
        v = curve.centre + curve.width * offset
        nearest = curve.float_centre + curve.float_width * offset
        if abs(nearest) < NEAR_ZERO * abs(curve.float_centre):
            v = self._refined(v, reading)
            nearest = v.rounded()
        x = self._x(nearest)
        if x is None:
            return None
        return Estimate(x, v, offset, not self._trained[0] <= offset <= self._trained[1])

    def interval(self, estimate: Estimate, weight: Number) -> tuple[float, float]:
        """The bounds on x, for a reading of this weight, which is above 0."""
        sign = -1 if estimate.x < 0 else 1
        if not self._is_significant:
            if self._undo == "v" or (self._spans_zero and self._undone(0) is None):
                return -INFINITY, INFINITY
            return (-INFINITY, 0.0) if sign < 0 else (0.0, INFINITY)
        share = self._leverage.of_powers(estimate.v, self._powers) + Ratio(1) / weight
        scatter = float_root(self._squared_margin * share)
        half = scatter / value_at(self._slope, estimate.offset) * self._curve.float_width
        middle = estimate.x if self._undo == "v" else estimate.v.rounded()
        bounds = []
        for v in (middle - half, middle + half):
            bound = self._x(v)
            is_past_pole = bound is not None and self._undo != "v" and bound * sign < 0
            bounds.append(sign * INFINITY if bound is None or is_past_pole else bound)
        return min(bounds), max(bounds)

    def _fitted(self, v: Ratio) -> Ratio:
        return Ratio.of(dot([v**power for power in self._powers], self._coefficients))

    def _refined(self, v: Ratio, reading: Number) -> Ratio:
        """Exact steps of Newton's method restore the digits lost against the centre."""
        miss = self._fitted(v) - reading
        for _ in range(MOST_STEPS):
            rates = [v ** (power - 1) * power if power else 0 for power in self._powers]
            slope = dot(rates, self._coefficients)
            stepped = leading_bits(v - miss / slope, 2 * FLOAT_BITS) if slope else v
            new_miss = self._fitted(stepped) - reading
            if abs(new_miss) >= abs(miss):
                break
            v = stepped
            miss = new_miss
        return v

    def _x(self, v: float) -> "float | None":
        return v if self._undo == "v" else self._undone(v)

    def _undone(self, v: Number) -> "float | None":
        (x,) = evaluate_or_none(self._undo, {"v": [v]}, 1)
        return None if x is None else Ratio.of(x).rounded()

    def _monotonic_range(self) -> tuple[float, float]:
        """How far x can be followed from the training range: to a turn, or to where v ends."""
        first, last = self._trained
        far = FAR * max(-first, last, 1)
        ends = crossings(self._slope, -far, far)
        margin = (last - first) / 1e6
        if any(first + margin < turn < last - margin for turn in ends):
            raise DataError(
                "the curve turns, so a reading can have two x. Fit one side of the turn."
            )
        # No x has a negative root, and 1/x cannot pass from one side of 0 to the other.
        ends_at_zero = self._undone(0) is None or self._undone(-1) == 0
        if ends_at_zero and not self._spans_zero:
            ends += self._curve.offsets([0])
        middle = (first + last) / 2
        start = max([-far] + [end for end in ends if end < middle])
        return start, min([far] + [end for end in ends if end > middle])


def inverse_predict(
    influence: Influence, y: object, level: float, sample_weight: object
) -> list[tuple[float, float, float]]:
    """(x, low, high) for each reading."""
    readings = as_list(y, "y")
    calibration = Calibration(influence, level)
    weights = influence.weights(read_weights(sample_weight, len(readings)), len(readings))
    results = []
    for i, (reading, weight) in enumerate(zip(readings, weights)):
        if not (type(reading) is float and abs(reading) < INFINITY):
            reading = finite(reading, "y", f"row {i}")
        estimate = calibration.estimate(reading)
        if estimate is None or not weight:
            raise DataError(f"no x gives the y in row {i}, or its weight is 0. Check that reading.")
        low, high = calibration.interval(estimate, weight)
        results.append((estimate.x, low, high))
    return results
