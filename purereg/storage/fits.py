"""A Fit as JSON, and back. Each method's module is loaded only for a fit of that method."""

from ..data.schema import Schema
from ..exact import Ratio, common_divisor, over_one_denominator
from ..fits.fit import Fit
from ..fits.least_squares import LeastSquaresFit
from ..fits.linear import LinearFit
from ..runtime import TYPE_CHECKING
from ..sums.base import Sums
from ..sums.problem import Problem
from .encoding import read_value, write_value
from .fields import Record, flag, integer, items, record, text, texts
from .sums import read_rows

if TYPE_CHECKING:
    from ..fits.local import LocalFit
    from ..fits.penalised import PenalisedFit
    from ..fits.stagewise import StagewiseFit

PROBLEM = "intercept scale terms"
LINEAR = PROBLEM + " numerators denominator"


def write_fit(fit: Fit) -> Record:
    problem = fit.problem
    saved: Record = {"intercept": problem.intercept, "scale": problem.scale}
    saved["terms"] = problem.columns
    if isinstance(fit, LinearFit):
        numerators, denominator = over_one_denominator(fit.exact)
        divisor = common_divisor([numerators, [denominator]])
        saved["numerators"] = [hex(numerator // divisor) for numerator in numerators]
        saved["denominator"] = hex(denominator // divisor)
    if isinstance(fit, LeastSquaresFit):
        return saved
    from ..fits.penalised import PenalisedFit

    if isinstance(fit, PenalisedFit):
        saved["alpha"] = write_value(fit.alpha)
        saved["tuning"] = fit.tuning and {
            key: write_value(value) for key, value in fit.tuning.__dict__.items()
        }
        return saved
    from ..fits.stagewise import StagewiseFit

    if isinstance(fit, StagewiseFit):
        return dict(saved, step=write_value(fit.step), moves=fit.moves, best=fit.best)
    from ..fits.local import LocalFit

    assert isinstance(fit, LocalFit)
    saved["bandwidth"] = write_value(fit.bandwidth)
    return dict(saved, errors=write_value(fit.errors), searched=fit.searched)


def read_least_squares(item: object, sums: Sums) -> LeastSquaresFit:
    saved = record(item, LINEAR)
    return LeastSquaresFit(_problem(saved, sums), _coefficients(saved))


def read_penalised(item: object, sums: Sums, kind: "type[PenalisedFit]") -> "PenalisedFit":
    from ..fits.penalised import Tuning

    saved = record(item, LINEAR + " alpha tuning")
    tuning = None
    if saved["tuning"] is not None:
        table = record(saved["tuning"], "alphas errors mean_errors cv_rmse notes")
        values = [read_value(table[key]) for key in ("alphas", "errors", "mean_errors", "cv_rmse")]
        tuning = Tuning(values[0], values[1], values[2], values[3], texts(table["notes"]))
    return kind(_problem(saved, sums), _coefficients(saved), read_value(saved["alpha"]), tuning)


def read_stagewise(item: object, sums: Sums) -> "StagewiseFit":
    from ..fits.stagewise import StagewiseFit

    saved = record(item, LINEAR + " step moves best")
    problem = _problem(saved, sums)
    moves = [integer(move, 1 - problem.size, problem.size - 1) for move in items(saved["moves"])]
    best = integer(saved["best"], 0, len(moves))
    return StagewiseFit(problem, _coefficients(saved), read_value(saved["step"]), moves, best)


def read_local(item: object, rows: object, schema: Schema) -> "LocalFit":
    from ..fits.local import LocalFit
    from ..fits.smoother import Smoother
    from ..sums.rows import sums_of

    saved = record(item, PROBLEM + " bandwidth errors searched")
    data = read_rows(rows, schema)
    smoother = Smoother(_problem(saved, sums_of(data)), data)
    errors = [(k, error) for k, error in read_value(saved["errors"])]
    return LocalFit(smoother, read_value(saved["bandwidth"]), errors, flag(saved["searched"]))


def _problem(saved: Record, sums: Sums) -> Problem:
    columns = [integer(j, 0, len(sums.schema.terms)) for j in items(saved["terms"])]
    scale = None if saved["scale"] is None else text(saved["scale"])
    return Problem(sums, flag(saved["intercept"]), scale, columns)


def _coefficients(saved: Record) -> list[Ratio]:
    denominator = int(text(saved["denominator"]), 16)
    return [Ratio(int(numerator, 16), denominator) for numerator in texts(saved["numerators"])]
