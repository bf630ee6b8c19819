"""purereg against each peer's quickest ordinary call. Peers get ready arrays; purereg gets lists.

Answers must agree, unless the peer does the job by another method.
"""

import math
import random
import subprocess
import sys
from functools import partial
from typing import Callable, NamedTuple

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

import purereg as p
from benchmarks import peers
from benchmarks.jobs import Command, Job, abalone_file, duration, wave
from benchmarks.plain import abalone, best_times, float_normal_equations, size, synthetic

ALPHAS = [math.exp(i - 10) for i in range(30)]


class Race(NamedTuple):
    work: str
    peer: str
    ours: Callable
    theirs: Callable
    rounds: int = 3
    same_method: bool = True

    def job(self):
        return Job(self.work, self.ours)

    def row(self):
        answers = []
        mine, other = best_times(
            lambda: answers.append(self.ours()),
            lambda: answers.append(self.theirs()),
            rounds=self.rounds,
        )
        if self.same_method and answers[0] is not None:
            np.testing.assert_allclose(*answers[:2], rtol=1e-6, atol=1e-9, err_msg=self.work)
        return [self.work, self.peer, duration(mine), duration(other), f"{other / mine:.3g}x"]


def fitted(model, X, y):
    model.fit(X, y)
    return [model.intercept_, *model.coef_]


def least_squares(X, y):
    return partial(fitted, p.LinearRegression(), X, y)


def local(X, y):
    return lambda: p.LocalRegression(0.01).fit(X, y).predict(X)


def process(*arguments):
    def call():
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    return call


def sine(rows):
    rng = random.Random(rows)
    X = [[rng.random()] for _ in range(size(rows))]
    return X, [math.sin(25 * x) + rng.gauss(0, 0.1) for [x] in X]


def indicators(rows, columns):
    """One numeric feature, and a category with a 0/1 column for each level but the first."""
    rng = random.Random(rows)
    columns = size(columns, 12)
    levels = [i % (columns + 1) for i in range(size(rows))]
    X = [[rng.random(), *(int(level == j) for j in range(1, columns + 1))] for level in levels]
    return X, [row[0] + math.sin(level) + rng.gauss(0, 0.3) for row, level in zip(X, levels)]


def ridge_race(name, X, y, splits, rounds=3):
    arrays = [(np.array(train), np.array(test)) for train, test in splits]
    ours = partial(fitted, p.RidgeCV(ALPHAS, splits, None), X, y)
    theirs = partial(peers.scikit_learn_ridge_cv, np.array(X), np.array(y), ALPHAS, arrays)
    return Race(f"Ridge CV, {name}", "scikit-learn", ours, theirs, rounds)


def lstsq_race(name, X, y):
    design = sm.add_constant(X)
    target = np.array(y)

    def theirs():
        return np.linalg.lstsq(design, target, rcond=None)[0]

    return Race(f"Least squares, {name}", "NumPy `lstsq`", least_squares(X, y), theirs)


def start_up(folder):
    path = abalone_file(folder)
    command = Command(folder, "fit", path)
    for name, script in [("NumPy", peers.NUMPY_SCRIPT), ("statsmodels", peers.STATSMODELS_SCRIPT)]:
        theirs = process("-c", script, path)
        yield Race("`purereg fit`, abalone", f"{name} script", command, theirs, rounds=8)
    version = Command(folder, "--version")
    yield Race("`purereg --version`", "an empty program", version, process("-c", ""), rounds=8)


def small_fit(folder):
    data = synthetic(24, 2)
    theirs = partial(fitted, linear_model.LinearRegression(), *map(np.array, data))
    yield Race("Least squares, 24 × 2", "scikit-learn", least_squares(*data), theirs)
    yield lstsq_race("24 × 2", *data)


