"""One weighted least-squares fit for each query, from exact sums, with a proved error."""

from purereg.columns import to_column
from purereg.design import Design
from purereg.errors import DataError, SingularMatrixError
from purereg.exact import Ratio, over_one_denominator
from purereg.inputs import Data, join
from purereg.matrix import dot, quadratic_form
from purereg.models.fit import Fit
from purereg.models.kernel import Kernel, Query, Rate
from purereg.models.line import Line
from purereg.normal import Solution, solve
from purereg.packing import Pack, gram, symmetric
from purereg.runtime import MICROPYTHON, Any, IntegerMatrix, Integers, bit_length, mul

# The bits given to the weights: each is tried in turn, until the error is proved small enough.
WEIGHT_BITS = (84, 270, 810, 2430, 7290, 21870, 65610)
ACCURACY_BITS = 33  # a prediction is right to 2⁻³³ ≈ 1e-10
ROUGH_WEIGHT_BITS, ROUGH_ACCURACY_BITS = 29, 6
MOST_PACKED_BITS = 0 if MICROPYTHON else 1 << 29  # 64 MB


class LocalFit:
    """A prediction, its coefficients in the design's units, and the bits its weights needed."""

    def __init__(self, value: Ratio, solution: Solution, bits: int) -> None:
        self.value = value
        self.solution = solution
        self.bits = bits


class Smoother:
    """Holds the rows in the design's integers, sorted along the feature that spreads widest.

    A `rough` one is quicker, and is good enough for comparing bandwidths.
    """

    def __init__(self, fit: Fit, data: Data, rough: bool = False) -> None:
        self.fit, moments = fit, fit.moments
        self.data = data = join([data])
        self.ladder = (ROUGH_WEIGHT_BITS,) * rough + WEIGHT_BITS
        self.accuracy = ROUGH_ACCURACY_BITS if rough else ACCURACY_BITS
        features = range(len(data.widths))
        spreads = [moments.variance(f + 1) / fit.squared_scale(f + 1) for f in features]
        widest = spreads.index(max(spreads))
        keys = to_column([row[widest] for row in data.rows]).values
        self.order = [i for _, i in sorted(zip(keys, range(len(keys))))]
        self.design = design = Design(data.take(self.order), moments.degrees)
        # Distances are measured in `reach`, so that they suit a float in any units.
        self.reach = Ratio.power_of_two(spreads[widest].exponent() // 2)
        axes = [f for f in [widest] + [f for f in features if f != widest] if spreads[f]]
        scales = [fit.squared_scale(f + 1).sqrt() * self.reach for f in axes]
        self.kernel = Kernel(design, list(zip(axes, scales)), rough)
        is_line = axes == [widest] and fit.terms == [0, widest + 1]
        self.line: Line | None = Line(self.kernel.keys, design, moments) if is_line else None
        self.columns = [design.columns[j] for j in fit.terms + [-1]]
        self.bits = [design.bits[j] for j in fit.terms + [-1]]
        self.everywhere = symmetric(gram(self.columns, self.bits, design.weights))
        self.y_exponent = (moments.variance(-1) * design.units[-1] ** 2).exponent()
        self.pack: Pack | None = None

    def __getstate__(self) -> dict[str, Any]:
        return dict(self.__dict__, pack=None)  # a large cache, soon rebuilt

    def rate(self, bandwidth: Any) -> Rate:
        return Rate(self.reach * self.reach / bandwidth / bandwidth / 2)

    def points(self, data: Data) -> list[tuple[float, ...]]:
        """The kernel's coordinates for each row."""
        return list(zip(*self.kernel.locate(Design(data, self.fit.moments.degrees))))

    def predict(self, query: Query, rate: Rate) -> LocalFit:
        numerators, denominator = over_one_denominator([(1, 1)] + query.values)
        q = [numerators[j] * self.design.units[j] for j in self.fit.terms]
        for bits in self.ladder:
            start, weights = self.kernel.weigh(query, rate, bits)
            try:
                w, g = self._solve(self._sums(start, weights, bits), q)
            except SingularMatrixError:
                if len(weights) - weights.count(0) == len(self.order) - (query.without >= 0):
                    raise
                continue
            # Rounding took under 1 from each weight. Putting it all back moves the prediction by at
            # most √(qᵀ(XᵀWX)⁻¹q·Σr²), with the residuals r of all rows (Cauchy-Schwarz).
            value = dot(q, w.numerators)
            squares = quadratic_form(self.everywhere, w.numerators + [-w.denominator])
            bound = dot(q, g.numerators) * squares
            error = bit_length(bound) - bit_length(g.denominator) + 1
            spread = self.y_exponent + 2 * bit_length(w.denominator * denominator)
            size = max(min(2 * bit_length(value), spread), spread - 128) - 2
            if not bound or error <= size - 2 * self.accuracy:
                below = w.denominator * denominator * self.design.units[-1]
                return LocalFit(Ratio(value, below), w, bits)
        raise DataError("the bandwidth is too narrow to determine a fit at this query. Widen it.")

    def _solve(self, triangle: IntegerMatrix, q: Integers) -> list[Solution]:
        """(XᵀWX)⁻¹XᵀWy and (XᵀWX)⁻¹q."""
        xtx, xty = symmetric(triangle[:-1]), triangle[-1][: len(q)]
        try:
            return solve(xtx, [xty, q])
        except SingularMatrixError as error:
            # The near rows may all be of one category. If the query is too, that does no harm.
            if dot(error.combination, q):
                raise
            lost = len(error.combination) - 1
        kept = [j for j in range(len(q)) if j != lost]
        smaller = [row[:lost] + row[lost + 1 :] for i, row in enumerate(triangle) if i != lost]
        return [each.placed(kept, len(q)) for each in self._solve(smaller, [q[j] for j in kept])]

    def _sums(self, start: int, weights: Integers, bits: int) -> IntegerMatrix:
        """The lower triangle of [X y]ᵀW[X y]."""
        stop = start + len(weights)
        if self.pack and bits == self.ladder[0]:
            flat = self.pack.unpack(
                sum(filter(None, map(mul, weights, self.pack.rows[start:stop])))
            )
            return [flat[i * (i + 1) // 2 : (i + 1) * (i + 2) // 2] for i in range(len(self.bits))]
        if self.design.weights:
            weights = list(map(mul, weights, self.design.weights[start:stop]))
        near = [i for i, weight in enumerate(weights, start) if weight]
        columns = [[column[i] for i in near] for column in self.columns]
        return gram(columns, self.bits, [weight for weight in weights if weight])

    def expect(self, queries: int) -> None:
        """Before many queries, pack each row's products, so that a query is one dot product."""
        pairs = [(i, j) for i in range(len(self.bits)) for j in range(i + 1)][:-1]  # y² is not used
        headroom = self.ladder[0] + 1 + bit_length(sum(self.design.weights or [len(self.order)]))
        widths = [self.bits[i] + self.bits[j] + headroom for i, j in pairs]
        if self.pack is None and queries >= 32 and sum(widths) * len(self.order) < MOST_PACKED_BITS:
            pack = Pack()
            for (i, j), width in zip(pairs, widths):
                pack.append(
                    self.design.weighted(list(map(mul, self.columns[i], self.columns[j]))), width
                )
            self.pack = pack
