"""Seeded problems, and what purereg answers to them through the manual's names.

`PYTHONPATH=. python tests/helpers/recorded.py` writes the answers to recorded.json, and a test
holds the package to them. Write the file again only when an answer is meant to change.
"""

import hashlib
import json
import math
import random
from pathlib import Path

import purereg
from purereg import (
    ForwardStagewise,
    Lasso,
    LassoCV,
    LinearRegression,
    LocalRegression,
    Ridge,
    RidgeCV,
)

FILE = Path(__file__).with_name("recorded.json")
ANY_SUMMARY = "rows rss rmse r_squared correlation"
LEAST_SQUARES_SUMMARY = (
    "names stderr t_values p_values vif df_model df_resid ss_model residual_sd "
    "adjusted_r_squared f_statistic f_p_value aic bic condition_number"
)


class Problem:
    """Rows, queries and settings. `jobs` names the functions below that are run on them.

    The numbers are the same on every platform: they use no `gauss`, `**` or `sum` of floats.
    Feature j is (value + offsets[j])·units[j], and both lists repeat as needed.
    """

    def __init__(
        self,
        rows,
        features,
        jobs,
        *,
        whole=False,
        weighted=False,
        intercept=True,
        degree=1,
        scale=None,
        offsets=(0,),
        units=(1,),
        y_offset=0,
        y_unit=1,
    ):
        rng = random.Random(1000 * rows + features)

        def draw():
            return int(19 * rng.random()) - 9 if whole else 4 * (rng.random() - rng.random())

        def target(row):
            terms = [slope * v for slope, v in zip(slopes, row)]
            value = math.fsum([3, *terms, row[0] * row[0] / 4, draw()])
            return ((round(value) if whole else value) + y_offset) * y_unit

        plain = [[draw() for _ in range(features)] for _ in range(rows + 2)]
        for row in plain:  # correlate neighbouring features
            row[1:] = [a + b for a, b in zip(row[1:], row)]
        slopes = [0 if j % 3 == 2 else 4 * rng.random() - 2 for j in range(features)]
        moved = [
            [(v + offsets[j % len(offsets)]) * units[j % len(units)] for j, v in enumerate(row)]
            for row in plain
        ]
        self.X, self.queries = moved[:rows], moved[rows:]
        self.y = [target(row) for row in plain[:rows]]
        self.weights = self.query_weights = None
        if weighted:
            self.weights = [
                1 + int(4 * rng.random()) if whole else 0.1 + 2 * rng.random() for _ in self.y
            ]
            self.weights[-1] = 0
            self.query_weights = [2, 0.5]
        self.jobs = jobs.split()
        self.scale, self.y_unit = scale, y_unit
        self.form = {"fit_intercept": intercept, "degree": degree}

    def fit(self, model):
        return model.fit(self.X, self.y, self.weights)


