"""Exact regression in pure Python, with its own linear algebra and no dependency.

>>> from purereg import LinearRegression
>>> model = LinearRegression().fit([[1], [2], [3]], [2, 3, 5])
>>> model.intercept_, model.coef_
(0.3333333333333333, [1.5])
"""

__version__ = "0.2.0"

# Modules load on first use, so that a board pays only for what it calls.
_HOMES = (
    "errors DataError NotFittedError PureregError SingularMatrixError",
    "inference.anova anova",
    "matrix matrix",
    "sums.metrics correlation r_squared rmse rss",
    "estimators.compare compare",
    "estimators.lasso Lasso LassoCV lasso_path",
    "estimators.least_squares LinearRegression",
    "estimators.local LocalRegression",
    "estimators.ridge Ridge RidgeCV ridge_path",
    "estimators.stagewise ForwardStagewise",
    "sums.moments Moments",
    "render.code export",
    "render.explain explain",
    "render.plots plots",
    "render.report report",
    "estimators.splits KFold ShuffleSplit",
    "storage.models dumps loads",
    "tables read_table",
    "tables.frames from_formula",
    "estimators.validation cross_validate",
)


def __dir__():
    from purereg.runtime import MICROPYTHON

    absent = ("render", "tables") if MICROPYTHON else ()
    return [name for home in _HOMES if home[:6] not in absent for name in home.split()[1:]]


def __getattr__(name):
    if name == "__all__":
        return __dir__()
    for home in _HOMES:
        path, *names = home.split()
        if name in names:
            module = __import__("purereg." + path, None, None, ["__name__"])
            globals()[name] = getattr(module, name, module)
            return globals()[name]
    raise AttributeError(f"module 'purereg' has no attribute {name!r}")
