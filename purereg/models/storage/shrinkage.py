"""What a ridge, lasso or stagewise fit holds beside its coefficients, as JSON, and back."""

from ...errors import DataError, positive
from ...exact import Ratio
from ...runtime import INFINITY, Any, Floats
from ..fits.fit import LinearFit
from ..fits.penalised import PenalisedFit, Tuning
from ..sums.problem import Problem
from .fields import (
    Record,
    integer,
    items,
    read_float,
    read_floats,
    read_number,
    record,
    require,
    texts,
    write_value,
)
from .sums import MOST_ROWS


def write_details(fit: LinearFit, is_private: bool) -> Record:
    if isinstance(fit, PenalisedFit):
        tuning = None
        if fit.tuning:
            has_single_rows = fit.sums.count < 2 * fit.tuning.splits
            tuning = _write_tuning(fit.tuning, with_errors=not (is_private and has_single_rows))
        settings = {name: write_value(getattr(fit, name)) for name in fit.parameters}
        return dict(settings, tuning=tuning)
    from ..fits.stagewise import StagewiseFit

    if not isinstance(fit, StagewiseFit):
        raise DataError(f"the saved format has no place for {fit.title}. Use another method.")
    return {"step": write_value(fit.step), "moves": fit.moves, "best": fit.best}


def read_details(
    kind: "type[LinearFit]", item: object, problem: Problem, exact: list[Ratio]
) -> LinearFit:
    if not issubclass(kind, PenalisedFit):
        require(kind.name == "stagewise", "its method is unknown")
        return _read_stagewise(item, problem, exact)
    saved = record(item, " ".join(kind.parameters) + " tuning")
    settings: dict[str, Any] = {name: read_number(saved[name]) for name in kind.parameters}
    positive(settings["alpha"], "alpha", or_zero=True)
    tuning = None if saved["tuning"] is None else _read_tuning(saved["tuning"])
    return kind(problem, exact, tuning=tuning, **settings)


def _read_sizes(item: object, length: "int | None") -> Floats:
    """So many floats, none of them negative. One may have been too large for a float."""
    values = read_floats(item)
    require(length in (None, len(values)), "its table of errors is ragged")
    require(min(values or [-1]) >= 0, "its table of errors is empty or has a negative number")
    return values


def _write_tuning(tuning: Tuning, with_errors: bool) -> Record:
    return {
        "alphas": write_value(tuning.alphas),
        "splits": tuning.splits,
        "errors": write_value(tuning.errors) if with_errors else None,
        "mean_errors": write_value(tuning.mean_errors),
        "cv_rmse": write_value(tuning.cv_rmse),
        "notes": tuning.notes,
    }


def _read_tuning(item: object) -> Tuning:
    saved = record(item, "alphas splits errors mean_errors cv_rmse notes")
    alphas = _read_sizes(saved["alphas"], None)
    splits = integer(saved["splits"], 1, MOST_ROWS)
    errors = None
    if saved["errors"] is not None:
        errors = [_read_sizes(row, splits) for row in items(saved["errors"], len(alphas))]
    means = _read_sizes(saved["mean_errors"], len(alphas))
    cv_rmse = _read_sizes([saved["cv_rmse"]], 1)[0]
    return Tuning(alphas, splits, errors, means, cv_rmse, texts(saved["notes"]))


def _read_stagewise(item: object, problem: Problem, exact: list[Ratio]) -> LinearFit:
    from ..fits.stagewise import StagewiseFit

    saved = record(item, "step moves best")
    step = read_float(record(saved["step"], "float")["float"])
    require(0 < step < INFINITY, "its step is out of range")
    moves = [integer(move, -problem.size, problem.size) for move in items(saved["moves"])]
    require(set(map(abs, moves)) <= set(problem.slope_columns()), "a move is on no fitted term")
    return StagewiseFit(problem, exact, step, moves, integer(saved["best"], 0, len(moves)))