EXACT = "least_squares ridge stagewise"
LINEAR = EXACT + " lasso"
PROBLEMS = {
    "line": Problem(12, 1, LINEAR + " inference ridge_cv lasso_cv local searched validation"),
    "weighted line": Problem(40, 1, LINEAR + " inference local searched", weighted=True),
    "line through 0": Problem(9, 1, LINEAR + " inference local searched", intercept=False),
    "timestamps": Problem(
        25, 1, LINEAR + " inference local searched", offsets=[1.75e9], scale="std", y_offset=1e6
    ),
    "cubic in years": Problem(
        20, 1, EXACT + " inference validation", degree=3, offsets=[2020], scale="std"
    ),
    "degree 8": Problem(30, 1, EXACT + " inference", degree=8, whole=True, scale="std"),
    "plane": Problem(30, 2, LINEAR + " inference paths local searched validation", scale="std"),
    "weighted quadratics": Problem(
        24, 2, LINEAR + " inference ridge_cv lasso_cv", degree=2, weighted=True, scale="std"
    ),
    "tiny units": Problem(
        16, 2, LINEAR + " inference local searched", units=[1e-120], y_unit=1e-100, scale="std"
    ),
    "huge units": Problem(
        17, 2, LINEAR + " inference local ridge_cv", units=[1e120], y_unit=1e100, scale="std"
    ),
    "a degree each": Problem(22, 3, LINEAR + " inference", degree=[1, 3, 2], scale="variance"),
    "weighted, through 0": Problem(
        26,
        3,
        LINEAR + " inference ridge_cv lasso_cv local searched validation",
        weighted=True,
        intercept=False,
        scale="std",
    ),
    "whole numbers": Problem(
        18, 3, LINEAR + " inference paths local given_grid", whole=True, weighted=True
    ),
    "mixed units": Problem(
        28,
        4,
        LINEAR + " inference ridge_cv lasso_cv local searched",
        units=[1e-12, 1, 1e12, 1e-3],
        offsets=[0, -1e9, 1e3],
        scale="std",
    ),
    "unscaled units": Problem(21, 4, EXACT + " inference given_grid", units=[1e-3, 1, 1e3]),
    "5 features": Problem(32, 5, LINEAR + " given_grid local validation", scale="variance"),
    "6 features": Problem(35, 6, LINEAR + " inference ridge_cv", weighted=True, scale="std"),
    "8 features": Problem(40, 8, LINEAR + " inference lasso_cv", offsets=[0, 1e6]),
    "11 features": Problem(36, 11, LINEAR + " validation", intercept=False, weighted=True),
    "12 features": Problem(45, 12, LINEAR + " inference given_grid", whole=True, scale="std"),
    "16 features": Problem(
        40, 16, LINEAR + " inference", whole=True, weighted=True, offsets=[0, 1000]
    ),
    "24 features": Problem(50, 24, LINEAR, whole=True, intercept=False),
    "40 features": Problem(60, 40, LINEAR, whole=True),
    "more columns than rows": Problem(6, 10, "ridge stagewise lasso given_grid", scale="std"),
    "wide": Problem(8, 32, "ridge stagewise lasso given_grid", whole=True),
    "wide, weighted": Problem(
        7, 31, "ridge stagewise lasso", whole=True, weighted=True, scale="std", offsets=[0, 100]
    ),
    "wide, through 0": Problem(12, 40, "ridge lasso", whole=True, intercept=False),
    "wide by its powers": Problem(6, 16, "ridge", whole=True, degree=2, scale="variance"),
}

# Each job returns two dicts: what must keep its bits, and what must agree to 1e-9.


def coefficients(model):
    return {"coefficients": [model.intercept_, *model.coef_]}


def fields(source, names):
    return {name: getattr(source, name) for name in names.split()}


def use(model, p):
    return {"predict": model.predict(p.queries), "score": model.score(p.X, p.y, p.weights)}


def least_squares(p):
    model = p.fit(LinearRegression(**p.form))
    return coefficients(model), use(model, p)


def inference(p):
    model = p.fit(LinearRegression(**p.form))
    summary = model.summary(level=0.9)
    return {}, {
        **fields(summary, f"{ANY_SUMMARY} {LEAST_SQUARES_SUMMARY}"),
        "conf_int": summary.conf_int[-1],
        "ranking": summary.ranking[:3],
        "confidence_interval": model.confidence_interval(p.queries),
        "prediction_interval": model.prediction_interval(p.queries, 0.99, p.query_weights),
        "leverage": model.leverage(p.X, p.weights)[:3],
        "cooks_distance": model.cooks_distance(p.X, p.y, p.weights)[:3],
    }


def ridge(p):
    model = p.fit(Ridge(0.7, scale=p.scale, **p.form))
    return coefficients(model), {
        **use(model, p),
        **fields(model.summary(), ANY_SUMMARY),
        "scaled_coef_": model.scaled_coef_[:3],
    }


