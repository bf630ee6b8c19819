"""The public names, for type checkers. `__init__.py` loads each on first use."""

from purereg import matrix as matrix
from purereg.errors import (
    DataError as DataError,
    NotFittedError as NotFittedError,
    PureregError as PureregError,
    SingularMatrixError as SingularMatrixError,
)
from purereg.estimators.compare import compare as compare
from purereg.estimators.lasso import (
    Lasso as Lasso,
    LassoCV as LassoCV,
    lasso_path as lasso_path,
)
from purereg.estimators.least_squares import LinearRegression as LinearRegression
from purereg.estimators.local import LocalRegression as LocalRegression
from purereg.estimators.ridge import (
    Ridge as Ridge,
    RidgeCV as RidgeCV,
    ridge_path as ridge_path,
)
from purereg.estimators.splits import KFold as KFold, ShuffleSplit as ShuffleSplit
from purereg.estimators.stagewise import ForwardStagewise as ForwardStagewise
from purereg.estimators.validation import cross_validate as cross_validate
from purereg.inference.anova import anova as anova
from purereg.render import plots as plots
from purereg.render.code import export as export
from purereg.render.explain import explain as explain
from purereg.render.report import report as report
from purereg.storage.models import dumps as dumps, loads as loads
from purereg.sums.metrics import (
    correlation as correlation,
    r_squared as r_squared,
    rmse as rmse,
    rss as rss,
)
from purereg.sums.moments import Moments as Moments
from purereg.tables import read_table as read_table
from purereg.tables.frames import from_formula as from_formula

__version__: str
