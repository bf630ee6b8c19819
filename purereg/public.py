"""The public names, for type checkers and PyInstaller. At run time each loads on first use."""

from . import matrix as matrix
from .errors import (
    DataError as DataError,
    NotFittedError as NotFittedError,
    PureregError as PureregError,
    SingularMatrixError as SingularMatrixError,
)
from .models.estimators.anova import anova as anova
from .models.estimators.compare import compare as compare
from .models.estimators.forward_stagewise import ForwardStagewise as ForwardStagewise
from .models.estimators.lasso_models import (
    Lasso as Lasso,
    LassoCV as LassoCV,
    lasso_path as lasso_path,
)
from .models.estimators.linear_regression import LinearRegression as LinearRegression
from .models.estimators.local_regression import LocalRegression as LocalRegression
from .models.estimators.moments import Moments as Moments
from .models.estimators.ridge_models import (
    Ridge as Ridge,
    RidgeCV as RidgeCV,
    ridge_path as ridge_path,
)
from .models.estimators.saving import dumps as dumps, loads as loads
from .models.estimators.splitters import KFold as KFold, ShuffleSplit as ShuffleSplit
from .models.estimators.validation import cross_validate as cross_validate
from .models.sums.metrics import (
    correlation as correlation,
    r_squared as r_squared,
    rmse as rmse,
    rss as rss,
)
from .show import plots as plots
from .show.code import export as export
from .show.explain import explain as explain
from .show.report import report as report
from .tables import read_table as read_table
from .tables.from_formula import from_formula as from_formula
