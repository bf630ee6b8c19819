"""The public names, for type checkers and PyInstaller. At run time each loads on first use."""

from . import matrix as matrix
from .errors import (
    DataError as DataError,
    NotFittedError as NotFittedError,
    PureregError as PureregError,
    SingularMatrixError as SingularMatrixError,
)
from .estimators.anova import anova as anova
from .estimators.compare import compare as compare
from .estimators.lasso import Lasso as Lasso, LassoCV as LassoCV, lasso_path as lasso_path
from .estimators.least_squares import LinearRegression as LinearRegression
from .estimators.local import LocalRegression as LocalRegression
from .estimators.moments import Moments as Moments
from .estimators.ridge import Ridge as Ridge, RidgeCV as RidgeCV, ridge_path as ridge_path
from .estimators.saving import dumps as dumps, loads as loads
from .estimators.splitters import KFold as KFold, ShuffleSplit as ShuffleSplit
from .estimators.stagewise import ForwardStagewise as ForwardStagewise
from .estimators.validation import cross_validate as cross_validate
from .show import plots as plots
from .show.code import export as export
from .show.explain import explain as explain
from .show.report import report as report
from .sums.metrics import (
    correlation as correlation,
    r_squared as r_squared,
    rmse as rmse,
    rss as rss,
)
from .tables import read_table as read_table
from .tables.frames import from_formula as from_formula
