"""Every method on the same folds, beside a baseline that always predicts the mean."""

from ..errors import PureregError
from ..inputs.data import Data, read
from ..progress import report
from ..runtime import Any
from ..sums.problem import Problem, Solution
from ..text import number, table
from .bandwidth import MOST_QUERIES, seeded_rows
from .base import LinearModel, Posed
from .folds import Split, plan
from .lasso import LassoCV
from .least_squares import LinearRegression
from .local import LocalRegression
from .ridge import RidgeCV
from .splits import the_rest
from .stagewise import ForwardStagewise
from .validation import validate


class MeanOnly(LinearModel):
    title = "Mean only"
    fit_intercept = True
    degree = 1

    def _finish(self, posed: Posed) -> "MeanOnly":
        return self._adopt(self._solve(posed[0]))  # it needs no feature that varies

    def _solve(self, problem: Problem) -> Solution:
        return Solution(problem, problem.placed([problem.moments.mean(-1)]))


class Comparison:
    """`rows` has a dict for each method: its `rmse`, `spread` and `settings`, or its `error`."""

    def __init__(self, rows: list[dict[str, Any]], splits: int, notes: list[str]) -> None:
        self.rows = rows
        self.splits = splits
        self.notes = notes

    def __repr__(self) -> str:
        body = [
            [row["method"], number(row["rmse"], 5), number(row["spread"], 2), row["settings"]]
            if row["error"] is None
            else [row["method"], "-", "-", "cannot fit: " + row["error"]]
            for row in self.rows
        ]
        lines = [f"Test error on {self.splits} splits. Spread is its deviation between splits.", ""]
        lines += table(
            [["method", "RMSE", "spread", "chosen within the training rows"]] + body, "lrrl"
        )
        return "\n".join(lines + ([""] + self.notes if self.notes else []))


def compare(
    X: Any, y: Any, cv: Any = 10, sample_weight: Any = None, random_state: int = 0, degree: Any = 1
) -> Comparison:
    """Cross-validate each method. Penalties and bandwidths are tuned inside the training rows."""
    data, splits = plan(read(X, y, sample_weight), cv, random_state)
    data.check()
    methods: list[tuple[Any, str]] = [
        (MeanOnly(), ""),
        (LinearRegression(degree=degree), ""),
        (RidgeCV(random_state=random_state, degree=degree), "alpha"),
        (LassoCV(random_state=random_state, degree=degree), "alpha"),
        (ForwardStagewise(degree=degree), "step"),
        (LocalRegression(), "bandwidth"),
    ]
    rows: list[dict[str, Any]] = []
    notes: list[str] = []
    few = _sampled(splits, len(data.rows))
    for model, setting in methods:
        report("comparing " + model.title.lower(), len(rows), len(methods))
        is_sampled = setting == "bandwidth" and few is not splits
        rows.append(_row(model, setting, data, few if is_sampled else splits, notes))
        if is_sampled and rows[-1]["rmse"] and rows[1]["rmse"]:
            # Least squares shows how much easier or harder the sample is than all the rows.
            factor = rows[1]["rmse"] / (
                _row(methods[1][0], "", data, few, [])["rmse"] or rows[1]["rmse"]
            )
            rows[-1]["rmse"], rows[-1]["spread"] = (
                rows[-1]["rmse"] * factor,
                rows[-1]["spread"] * factor,
            )
            notes.append(
                f"Local regression's error is an estimate, from {MOST_QUERIES} rows a split."
            )
    return Comparison(rows, len(splits), notes)


def _row(
    model: Any, setting: str, data: Data, splits: list[Split], notes: list[str]
) -> dict[str, Any]:
    row = {"method": model.title, "rmse": None, "spread": None, "settings": "", "error": None}
    try:
        result = validate(model, data, splits, lambda copy: getattr(copy, setting + "_", None))
    except PureregError as error:
        row["error"] = str(error)
        return row
    row["rmse"] = result.rmse
    row["spread"] = result.spread
    if setting:
        chosen = sorted(result.models)
        low, middle, high = [number(chosen[i], 3) for i in (0, len(chosen) // 2, -1)]
        row["settings"] = f"{setting} {middle}" + (f" ({low} to {high})" if low != high else "")
    notes += [note for note in result.notes if note not in notes]
    return row


def _sampled(splits: list[Split], count: int) -> list[Split]:
    if all(len(test) <= MOST_QUERIES for _, test in splits):
        return splits
    return [
        (train or the_rest(test, count), [test[i] for i in seeded_rows(len(test))])
        for train, test in splits
    ]
