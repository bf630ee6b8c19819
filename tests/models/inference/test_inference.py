import itertools

import mpmath
import oracles
import pytest
from support import close

import purereg as p
from purereg.methods import distributions
from purereg.methods.distributions import f_tail, t_critical, t_tail


def beta_tail(f, df_model, df_resid):
    """The incomplete beta function by its hypergeometric series, or by mpmath's own."""
    with mpmath.workdps(60):
        a, b = mpmath.mpf(df_resid) / 2, mpmath.mpf(df_model) / 2
        x = df_resid / (df_resid + df_model * mpmath.mpf(f))
        if df_resid < 5000:
            return mpmath.betainc(a, b, 0, x, regularized=True)
    with mpmath.workdps(400):
        y = df_model * mpmath.mpf(f) / (df_resid + df_model * mpmath.mpf(f))
        front = (1 - y) ** a * y**b / (b * mpmath.beta(a, b))
        return 1 - front * mpmath.hyp2f1(a + b, 1, b + 1, y, maxterms=10**6)


@pytest.mark.parametrize("df", [1, 2, 5, 38, 41, 4167, 10**6, 10**8])
def test_tails_match_mpmath_down_to_1e_300(df):
    smallest = 1
    for t in [1e-9, 0.3, 0.99, 1.01, 2, 5, 12, 30, 37, 40, 1e3, 1e7, 1e50, 1e140, 1e299]:
        if df < 5000 or t < 38:
            expected = beta_tail(mpmath.mpf(t) ** 2, 1, df)
            if expected > 1e-300:
                assert t_tail(-t, df) == close(float(expected), 1e-10)
                smallest = min(smallest, expected)
    assert smallest < 1e-190
    for df_model, f in itertools.product([1, 2, 9, 200], [0.01, 0.9, 1.1, 3, 9, 150, 1e12]):
        if df < 5000 or f * df_model < 2000:
            expected = beta_tail(f, df_model, df)
            if expected > 1e-300:
                assert f_tail(f, df_model, df) == close(float(expected), 1e-10)


@pytest.mark.parametrize(("level", "df"), [(0.95, 1), (0.95, 30), (0.5, 3), (0.999999, 4000)])
def test_critical_values(level, df):
    assert float(beta_tail(t_critical(level, df) ** 2, 1, df)) == close(1 - level, 1e-10)


@pytest.mark.parametrize("df", [3, 30, 1000])
def test_newtons_method_finds_a_critical_value_in_few_steps(df, monkeypatch):
    steps = []
    monkeypatch.setattr(distributions, "t_tail", lambda t, df: steps.append(t) or t_tail(t, df))
    t_critical(0.9, df)
    assert len(steps) <= 10


@pytest.mark.parametrize(("a", "b"), [(20, 20), (20, 21.5), (0.5, 20), (0.5, 0.5)])
def test_the_beta_function_is_right_where_stirlings_series_is_weakest(a, b):
    with mpmath.workdps(30):
        expected = float(mpmath.log(mpmath.beta(a, b)))
    assert distributions._log_beta(a, b) == close(expected, 0, 3e-14)