def stagewise(p):
    """A long path is kept as a digest. Without `n_steps` the walk must be able to end soon."""
    models = {"given": ForwardStagewise(0.3 * p.y_unit, 150, p.scale, **p.form)}
    if len(p.X[0]) <= 8 and p.form == {"fit_intercept": True, "degree": 1}:
        models["default"] = ForwardStagewise()
    bits, near = {}, {}
    for name, model in models.items():
        p.fit(model)
        path = json.dumps(encode([[w + 0.0 for w in row] for row in model.path_]))
        bits[name] = [model.intercept_, *model.coef_]
        bits[name + " steps"] = [model.step_, model.n_steps_]
        bits[name + " path"] = hashlib.sha256(path.encode()).hexdigest()[:16]
        near[name + " predict"] = model.predict(p.queries)
    return bits, near


def lasso(p):
    model = p.fit(Lasso(0.4 * p.y_unit, p.scale, **p.form))
    return {}, {**coefficients(model), **use(model, p), "rss": model.summary().rss}


def tuning(model, p):
    p.fit(model)
    return {
        **coefficients(model),
        "alpha_": model.alpha_,
        "count": len(model.alphas_),
        "alphas_": model.alphas_[::4],
        "mean_errors_": model.mean_errors_[::4],
        "cv_errors_": model.cv_errors_[list(model.alphas_).index(model.alpha_)],
    }


def ridge_cv(p):
    return {}, tuning(RidgeCV(cv=4, scale=p.scale, **p.form), p)


def lasso_cv(p):
    return {}, tuning(LassoCV(cv=4, scale=p.scale, random_state=1, **p.form), p)


def given_grid(p):
    near = {}
    for kind in (RidgeCV, LassoCV):
        model = p.fit(kind([0.05, 1, 20], purereg.ShuffleSplit(3, 0.25), p.scale, **p.form))
        near[kind.__name__] = [model.alpha_, model.cv_errors_, model.predict(p.queries)]
    return {}, near


def paths(p):
    settings = {"scale": p.scale, "sample_weight": p.weights, **p.form}
    ridges = purereg.ridge_path(p.X, p.y, **settings)
    lassos = purereg.lasso_path(p.X, p.y, **settings)
    return (
        {"ridge": ridges.coefs[::6], "ridge intercepts": ridges.intercepts[::6]},
        {"lasso alphas": lassos.alphas[1::6], "lasso": lassos.scaled_coefs[1::6]},
    )


def local(p):
    near = {}
    for k in (0.25, 1, 5):
        model = p.fit(LocalRegression(k, p.form["fit_intercept"], p.scale))
        near[f"k = {k}"] = model.predict(p.queries + p.X[:2])
    return {}, {**near, **fields(model.summary(), ANY_SUMMARY)}


def searched(p):
    model = p.fit(LocalRegression(fit_intercept=p.form["fit_intercept"]))
    return {}, {"bandwidth_": model.bandwidth_, **use(model, p)}


def validation(p):
    models = [LinearRegression(**p.form), Ridge(2, scale=p.scale, **p.form)]
    if len(p.X[0]) <= 3:
        models += [Lasso(0.2, p.scale, p.form["fit_intercept"]), LocalRegression(2)]
    near = {}
    for model in models:
        result = purereg.cross_validate(model, p.X, p.y, 3, p.weights, random_state=2)
        near[type(model).__name__] = [result.errors, result.mean_error, result.rmse, result.spread]
    return {}, near


CASES = {f"{name}: {job}": (p, globals()[job]) for name, p in PROBLEMS.items() for job in p.jobs}


def encode(value):
    """Floats as hexadecimal text, which keeps their bits, and tuples as lists."""
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, float):
        return value.hex()
    return value


def results(case):
    problem, job = CASES[case]
    bits, near = job(problem)
    return encode({"bits": bits, "near": near})


if __name__ == "__main__":
    lines = [f'"{case}":{json.dumps(results(case), separators=(",", ":"))}' for case in CASES]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
