"""Every feature on its own: through Python and the command line, at one size and ten times it."""

import contextlib
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import purereg as p
from benchmarks.plain import best_times, now, synthetic
from benchmarks.races import duration, wave

PYTHON_HEADER = ["Work (8 features)", "4,000 rows", "40,000 rows"]
COMMAND_HEADER = [
    "Command",
    "abalone",
    "× plain fit",
    "Peak memory",
    "Ten times the rows",
    "Peak memory",
]
LARGE_HEADER = ["Work", "Measured"]


def timed(call):
    return best_times(call, seconds=0.3, rounds=1)[0]


def write_csv(path, X, y, repeats=1):
    text = "".join(",".join(f"{v:.6f}" for v in [*row, t]) + "\n" for row, t in zip(X, y))
    with open(path, "w") as file:
        file.writelines([text] * repeats)


def python_calls(rows, folder):
    X, y = synthetic(rows, 8, seed=rows)
    write_csv(folder / "rows.csv", X, y)
    model, w = p.LinearRegression().fit(X, y), [abs(row[0]) for row in X]
    saved, (x, t) = p.dumps(model), wave(rows)

    columns, line = dict(zip("abcdefgh", zip(*X)), y=y), p.LinearRegression().fit(x, t)

    def row_by_row(factor=None):
        streamed = p.LinearRegression()
        for row, target in zip(X, y):
            streamed.partial_fit(row, target)
            if factor:
                streamed.forget(factor)

    def with_formula():
        table = p.from_formula("y ~ a * b + exp(c) + d^2", columns)
        return p.LinearRegression().fit(table.X, table.y)

    return {
        "`read_table`": partial(p.read_table, folder / "rows.csv"),
        "`fit`": partial(p.LinearRegression().fit, X, y),
        "`fit` with weights": partial(p.LinearRegression().fit, X, y, w),
        "`fit` with `degree=3`": partial(p.LinearRegression(degree=3).fit, X, y),
        "`partial_fit`, row by row": row_by_row,
        "The same, with `forget`": partial(row_by_row, 0.99),
        "`from_formula` and `fit`, 5 terms": with_formula,
        "`inverse_predict`, 1 feature": partial(line.inverse_predict, t),
        "`predict`": partial(model.predict, X),
        "`score`": partial(model.score, X, y),
        "`summary`": model.summary,
        "`prediction_interval`": partial(model.prediction_interval, X),
        "Leave-one-out `cross_validate`": partial(p.cross_validate, model, X, y, rows),
        "`RidgeCV`": partial(p.RidgeCV().fit, X, y),
        "`LassoCV`": partial(p.LassoCV().fit, X, y),
        "`ForwardStagewise`": partial(p.ForwardStagewise().fit, X, y),
        "Local fit, 200 queries": lambda: p.LocalRegression(1).fit(X, y).predict(X[:200]),
        "Bandwidth search, 1 feature": partial(p.LocalRegression().fit, x, t),
        "`explain`": partial(p.explain, model, X, y),
        "`report`": partial(p.report, model, X, y),
        "`dumps` and `loads`": lambda: (p.dumps(model), p.loads(saved)),
    }


def in_python():
    with tempfile.TemporaryDirectory() as folder:
        columns = [
            {name: duration(timed(call)) for name, call in python_calls(rows, Path(folder)).items()}
            for rows in (4000, 40_000)
        ]
    return [[name, columns[0][name], columns[1][name]] for name in columns[0]]


# A child's own high-water mark. The figure that wait() gives would include this process's memory.
MEASURED = """
import sys
from purereg.cli.main import main
assert main() == 0
print(*[line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line], file=sys.stderr)
"""


def command(*arguments):
    """The least whole-process time, and the peak memory."""
    times = []
    while not times or (sum(times) < 1 and len(times) < 9):
        start = now()
        done = subprocess.run(
            [sys.executable, "-c", MEASURED, *map(str, arguments)],
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        times.append(now() - start)
    return min(times), f"{int(done.stderr.split()[-1]) / 1024:.0f} MB"


def on_the_command_line():
    with tempfile.TemporaryDirectory() as folder:
        large, saved = Path(folder, "large.csv"), Path(folder, "model.json")
        header, *lines = Path("data/abalone.csv").read_text().splitlines(keepends=True)
        large.write_text(header + "".join(lines * 10))
        plain = None
        for text in [
            "fit FILE",
            "fit FILE --save MODEL",
            "fit FILE --report PAGE",
            "fit FILE --residuals ROWS",
            "fit FILE --formula log(rings)~sex*log(length)",
            "check FILE",
            *(f"fit FILE --model {name}" for name in ("ridge", "lasso", "stagewise", "local")),
            "predict MODEL FILE",
            "predict MODEL FILE --interval prediction",
            "export MODEL",
            "explain FILE",
            "compare FILE",
        ]:
            results = []
            for table in ["data/abalone.csv", large]:
                paths = {"FILE": table, "MODEL": saved, "PAGE": Path(folder, "page.html")}
                paths["ROWS"] = Path(folder, "residuals.csv")
                results.append(command(*[paths.get(word, word) for word in text.split()]))
            plain = plain or results[0][0]
            (seconds, memory), (longer, more) = results
            yield [
                f"`{text}`",
                duration(seconds),
                f"{seconds / plain:,.1f}",
                memory,
                duration(longer),
                more,
            ]


def large():
    wide, tall = synthetic(60, 2000), synthetic(2000, 60)
    for scale in (None, "std"):
        times = best_times(*[partial(p.Ridge(scale=scale).fit, *data) for data in (wide, tall)])
        yield [
            f"Ridge on 60 × 2,000 over 2,000 × 60, scale {scale}",
            f"{times[0] / times[1]:.2g}x",
        ]
    X, y = synthetic(500, 200)
    twinned = [[*row[:-1], row[3]] for row in X]

    def refuse():
        with contextlib.suppress(p.SingularMatrixError):
            p.LinearRegression().fit(twinned, y)
            raise AssertionError("the duplicate was accepted")

    times = best_times(refuse, partial(p.LinearRegression().fit, X, y))
    yield [
        "Refusing a duplicate among 200 columns, over a fit",
        f"{times[0] / times[1]:.2g}x",
    ]
    few_rows = synthetic(1100, 2000)

    def count():
        with contextlib.suppress(p.SingularMatrixError):
            p.LinearRegression().fit(*few_rows)

    yield ["Refusing least squares on 1,100 × 2,000", duration(timed(count))]
    with tempfile.TemporaryDirectory() as folder:
        for repeats in (10, 100):
            write_csv(Path(folder, "rows.csv"), *synthetic(10_000, 10), repeats)
            seconds, memory = command("fit", Path(folder, "rows.csv"))
            yield [
                f"`purereg fit` on {repeats * 10_000:,} × 10",
                f"{duration(seconds)}, {memory}",
            ]
