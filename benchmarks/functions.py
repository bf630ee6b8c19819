"""The reference's functions, which no accelerator helps: at four sizes, and in a race."""

import os
from functools import partial
from unittest import mock

import purereg as p
from benchmarks.jobs import Job, duration, timed
from benchmarks.plain import abalone, synthetic
from purereg.methods.lasso import lasso
from purereg.methods.least_squares import least_squares
from purereg.methods.locally_weighted import locally_weighted
from purereg.methods.ridge import ridge
from purereg.methods.ridge_cv import ridge_cv
from purereg.methods.stagewise import stagewise
from purereg.methods.summary import summary

SHAPES = [(30, 3), (4000, 8), (40_000, 8), (400, 20)]


def calls(X, y):
    standard = {"fit_intercept": True, "scale": "std"}
    return {
        "`least_squares`": partial(least_squares, X, y, fit_intercept=True),
        "`summary`": partial(summary, X, y, fit_intercept=True),
        "`ridge`": partial(ridge, X, y, 1, **standard),
        "`ridge_cv`": partial(ridge_cv, X, y, **standard),
        "`lasso`": partial(lasso, X, y, 0.01, **standard),
        "`stagewise`, 1,000 steps": partial(stagewise, X, y, 0.01, 1000, **standard),
        "`locally_weighted`, one query": partial(locally_weighted, X, y, X[0], 2),
    }


def rows(folder):
    times = {}
    for shape in SHAPES:
        for name, call in calls(*synthetic(*shape, seed=sum(shape))).items():
            times.setdefault(name, []).append(duration(timed(Job(name, call))))
    return [[name, *each] for name, each in times.items()]


def races(folder):
    from benchmarks import peers
    from benchmarks.races import ALPHAS, Race, fitted

    X, y = abalone()
    splits = list(p.KFold().split(X))

    def ours():
        alpha, coefficients = ridge_cv(X, y, ALPHAS, splits, True, "variance")
        return [alpha, *coefficients]

    def plain_model():
        model = p.RidgeCV(ALPHAS, splits, "variance")
        with mock.patch.dict(os.environ, PUREREG_PLAIN="1"):
            coefficients = fitted(model, X, y)
        return [model.alpha_, *coefficients]

    def book():
        errors = peers.book_ridge_errors(X, y, ALPHAS, splits)
        return ALPHAS[errors.index(min(errors))]

    yield Race("`ridge_cv`, abalone", "`RidgeCV` with no accelerator", ours, plain_model)
    yield Race("`ridge_cv`, abalone", "the book's", lambda: ours()[0], book)
