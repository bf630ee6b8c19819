"""The statistics of a local fit, which has no coefficients of its own."""

from ...methods.irrational import sqrt
from ...methods.shuffling import sample
from ..fits.bandwidth import seeded_rows
from ..fits.local import LocalFit
from ..sums.metrics import PREDICTED
from .statistics import Statistics, standardised

# A summary scores every row of up to 5,000. Past that, it scores a sample of about as much work.
SCORED_PAIRS = 25_000_000
FEWEST_SCORED = 1000


def describe_local(summary: Statistics, fit: LocalFit) -> None:
    problem = fit.problem
    smoother = fit.smoother
    count = fit.sums.count
    scored = sorted(sample(count, max(SCORED_PAIRS // count, FEWEST_SCORED), 0))
    rss, compared = fit.measure(smoother.data.take(scored))
    summary.add_scores(rss, compared, PREDICTED)
    if compared.count < count:
        summary.rss *= (fit.sums.total_weight() / compared.total_weight()).rounded()
        summary.notes.append(f"The scores are estimates, from {compared.count} seeded rows.")

    queries = smoother.data.take(seeded_rows(count))
    medians = {}
    for j, slopes in fit.at(queries).slopes().items():
        sizes = sorted(abs(standardised(slope, fit.sums, j)) for slope in slopes)
        medians[j] = sizes[len(sizes) // 2]
    summary.add_ranking(fit.schema.terms.names(), medians)

    summary.add_setting("bandwidth", fit.bandwidth, problem.scale)
    if fit.widening.neighbours:
        summary.notes.insert(0, "The bandwidth was chosen by leave-one-out cross-validation.")
        if len(smoother.axes) == 1:  # then it can be given in the data's own units
            deviation = sqrt(problem.squared_scale(smoother.axes[0]))
            summary.add_setting("bandwidth", fit.bandwidth * deviation, None)