@pytest.mark.parametrize("seed", range(12))
def test_the_summary_matches_mpmath(seed):
    X, y, w = oracles.hard_problem(seed, [2, 8][seed % 2])
    X, y, w = X[1:], y[1:], w and w[1:]
    model = p.LinearRegression().fit(X, y, w)
    s, n, k, weights = model.summary(0.9), len(y), len(X[0]) + 1, w or [1] * len(y)
    with mpmath.workdps(150):
        roots = [mpmath.sqrt(v) for v in weights]
        A = mpmath.matrix([[r * v for v in [1, *row]] for row, r in zip(X, roots)])
        b = mpmath.matrix([r * v for v, r in zip(y, roots)])
        inverse = (A.T * A) ** -1
        beta, hat = inverse * A.T * b, A * inverse * A.T
        r = b - A * beta
        rss = (r.T * r)[0]
        s2, exact = rss / (n - k), oracles.expand(weights)

        def squares(column):
            value = oracles.variance(oracles.expand(column), exact) * sum(exact)
            return mpmath.mpf(value.numerator) / value.denominator

        errors = [mpmath.sqrt(s2 * inverse[j, j]) for j in range(k)]
        unit = A * mpmath.diag([1 / mpmath.norm(A[:, j]) for j in range(k)])
        singular_values = mpmath.svd_r(unit, compute_uv=False)
        deviance = n * (mpmath.log(2 * mpmath.pi * rss / n) + 1) - sum(map(mpmath.log, weights))
        t, h = t_critical(0.9, n - k), [hat[i, i] for i in range(n)]
        at_first = (A * beta)[0] / roots[0]
        for ours, theirs in [
            (s.stderr, errors),
            (s.t_values, [c / e for c, e in zip(beta, errors)]),
            (s.p_values, [beta_tail((c / e) ** 2, 1, n - k) for c, e in zip(beta, errors)]),
            (s.conf_int[1], [beta[1] - t * errors[1], beta[1] + t * errors[1]]),
            (s.vif[1:], [inverse[j, j] * squares(c) for j, c in enumerate(zip(*X), 1)]),
            ([s.adjusted_r_squared], [1 - s2 * (n - 1) / squares(y)]),
            ([s.f_statistic], [(squares(y) - rss) / (k - 1) / s2]),
            ([s.aic, s.bic], [deviance + 2 * k, deviance + mpmath.log(n) * k]),
            ([s.condition_number], [max(singular_values) / min(singular_values)]),
            (model.leverage(X, w), h),
            (
                model.cooks_distance(X, y, w),
                [e**2 * v / (k * s2 * (1 - v) ** 2) for e, v in zip(r, h)],
            ),
            (
                model.confidence_interval(X[:1], 0.9)[0][1:],
                [at_first + t * mpmath.sqrt(s2 * h[0] / weights[0])],
            ),
            (
                model.prediction_interval(X[:1], 0.9, [4])[0][:1],
                [at_first - t * mpmath.sqrt(s2 * (h[0] / weights[0] + 0.25))],
            ),
        ]:
            assert list(ours) == close([float(value) for value in theirs])


@pytest.mark.parametrize(
    "model", [p.RidgeCV(), p.LassoCV(), p.ForwardStagewise(), p.LocalRegression()]
)
def test_other_models_rank_features_in_any_units_and_give_no_p_values(model):
    X, _ = oracles.plain_problem(0)
    y = [5 * b + a + (i % 3) / 9 for i, (a, b, _) in enumerate(X)]
    summary = model.fit(X, y).summary()
    assert [name for name, _ in summary.ranking] == ["x1", "x0", "x2"]
    assert (summary.p_values, summary.r_squared) == (None, close(model.score(X, y)))
    assert summary.correlation == close(p.correlation(y, model.predict(X)))
    other = model.fit([[a / 1e6, b * 1e6, c] for a, b, c in X], y).summary()
    assert dict(other.ranking) == close(dict(summary.ranking), 1e-6)


@pytest.mark.parametrize("stretch", [0, 1e-9, 1e-7, 1e-4])
def test_the_condition_number_with_nearly_equal_eigenvalues(stretch):
    # Two pairs of columns, with correlations c and d, have the eigenvalues 1 ± c and 1 ± d.
    X = [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1 + stretch], [0, 0, 0, 1]]
    d = (1 + stretch) / (1 + (1 + stretch) ** 2) ** 0.5
    summary = p.LinearRegression(fit_intercept=False).fit(X, [1, 2, 3, 4]).summary()
    assert summary.condition_number == close(((1 + d) / (1 - d)) ** 0.5, 1e-10)


def test_perfect_and_constant_fits():
    perfect = p.LinearRegression().fit([[1], [2], [4]], [2, 4, 8])
    assert (perfect.summary().t_values, perfect.summary().p_values) == (
        [None, float("inf")],
        [None, 0],
    )
    assert perfect.cooks_distance([[1]], [2]) == [None]
    assert p.LinearRegression().fit([[1], [2], [4]], [3, 3, 3]).summary().r_squared is None
    with pytest.raises(p.DataError, match="more rows"):
        p.LinearRegression().fit([[1], [2]], [1, 3]).prediction_interval([[1]])
    for level in (0, 1, 95):
        with pytest.raises(p.DataError, match="level"):
            perfect.summary(level)
