"""A local fit, with its rows, as JSON, and back."""

from ...errors import positive
from ..data.schema import Schema
from ..fits.bandwidth import BandwidthSearch, widening_for
from ..fits.local import LocalFit
from ..fits.smoother import Smoother, Widening
from ..sums.rows import sums_of
from .fields import Record, flag, items, read_floats, read_number, record, require, write_value
from .fits import PROBLEM, read_problem, write_problem
from .rows import read_rows, write_rows


def write_local_fit(fit: LocalFit) -> Record:
    details = {
        "bandwidth": write_value(fit.bandwidth),
        "errors": write_value(fit.errors),
        "searched": bool(fit.widening.neighbours) and not fit.widening.gap,
    }
    rows = write_rows(fit.smoother.data)
    return dict(write_problem(fit.problem), method="local", details=details, rows=rows)


def read_local_fit(item: object, schema: Schema) -> LocalFit:
    saved = record(item, PROBLEM + " rows")
    require(saved["method"] == "local", "it has neither sums nor a local fit")
    data = read_rows(saved["rows"], schema)
    problem = read_problem(saved, sums_of(data))
    require(0 < len(problem.columns) <= len(data.rows), "its terms do not match its rows")
    details = record(saved["details"], "bandwidth errors searched")
    bandwidth = positive(read_number(details["bandwidth"]), "the bandwidth")
    errors = []
    for pair in items(details["errors"]):
        candidate, error = read_floats(items(pair, 2))
        require(candidate >= 0 and error >= 0, "its table of errors has a negative number")
        errors.append((candidate, error))
    smoother = Smoother(problem, data)
    widening = Widening()
    if flag(details["searched"]):
        widening = widening_for(smoother)
    elif errors:  # it was chosen, and widening it at every query would have spoiled it
        k = (bandwidth / smoother.distance_unit).rounded()
        widening = BandwidthSearch(smoother).widening(k)
    return LocalFit(smoother, bandwidth, widening, errors)
