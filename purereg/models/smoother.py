"""One weighted least-squares fit for each query, from exact sums, with a proved error."""

from purereg.design import Design
from purereg.errors import DataError, SingularMatrixError
from purereg.exact import Ratio, over_one_denominator, ratio
from purereg.inputs import Data, join
from purereg.matrix import dot, quadratic_form
from purereg.models.fit import Fit
from purereg.models.kernel import Kernel
from purereg.normal import Solution, solve
from purereg.packing import Pack, gram, symmetric
from purereg.runtime import MICROPYTHON, Any, IntegerMatrix, Integers, bit_length, mul

WEIGHT_BITS = (84, 270, 810, 2430, 7290, 21870, 65610)
ACCURACY_BITS = 33  # a prediction is right to 2⁻³³ ≈ 1e-10
MOST_PACKED_BITS = 0 if MICROPYTHON else 1 << 29  # 64 MB


class LocalFit:
    """A prediction, its coefficients in the design's units, and the bits its weights needed."""

    def __init__(self, value: Ratio, solution: Solution, bits: int) -> None:
        self.value = value
        self.solution = solution
        self.bits = bits


class Smoother:
    """Holds the rows in the design's integers, sorted along the feature that spreads widest."""

    def __init__(self, fit: Fit, data: Data) -> None:
        self.fit, moments = fit, fit.moments
        self.data = data = join([data])
        spreads = [
            moments.variance(f + 1) / fit.squared_scale(f + 1) for f in range(len(data.widths))
        ]
        widest = spreads.index(max(spreads))
        # Distances are measured in `reach`, so that they suit a float in any units.
        self.reach = Ratio.power_of_two(spreads[widest].exponent() // 2)
        self.order = sorted(
            range(len(data.rows)),
            key=lambda i: Ratio.of(data.rows[i][widest]).floor(
                64 - moments.variance(widest + 1).exponent() // 2
            ),
        )
        self.design = design = Design(data.take(self.order), moments.degrees)
        varying = [
            f for f in [widest] + [f for f in range(len(spreads)) if f != widest] if spreads[f]
        ]
        self.kernel = Kernel(
            design, [(f, fit.squared_scale(f + 1).sqrt() * self.reach) for f in varying]
        )
        self.columns = [design.columns[j] for j in fit.terms + [-1]]
        self.bits = [design.bits[j] for j in fit.terms + [-1]]
        self.everywhere = symmetric(gram(self.columns, self.bits, design.weights))
        self.y_variance = moments.variance(-1) * design.units[-1] ** 2
        self.y_exponent = self.y_variance.exponent()
        self.pack: Pack | None = None

    def rate(self, bandwidth: Ratio) -> tuple[Ratio, float]:
        rate = self.reach * self.reach / (bandwidth * bandwidth * 2)
        return rate, rate.rounded()

    def predict(
        self, row: Any, rate: tuple[Ratio, float], without: int = -1, accuracy: int = ACCURACY_BITS
    ) -> LocalFit:
        query = [ratio(value) for value in row]
        numerators, denominator = over_one_denominator([(1, 1)] + query)
        q = [numerators[j] * self.design.units[j] for j in self.fit.terms]
        for bits in WEIGHT_BITS:
            start, weights = self.kernel.weigh(query, rate[0], rate[1], bits, without)
            try:
                w, g = self._solve(self._sums(start, weights, bits), q)
            except SingularMatrixError:
                if len(weights) - weights.count(0) == len(self.order) - (without >= 0):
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
            if not bound or error <= size - 2 * accuracy:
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
        if self.pack and bits == WEIGHT_BITS[0]:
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
        headroom = WEIGHT_BITS[0] + 1 + bit_length(sum(self.design.weights or [len(self.order)]))
        widths = [self.bits[i] + self.bits[j] + headroom for i, j in pairs]
        if self.pack is None and queries >= 32 and sum(widths) * len(self.order) < MOST_PACKED_BITS:
            pack = Pack()
            for (i, j), width in zip(pairs, widths):
                pack.append(
                    self.design.weighted(list(map(mul, self.columns[i], self.columns[j]))), width
                )
            self.pack = pack
