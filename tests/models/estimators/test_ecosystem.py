"""With NumPy, pandas, scikit-learn, statsmodels and Dask: the `peers` and `dask` extras."""

import sys
import warnings

import oracles
import pytest
from support import DATA, MODELS, close, output

import purereg as p

np = pytest.importorskip("numpy")
pd = pytest.importorskip("pandas")
sm = pytest.importorskip("statsmodels.api")
linear_model = pytest.importorskip("sklearn.linear_model")

from sklearn.base import clone, is_regressor  # noqa: E402
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit, cross_val_score  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.preprocessing import StandardScaler  # noqa: E402
from sklearn.utils.estimator_checks import estimator_checks_generator  # noqa: E402

X, Y = oracles.plain_problem(0, 60, 4)
W = [1 + i % 4 for i in range(60)]

# Each of these must still fail, and for the cause given. docs/ecosystem.md gives the reasons.
NOT_APPLICABLE = {
    "check_array_api_input": "SCIPY_ARRAY_API",
    "check_dtype_object": "DataError",
    "check_estimators_unfitted": "should raise a NotFittedError",
    "check_regressors_train": "'list' object has no attribute 'shape'",
    "check_supervised_y_2d": "DataConversionWarning",
}
WEIGHT_CHECK = {
    p.LinearRegression: "too few rows",
    p.LocalRegression: "too few rows",
}
# The checks fit hundreds of times, so the default searches are left to CI.
SHORT_SEARCHES = {
    p.RidgeCV: {"alphas": (0.1, 1), "cv": 2},
    p.LassoCV: {"alphas": (0.01, 0.1), "cv": 2},
    p.LocalRegression: {"bandwidth": 50},
}


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
@pytest.mark.parametrize(
    ("model", "settings"),
    [
        *[(model, SHORT_SEARCHES.get(model, {})) for model in MODELS],
        *[pytest.param(model, {}, marks=pytest.mark.slow) for model in SHORT_SEARCHES],
    ],
)
@pytest.mark.accelerated
def test_scikit_learns_estimator_checks(model, settings):
    expected, failed, passed = dict(NOT_APPLICABLE), {}, 0
    if model in WEIGHT_CHECK:
        expected["check_sample_weight_equivalence_on_dense_data"] = WEIGHT_CHECK[model]
    for estimator, check in estimator_checks_generator(model(**settings)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                check(estimator)
            passed += 1
        except Exception as error:
            failed[check.func.__name__] = f"{type(error).__name__}: {error}"
    assert failed.keys() == expected.keys()
    assert all(cause in failed[name] for name, cause in expected.items()), failed
    assert passed >= 45


def test_purereg_imports_none_of_them():
    script = (
        "import sys; from purereg import *; LinearRegression().fit([[1], [2]], [1, 3]).summary()\n"
    )
    script += "print({'numpy', 'pandas', 'sklearn', 'mpmath'} & set(sys.modules))"
    assert output(sys.executable, "-c", script) == "set()\n"


@pytest.mark.parametrize(
    "kind", ["float64", "float32", "float16", "int64", "uint8", "longdouble", "object"]
)
def test_arrays_count_at_their_exact_values(kind):
    A, b = np.abs(np.array(X) * 9).astype(kind), np.abs(np.array(Y)).astype(kind)
    exact = oracles.rounded(oracles.ridge(A.astype(float).tolist(), b.astype(float).tolist()))
    for rows, y in [(A, b), (list(A), list(b)), (A, b[:, None]), (pd.DataFrame(A), pd.Series(b))]:
        model = p.LinearRegression().fit(rows, y)
        assert oracles.coefficients(model) == exact
        assert {type(value) for value in model.predict(rows)} == {float}


def test_single_precision_columns_that_are_collinear_are_refused():
    celsius = np.array([10.1, 15.3, 20.7, 30.2], "float32")
    A = np.stack([celsius, celsius * 1.8 + 32], axis=1)
    for rows in (A, list(A), [list(row) for row in A], pd.DataFrame(A)):
        with pytest.raises(p.SingularMatrixError):
            p.LinearRegression().fit(rows, [1, 2, 4, 5])


def test_frames_carry_their_names_and_their_large_integers():
    frame = pd.DataFrame(
        {"ns": [2**62 + i for i in (0, 1, 2, 5)], "b": [0.5, 0, 1, 2]}, index=[9, 3, 4, 1]
    )
    y = (2 * (frame.ns - 2**62) + 4 * frame.b).rename("price")
    model = p.LinearRegression().fit(frame, y)
    assert (model.coef_, model.feature_names_in_) == ([2, 4], ["ns", "b"])
    assert model.predict(frame[["b", "ns"]].assign(other="text")) == list(y)
    assert model.predict([pd.Series({"b": 0, "ns": 2**62 + 1})]) == [2]
    assert "price = " in str(model.summary())
    with pytest.raises(p.DataError, match="no column named 'ns'"):
        model.predict(frame[["b"]])
    with pytest.raises(p.DataError, match="row 1, column b"):
        model.fit(frame.assign(b=pd.array([1, None, 2, 3], "Int64")), y)
    with pytest.raises(p.DataError, match="Reshape"):
        model.fit(frame.b, y)


@pytest.mark.parametrize("model", MODELS)
def test_models_work_in_scikit_learns_tools(model):
    A, b = np.array(X[:30]), np.array(Y[:30])
    assert is_regressor(model())
    assert repr(clone(model(fit_intercept=False))) == f"{model.__name__}(fit_intercept=False)"
    scores = cross_val_score(make_pipeline(StandardScaler(), model()), A, b, cv=KFold(2))
    scaler = StandardScaler().fit(A[15:])
    assert scores[0] == model().fit(scaler.transform(A[15:]), b[15:]).score(
        scaler.transform(A[:15]), b[:15]
    )
    search = GridSearchCV(
        model(), {"fit_intercept": [False, True]}, cv=p.KFold(2), error_score="raise"
    )
    assert search.fit(A, b + 1000 + A[:, 0]).best_params_ == {"fit_intercept": True}


@pytest.mark.parametrize("splitter", [KFold(4, shuffle=True, random_state=1), TimeSeriesSplit(3)])
def test_scikit_learns_splitters_give_its_errors(splitter):
    theirs = cross_val_score(
        linear_model.Ridge(3), X, Y, cv=splitter, scoring="neg_mean_squared_error"
    )
    assert p.cross_validate(p.Ridge(3), X, Y, splitter).errors == close(-theirs)
    assert p.cross_validate(linear_model.Ridge(3), X, Y, splitter).errors == close(-theirs)
    model = p.RidgeCV(np.array([3.0]), splitter, None).fit(X, Y)
    assert p.loads(p.dumps(model)).cv_errors_[0] == close(-theirs)


@pytest.mark.parametrize("weights", [None, W])
@pytest.mark.parametrize("intercept", [True, False])
def test_agreement_with_scikit_learn_and_statsmodels(weights, intercept):
    for ours, theirs in [
        (p.LinearRegression(), linear_model.LinearRegression()),
        (p.Ridge(2.5), linear_model.Ridge(2.5)),
        (p.Lasso(0.7), linear_model.Lasso(0.7, tol=1e-15, max_iter=10**6)),
    ]:
        for model in (ours, theirs):
            model.set_params(fit_intercept=intercept).fit(X, Y, sample_weight=weights)
        assert oracles.coefficients(ours) == close(oracles.coefficients(theirs))
        assert ours.score(X, Y, weights) == close(theirs.score(X, Y, weights))
    model = p.LinearRegression(intercept).fit(X, Y, weights)
    design = sm.add_constant(X) if intercept else np.array(X)
    s, fit = model.summary(), sm.WLS(Y, design, weights or 1).fit()
    for ours, theirs in [
        (s.stderr, fit.bse),
        (s.p_values, fit.pvalues),
        (s.conf_int, fit.conf_int()),
        (
            [s.r_squared, s.adjusted_r_squared, s.aic, s.bic],
            [fit.rsquared, fit.rsquared_adj, fit.aic, fit.bic],
        ),
        ([s.f_statistic, s.f_p_value], [fit.fvalue, fit.f_pvalue]),
        (model.confidence_interval(X), fit.get_prediction().conf_int()),
        (
            model.prediction_interval(X, sample_weight=weights),
            fit.get_prediction().conf_int(obs=True),
        ),
    ]:
        assert np.ravel(ours) == close(np.ravel(theirs))


def test_scaled_penalties_equal_a_scaler_in_a_pipeline():
    for ours, theirs in [
        (p.Ridge(9, scale="std"), linear_model.Ridge(9)),
        (p.Lasso(0.5, "std"), linear_model.Lasso(0.5, tol=1e-15, max_iter=10**6)),
    ]:
        make_pipeline(StandardScaler(), theirs).fit(X, Y)
        assert ours.fit(X, Y).scaled_coef_ == close(theirs.coef_)


def test_local_fits_agree_with_statsmodels():
    rows = [row[:2] for row in X]
    theirs = sm.nonparametric.KernelReg(Y, rows, "cc", bw=[1.5, 1.5]).fit()[0]
    assert p.LocalRegression(1.5).fit(rows, Y).predict(rows) == close(theirs)


@pytest.mark.slow
def test_the_dask_example_equals_one_process(tmp_path):
    pytest.importorskip("dask.distributed")
    header, *lines = (DATA / "abalone.csv").read_text().splitlines()
    paths = [tmp_path / f"{i}.csv" for i in range(4)]
    for i, path in enumerate(paths):
        path.write_text("\n".join([header, *lines[i::4]]))
    table = p.read_table(DATA / "abalone.csv")
    expected = oracles.coefficients(p.LinearRegression().fit(table.X, table.y))
    assert f"In full: {expected}" in output(sys.executable, "examples/many_files.py", *paths)


@pytest.mark.parametrize("unit", ["D", "s", "ms", "ns"])
def test_dates_are_days_since_1970_in_any_unit_and_container(unit):
    days = np.array(["1970-01-02", "1970-01-04", "1970-01-09"], f"datetime64[{unit}]")
    moments = days.astype("datetime64[us]").tolist()
    for rows in (
        {"t": days},
        pd.DataFrame({"t": days.astype("datetime64[ns]")}),
        {"t": [moment.date() for moment in moments]},
        [[moment] for moment in moments],
        days[:, None],
    ):
        model = p.LinearRegression().fit(rows, [3, 7, 17])
        assert (oracles.coefficients(model), model.predict(rows)) == ([1, 2], [3, 7, 17])
        assert model.summary().names[1].endswith(" (days since 1970)")
    with pytest.raises(p.DataError, match="row 1"):
        p.LinearRegression().fit(pd.DataFrame({"t": [moments[0], pd.NaT, moments[2]]}), [1, 2, 3])


def test_frames_with_categories_and_other_libraries_frames():
    arrow, polars = pytest.importorskip("pyarrow"), pytest.importorskip("polars")
    table = p.read_table(DATA / "abalone.csv")
    expected = p.LinearRegression().fit(table.X[:99], table.y[:99]).coef_
    frame = pd.read_csv(DATA / "abalone.csv", float_precision="round_trip")[:99]
    y, columns = frame.pop("rings"), frame.to_dict("list")
    for rows in (
        frame,
        frame.astype({"sex": "category"}),
        arrow.table(columns),
        polars.DataFrame(columns),
    ):
        assert p.LinearRegression().fit(rows, y).coef_ == expected
    with pytest.raises(p.DataError, match="collect"):
        p.LinearRegression().fit(polars.LazyFrame(columns), y)
    celsius = np.array([10.1, 15.3, 20.7, 30.2], "float32")
    pair = {"C": celsius, "F": celsius * 1.8 + 32}
    for rows in (
        pd.DataFrame(pair, dtype="float32[pyarrow]"),
        arrow.table(pair),
        polars.DataFrame(pair),
    ):
        with pytest.raises(p.SingularMatrixError):
            p.LinearRegression().fit(rows, [1, 2, 4, 5])


def test_long_doubles_are_saved_whole():
    rows = [[np.longdouble(i) / 3] for i in range(5)]
    model = p.LocalRegression(1).fit(rows, [1, 3, 4, 8, 9])
    assert p.loads(p.dumps(model)).predict(rows) == model.predict(rows)


@pytest.mark.parametrize("weights", [None, W])
def test_covariance_and_studentised_residuals_agree_with_statsmodels(weights):
    model, roots = p.LinearRegression().fit(X, Y, weights), np.sqrt(weights or np.ones(60))
    fit = sm.OLS(Y * roots, sm.add_constant(X) * roots[:, None]).fit()
    assert np.ravel(model.covariance()) == close(np.ravel(fit.cov_params()))
    theirs = fit.get_influence().resid_studentized_external
    assert model.studentised_residuals(X, Y, weights) == close(theirs)
