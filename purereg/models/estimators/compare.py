"""Every method on the same folds, beside a baseline that always predicts the mean."""

from ...errors import PureregError
from ...exact import Ratio
from ...runtime import TYPE_CHECKING
from ..data.dataset import Dataset
from ..data.read import read
from ..data.splits import Split, plan_splits
from ..fits.bandwidth import MOST_QUERIES, seeded_rows
from ..fits.fit import LinearFit
from ..progress import one_by_one, show_progress
from ..sums.problem import Problem
from ..sums.stream import Stream
from ..text import number, table
from .catalogue import METHOD_NAMES, model_for
from .model import Model
from .streaming import StreamingModel
from .validation import validate

if TYPE_CHECKING:
    from typing import TypedDict

    from ..progress import Runner

    class Row(TypedDict):
        method: str
        rmse: "float | None"
        spread: "float | None"
        settings: str
        error: "str | None"


class MeanFit(LinearFit):
    title = "Mean only"


class MeanOnly(StreamingModel):
    fit_class = MeanFit

    def solve(self, problem: Problem) -> LinearFit:
        return MeanFit(problem, [problem.sums.mean(-1)] + [Ratio(0)] * (problem.size - 1))

    def _solve_stream(self, stream: Stream, in_fold: bool) -> LinearFit:
        sums = stream.total()  # it needs no feature that varies, and gives none a coefficient
        return self.solve(Problem(sums, True, None, list(range(len(sums.schema.terms) + 1))))


class Comparison:
    """`rows` has a dict for each method: its `rmse`, `spread` and `settings`, or its `error`."""

    def __init__(self, rows: "list[Row]", splits: int, notes: list[str]) -> None:
        self.rows = rows
        self.splits = splits
        self.notes = notes

    def __repr__(self) -> str:
        lines = [self._caption(), ""]
        lines += table(self.cells(), "lrrl")
        if self.notes:
            lines += [""] + self.notes
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from ..drawing.markup import html_table, paragraphs  # boards have no HTML

        header, *rows = self.cells()
        figures = html_table(header, rows)
        return paragraphs([self._caption()]) + figures + paragraphs(self.notes)

    def _caption(self) -> str:
        return f"Test error on {self.splits} splits. Spread is its deviation between splits."

    def cells(self) -> list[list[str]]:
        cells = [["method", "RMSE", "spread", "chosen within the training rows"]]
        for row in self.rows:
            if row["error"] is None:
                figures = [number(row["rmse"], 5), number(row["spread"], 2), row["settings"]]
            else:
                figures = ["-", "-", "cannot fit: " + row["error"]]
            cells.append([row["method"]] + figures)
        return cells


def compare(
    X: object,
    y: object,
    cv: object = 10,
    sample_weight: object = None,
    random_state: int = 0,
    degree: object = 1,
) -> Comparison:
    """Cross-validate each method. Penalties and bandwidths are tuned inside the training rows."""
    return compare_methods(read(X, y, sample_weight), cv, random_state, degree)


def compare_methods(
    data: Dataset, cv: object, random_state: int, degree: object, run: "Runner" = one_by_one
) -> Comparison:
    data, splits = plan_splits(data, cv, random_state)
    data.check()
    models = [MeanOnly()] + [_tuned(name, random_state, degree) for name in METHOD_NAMES]
    least_squares = models[1]
    local = models[1 + METHOD_NAMES.index("local")]
    rows: list[Row] = []
    notes: list[str] = []
    sampled = _sampled(splits, len(data.rows))
    for model in models:
        show_progress("comparing " + model.fit_class.title.lower(), len(rows), len(models))
        row, own_notes = _tested(model, data, sampled if model is local else splits, run)
        rows.append(row)
        notes += [note for note in own_notes if note not in notes]
    row = rows[models.index(local)]
    whole_error = rows[1]["rmse"]
    if sampled is not splits and whole_error and row["rmse"] and row["spread"] is not None:
        # Least squares shows how much easier or harder the sample is than all the rows.
        factor = whole_error / (
            _tested(least_squares, data, sampled, run)[0]["rmse"] or whole_error
        )
        row["rmse"] *= factor
        row["spread"] *= factor
        notes.append(f"Local regression's error is an estimate, from {MOST_QUERIES} rows a split.")
    return Comparison(rows, len(splits), notes)


def _tuned(method: str, random_state: int, degree: object) -> Model:
    model = model_for(method, is_tuned=True)
    settings = {"random_state": random_state, "degree": degree}
    return model.set_params(**{key: settings[key] for key in settings if key in model.parameters})


def _tested(
    model: Model, data: Dataset, splits: list[Split], run: "Runner"
) -> "tuple[Row, list[str]]":
    """The method's row of the comparison, and the notes on its splits."""
    row: Row = {
        "method": model.fit_class.title,
        "rmse": None,
        "spread": None,
        "settings": "",
        "error": None,
    }
    try:
        result = validate(model, data, splits, _chosen_setting, run)
    except PureregError as error:
        row["error"] = str(error)
        return row, []
    row["rmse"] = result.rmse
    row["spread"] = result.spread
    if result.models[0]:
        chosen = sorted(result.models)
        low, middle, high = [number(chosen[i][1], 3) for i in (0, len(chosen) // 2, -1)]
        row["settings"] = f"{chosen[0][0]} {middle}"
        if low != high:
            row["settings"] += f" ({low} to {high})"
    return row, result.notes


def _chosen_setting(model: Model) -> "tuple[str, float] | None":
    fit = model.fitted()
    for name in fit.parameters:
        return name, Ratio.of(getattr(fit, name)).rounded()
    return None


def _sampled(splits: list[Split], count: int) -> list[Split]:
    """The splits with fewer test rows, since local regression takes long over each."""
    if all(len(split.test) <= MOST_QUERIES for split in splits):
        return splits
    return [
        Split([split.test[i] for i in seeded_rows(len(split.test))], split.training_rows(count))
        for split in splits
    ]
