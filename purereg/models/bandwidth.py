"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors."""

from math import frexp

from purereg.errors import PureregError
from purereg.exact import Ratio
from purereg.models.smoother import Smoother
from purereg.progress import report
from purereg.runtime import Integers, dist, repeat
from purereg.splits import sample

MOST_QUERIES = 200
WIDEST, NARROWEST = 3, -20  # as powers of two; 8 standard deviations is all but least squares
SEARCH_ACCURACY = 20  # bits; enough to compare errors
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
ROOT_TWO = Ratio(181, 128)


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


def search(smoother: Smoother) -> tuple[Ratio, list[tuple[float, float]]]:
    """The best bandwidth, and the (bandwidth, mean squared error) of each one tried in full."""
    data, widest = smoother.data, smoother.reach * Ratio.power_of_two(WIDEST)
    sorted_at = {row: position for position, row in enumerate(smoother.order)}
    queries = [(row, sorted_at[row]) for row in seeded_rows(len(data.rows))]
    smoother.expect(10 * len(queries))
    tried: list[tuple[Ratio, Ratio]] = []
    # Errors closer than this are equal, and then the bandwidth tried first stands.
    noise = smoother.fit.moments.variance(-1) / 10**20

    def attempt(bandwidth: Ratio) -> None:
        rate, total = smoother.rate(bandwidth), Ratio(0)
        limit = min([error for _, error in tried]) * HOPELESS if tried else None
        for row, position in list(queries):
            try:
                value = smoother.predict(data.rows[row], rate, position, SEARCH_ACCURACY).value
            except PureregError:
                if tried:
                    return
                queries.remove((row, position))  # the other rows say nothing about this one
                continue
            miss = (value - data.y[row]).truncated(64)
            total += miss * miss * (data.weights[row] if data.weights else 1)
            if limit is not None and total > limit:
                return
        tried.append((bandwidth, total))

    def best() -> Ratio:
        least = min([error for _, error in tried])
        enough = least * Ratio(100001, 100000) + noise * weight()
        return max([bandwidth for bandwidth, error in tried if not error > enough])

    def weight() -> Ratio:
        return sum([Ratio.of(data.weights[r] if data.weights else 1) for r, _ in queries], Ratio(0))

    # The widest goes first, as the one to beat. Narrow kernels are cheap, and once a good one is
    # known a poor one is abandoned after a few queries; so go upwards, and the narrowest last.
    powers = list(range(_narrowest(smoother, queries), WIDEST))
    attempt(widest)
    for done, power in enumerate(powers[2:] + powers[:2][::-1] if queries else []):
        report("choosing the bandwidth", done + 1, len(powers) + 3)
        attempt(smoother.reach * Ratio.power_of_two(power))
    centre = best()
    if centre < widest:
        attempt(centre * ROOT_TWO)
        attempt(centre / ROOT_TWO)
    limit = min([error for _, error in tried]) * HOPELESS
    errors = [
        (k.rounded(), (e / weight()).rounded()) for k, e in tried if queries and not e > limit
    ]
    return best(), sorted(errors)


def _narrowest(smoother: Smoother, queries: list[tuple[int, int]]) -> int:
    """The power of two near the usual distance from a row to the next distinct one."""
    points = smoother.kernel.points
    gaps = sorted(
        min(list(filter(None, map(dist, repeat(points[position]), points))) or [1.0])
        for _, position in queries[:: len(queries) // 20 + 1]
    )
    return max(frexp(gaps[len(gaps) // 2] * 0.99)[1] - 1, NARROWEST)
