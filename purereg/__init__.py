"""Exact regression in pure Python, with its own linear algebra and no dependency.

>>> from purereg import LinearRegression
>>> model = LinearRegression().fit([[1], [2], [3]], [2, 3, 5])
>>> model.intercept_, model.coef_
(0.3333333333333333, [1.5])
"""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from purereg import matrix as matrix
    from purereg.errors import (
        DataError as DataError,
        NotFittedError as NotFittedError,
        PureregError as PureregError,
        SingularMatrixError as SingularMatrixError,
    )
    from purereg.metrics import (
        correlation as correlation,
        r_squared as r_squared,
        rmse as rmse,
        rss as rss,
    )
    from purereg.models.compare import compare as compare
    from purereg.models.lasso import Lasso as Lasso, LassoCV as LassoCV, lasso_path as lasso_path
    from purereg.models.least_squares import LinearRegression as LinearRegression
    from purereg.models.local import LocalRegression as LocalRegression
    from purereg.models.ridge import Ridge as Ridge, RidgeCV as RidgeCV, ridge_path as ridge_path
    from purereg.models.stagewise import ForwardStagewise as ForwardStagewise
    from purereg.moments import Moments as Moments
    from purereg.render import plots as plots
    from purereg.render.code import export as export
    from purereg.render.explain import explain as explain
    from purereg.render.report import report as report
    from purereg.splits import KFold as KFold, ShuffleSplit as ShuffleSplit
    from purereg.storage import dumps as dumps, loads as loads
    from purereg.tables import read_table as read_table
    from purereg.validation import cross_validate as cross_validate

# Modules load on first use, so that a board pays only for what it calls.
_HOMES = (
    "errors DataError NotFittedError PureregError SingularMatrixError",
    "matrix matrix",
    "metrics correlation r_squared rmse rss",
    "models.compare compare",
    "models.lasso Lasso LassoCV lasso_path",
    "models.least_squares LinearRegression",
    "models.local LocalRegression",
    "models.ridge Ridge RidgeCV ridge_path",
    "models.stagewise ForwardStagewise",
    "moments Moments",
    "render.code export",
    "render.explain explain",
    "render.plots plots",
    "render.report report",
    "splits KFold ShuffleSplit",
    "storage dumps loads",
    "tables read_table",
    "validation cross_validate",
)

if not TYPE_CHECKING:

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