def main_races(folder):
    X, y = abalone()
    for name, data in [
        ("abalone", (X, y)),
        ("100,000 × 10", synthetic(100_000, 10)),
        ("5,000 × 50", synthetic(5000, 50)),
    ]:
        theirs = partial(float_normal_equations, *data)
        yield Race(f"Least squares, {name}", "plain float loop", least_squares(*data), theirs)
        theirs = partial(peers.tuned_float_loop, *data)
        yield Race(f"Least squares, {name}", "tuned float loop", least_squares(*data), theirs)
    theirs = partial(peers.flint_exact, X, y)
    yield Race("Least squares, abalone", "python-flint", least_squares(X, y), theirs)
    ridge = ridge_race("abalone", X, y, list(p.ShuffleSplit().split(X)))
    yield ridge
    theirs = partial(fitted, linear_model.RidgeCV(ALPHAS), np.array(X), np.array(y))
    yield Race(ridge.work, "scikit-learn, leave-one-out", ridge.ours, theirs, same_method=False)
    yield Race(
        "Stagewise, abalone, 5,000 steps",
        "the book's, in NumPy",
        lambda: p.ForwardStagewise(0.001, 5000, "variance").fit(X, y).path_[-1],
        partial(peers.book_stagewise, X, y, 0.001, 5000),
    )
    for name, data in [
        ("200 rows", wave(200)),
        ("2,000 rows", wave(2000)),
        ("2,000 rows of sin 25x", sine(2000)),
    ]:
        x, t = map(np.array, data)
        theirs = partial(
            lambda x, t: sm.nonparametric.KernelReg(t, x, "c", bw=[0.01]).fit()[0], x, t
        )
        yield Race(f"Local, {name}, k = 0.01", "statsmodels `KernelReg`", local(*data), theirs)
        # With x spread over 0 to 1, a tricube on 5% of the rows is about as wide as k = 0.01.
        theirs = partial(sm.nonparametric.lowess, t, x[:, 0], frac=0.05, it=0)
        work = f"Local, {name}, k = 0.01"
        yield Race(work, "statsmodels `lowess`", local(*data), theirs, same_method=False)


def others(folder):
    X, y = abalone()
    A, b = np.array(X), np.array(y)
    yield Race(
        "Least squares, abalone",
        "the book's",
        least_squares(X, y),
        partial(peers.book_least_squares, X, y),
    )
    yield Race(
        "Local, 200 rows, k = 0.01",
        "the book's",
        local(*wave(200)),
        partial(peers.book_local, *wave(200), 0.01),
    )
    splits = list(p.ShuffleSplit().split(X))
    yield Race(
        "Ridge CV, abalone",
        "the book's",
        lambda: p.RidgeCV(ALPHAS, splits, "variance").fit(X, y).mean_errors_,
        partial(peers.book_ridge_errors, X, y, ALPHAS, splits),
    )
    for name, peer in [("mpmath, 50 digits", peers.mpmath_solve), ("SymPy", peers.sympy_exact)]:
        yield Race(
            "Least squares, abalone", name, least_squares(X, y), partial(peer, X, y), rounds=1
        )
    for name, data in [
        ("abalone", (X, y)),
        ("100,000 × 10", synthetic(100_000, 10)),
        ("5,000 × 50", synthetic(5000, 50)),
    ]:
        yield lstsq_race(name, *data)
    ours, theirs = p.LinearRegression().fit(X, y), linear_model.LinearRegression().fit(A, b)
    yield Race(
        "Predict, abalone", "scikit-learn", partial(ours.predict, X), partial(theirs.predict, A)
    )
    yield Race(
        "Predict, one row",
        "scikit-learn",
        partial(ours.predict, X[:1]),
        partial(theirs.predict, A[:1]),
    )
    rows, t = synthetic(4000, 8)
    kernel = partial(sm.nonparametric.KernelReg, np.array(t), np.array(rows), "c" * 8, bw=[1] * 8)
    yield Race(
        "Local, 4,000 × 8, 200 queries",
        "statsmodels",
        lambda: p.LocalRegression(1).fit(rows, t).predict(rows[:200]),
        lambda: kernel().fit(np.array(rows[:200]))[0],
    )
    design = sm.add_constant(A)

    def their_summary():
        result = sm.OLS(b, design).fit()
        # Its summary() would also format text and test the residuals, which purereg's does not.
        return result.bse, result.pvalues, result.conf_int(), result.f_pvalue, result.aic

    yield Race(
        "Fit and summary, abalone",
        "statsmodels",
        lambda: p.LinearRegression().fit(X, y).summary().stderr,
        lambda: their_summary()[0],
    )
    theirs = partial(
        fitted, linear_model.Lasso(0.01, precompute=True, tol=1e-10, max_iter=10**5), A, b
    )
    yield Race(
        "Lasso, abalone", "scikit-learn, tol 1e-10", partial(fitted, p.Lasso(0.01), X, y), theirs
    )
    alphas = p.lasso_path(X, y, scale=None).alphas
    theirs = partial(
        fitted, linear_model.LassoCV(alphas=alphas, cv=p.KFold(), tol=1e-10, max_iter=10**5), A, b
    )
    ours = partial(fitted, p.LassoCV(alphas, scale=None), X, y)
    yield Race("Lasso CV, abalone", "scikit-learn, tol 1e-10", ours, theirs)
    theirs = partial(fitted, linear_model.LassoLarsCV(cv=10), A, b)
    yield Race("Lasso CV, abalone", "scikit-learn `LassoLarsCV`", ours, theirs, same_method=False)
    for name, data in [
        ("100 × 190", synthetic(100, 190)),
        ("400 × 300 indicators", indicators(400, 300)),
    ]:
        yield ridge_race(name, *data, list(p.KFold().split(data[0])), rounds=1)
