"""Exact regression in pure Python, with its own linear algebra and no dependency.

>>> from purereg import LinearRegression
>>> model = LinearRegression().fit([[1], [2], [3]], [2, 3, 5])
>>> model.intercept_, model.coef_
(0.3333333333333333, [1.5])
"""

__version__ = "0.4.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .public import *  # noqa: F403

# The one table of methods. A row has the method's name, which is also its fit's `name` and its
# value for --model; its module; its model; and the one that chooses the penalty, if it has one.
_METHODS = """\
ols models.estimators.linear_regression LinearRegression
ridge models.estimators.ridge_models Ridge RidgeCV
lasso models.estimators.lasso_models Lasso LassoCV
stagewise models.estimators.forward_stagewise ForwardStagewise
local models.estimators.local_regression LocalRegression"""

# The modules of the other public names. All load on first use, so a board pays for what it calls.
_HOMES = """\
errors DataError NotFittedError PureregError SingularMatrixError
matrix matrix
models.sums.metrics correlation r_squared rmse rss
models.estimators.anova anova
models.estimators.compare compare
models.estimators.lasso_models lasso_path
models.estimators.ridge_models ridge_path
models.estimators.moments Moments
show.code export
show.explain explain
show.plots plots
show.report report
models.estimators.splitters KFold ShuffleSplit
models.estimators.saving dumps loads
tables read_table
tables.from_formula from_formula
models.estimators.validation cross_validate"""


def _homes() -> list[str]:
    return [row.split(" ", 1)[1] for row in _METHODS.split("\n")] + _HOMES.split("\n")


def __dir__() -> list[str]:
    from .runtime import SMALL_HEAP

    absent = ("show", "tables") if SMALL_HEAP else ()
    return [name for home in _homes() if not home.startswith(absent) for name in home.split()[1:]]


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name in globals():  # each save asks for its model's class
        return globals()[name]
    for home in _homes():
        path, *names = home.split()
        if name in names:
            from .runtime import packed

            module = packed(128, __import__, __name__ + "." + path, None, None, ["__name__"])
            globals()[name] = getattr(module, name, module)
            return globals()[name]
    raise AttributeError(f"module 'purereg' has no attribute {name!r}")


def blank_instance(kind: "str | type") -> object:
    """An instance of a class, or of a public one by name, for a pickle to fill in.

    Pickles name this function, so it must keep its name and its place.
    """
    return object.__new__(__getattr__(kind) if isinstance(kind, str) else kind)  # type: ignore[arg-type]
