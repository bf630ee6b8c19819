"""Every feature on its own: through Python and the command line, at one size and ten times it."""

import contextlib
from functools import partial

import purereg as p
from benchmarks.jobs import Command, Job, abalone_file, duration, memory, timed, wave, write_csv
from benchmarks.plain import best_times, size, synthetic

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
ROW_COUNTS = (4000, 40_000)
COMMANDS = [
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
]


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
        "Leave-one-out `cross_validate`": partial(p.cross_validate, model, X, y, len(y)),
        "`RidgeCV`": partial(p.RidgeCV().fit, X, y),
        "`LassoCV`": partial(p.LassoCV().fit, X, y),
        "`ForwardStagewise`": partial(p.ForwardStagewise().fit, X, y),
        "Local fit, 200 queries": lambda: p.LocalRegression(1).fit(X, y).predict(X[:200]),
        "Bandwidth search, 1 feature": partial(p.LocalRegression().fit, x, t),
        "`explain`": partial(p.explain, model, X, y),
        "`report`": partial(p.report, model, X, y),
        "`dumps` and `loads`": lambda: (p.dumps(model), p.loads(saved)),
    }


def python_jobs(folder):
    for rows in ROW_COUNTS:
        for name, call in python_calls(rows, folder).items():
            yield Job(f"{name}, {rows:,} rows", call)


def python_rows(folder):
    times = {}
    for rows in ROW_COUNTS:
        for name, call in python_calls(rows, folder).items():
            times.setdefault(name, []).append(duration(timed(Job(name, call))))
    return [[name, *both] for name, both in times.items()]


def command_pairs(folder):
    """Each command on abalone, and on ten times its rows."""
    small = abalone_file(folder)
    large = abalone_file(folder, 10)

    def job(name, text, table):
        files = {"FILE": table, "MODEL": "model.json", "PAGE": "page.html", "ROWS": "residuals.csv"}
        return Job(name, Command(folder, *[files.get(word, word) for word in text.split()]))

    for text in COMMANDS:
        yield job(f"`{text}`", text, small), job(f"`{text}`, ten times the rows", text, large)


def command_jobs(folder):
    for pair in command_pairs(folder):
        yield from pair


def command_rows(folder):
    plain = None
    for small, large in command_pairs(folder):
        seconds = timed(small)
        longer = timed(large)
        plain = plain or seconds
        ratio = f"{seconds / plain:,.1f}"
        yield [small.name, duration(seconds), ratio, memory(small), duration(longer), memory(large)]


def large_pairs():
    """Jobs, each with the ordinary one that it is measured by."""
    wide = synthetic(60, 2000)
    tall = synthetic(2000, 60)
    for scale in (None, "std"):
        fit = p.Ridge(scale=scale).fit
        yield (
            Job(f"Ridge on 60 × 2,000, scale {scale}", partial(fit, *wide)),
            Job(f"Ridge on 2,000 × 60, scale {scale}", partial(fit, *tall)),
        )
    X, y = synthetic(500, 200)
    twinned = [[*row[:-1], row[3]] for row in X]
    yield (
        Job("Refusing a duplicate among 200 columns", partial(refuse, twinned, y)),
        Job("Least squares on 500 × 200", partial(p.LinearRegression().fit, X, y)),
    )


def refuse(X, y):
    with contextlib.suppress(p.SingularMatrixError):
        p.LinearRegression().fit(X, y)
        raise AssertionError("a singular problem was accepted")


def large_singles(folder):
    few_rows = synthetic(size(1100, 6), 2000)
    yield Job("Refusing least squares on 1,100 × 2,000", partial(refuse, *few_rows))
    for repeats in (10, 100):
        path = write_csv(folder / "rows.csv", *synthetic(10_000, 10), repeats)
        yield Job(f"`purereg fit` on {repeats * 10_000:,} × 10", Command(folder, "fit", path))


def large_jobs(folder):
    for pair in large_pairs():
        yield from pair
    yield from large_singles(folder)


def large_rows(folder):
    for job, ordinary in large_pairs():
        times = best_times(job.call, ordinary.call)
        yield [f"{job.name}, over: {ordinary.name}", f"{times[0] / times[1]:.2g}x"]
    for job in large_singles(folder):
        figures = [duration(timed(job)), memory(job)]
        yield [job.name, ", ".join(filter(None, figures))]
