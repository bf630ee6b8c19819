"""Figures published elsewhere: NIST's certified values, and Machine Learning in Action's."""

import doctest
import math
import re
import sys
from decimal import Decimal

import pytest
from support import DATA, ROOT, book, output, outside

import purereg
from benchmarks.reference import NIST_SETS, correct_digits, read_abalone, read_nist
from purereg import ForwardStagewise, LinearRegression, LocalRegression, Ridge


def assert_digits(values, figures):
    """Each value, cut to the digits of its figure, is that figure."""
    for value, figure in zip(values, figures.split()):
        assert Decimal(value).quantize(Decimal(figure)) == Decimal(figure)
    assert len(values) == len(figures.split())


@pytest.mark.parametrize(("kind", "digits"), [(float, 13), (Decimal, 14)])
@pytest.mark.parametrize("name", NIST_SETS)
def test_nist(name, kind, digits):
    case = read_nist(name, kind)
    s = LinearRegression(case.intercept, case.degree).fit(case.X, case.y).summary()
    assert min(map(correct_digits, s.estimates, case.estimates)) >= digits
    assert (s.df_model, s.df_resid) == (case.regression[0], case.residual[0])
    pairs = [*zip(s.stderr, case.stderr), (s.residual_sd, case.residual_sd)]
    pairs += [(s.r_squared, case.r_squared), (s.ss_model, case.regression[1])]
    pairs += [(s.rss, case.residual[1]), (s.rss / s.df_resid, case.residual[2])]
    pairs += [(s.ss_model / s.df_model, case.regression[2])]
    if case.regression[3].is_finite():
        pairs.append((s.f_statistic, case.regression[3]))
    else:
        assert s.f_statistic > 1e28
    assert min(correct_digits(*pair) for pair in pairs) >= 13


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_files_read_as_ordinary_tables(name):
    case, table = read_nist(name), purereg.read_table(DATA / "nist" / f"{name.lower()}.csv")
    model = LinearRegression(case.intercept, case.degree).fit(table.X, table.y)
    assert min(map(correct_digits, model.summary().estimates, case.estimates)) >= 13


def test_ex0():
    X, y = book("ex0")
    model = LinearRegression(fit_intercept=False).fit(X, y)
    assert_digits(model.coef_, "3.00774324 1.69532264")
    assert_digits([purereg.correlation(y, model.predict(X))], "0.98647356")
    for intercept in (True, False):
        fits = [LocalRegression(k, intercept).fit(X, y).predict(X[:1])[0] for k in (0.01, 0.5, 1)]
        assert_digits(fits, "3.20366661 3.12201662 3.12204471")


def test_abalone_ridge():
    X, y = read_abalone()
    alphas, scaled, _ = purereg.ridge_path(X, y, scale="variance")
    assert alphas == pytest.approx([math.exp(i - 10) for i in range(30)], rel=1e-15)
    assert_digits(
        scaled[0],
        "0.0430441949 -0.0227416346 0.132140875 0.0207518171 "
        "2.22403745 -0.998952980 -0.117254237 0.166229222",
    )
    assert_digits([scaled[1][4], scaled[2][4]], "2.22403626 2.22403305")
    assert_digits(
        Ridge(0, scale="variance").fit(X, y).scaled_coef_,
        "0.0430442 -0.02274163 0.13214087 0.02075182 2.22403814 -0.99895312 -0.11725427 0.16622915",
    )


def test_abalone_stagewise():
    X, y = read_abalone()
    path = ForwardStagewise(0.01, 200, "variance").fit(X, y).path_
    assert_digits([*path[199], path[198][0]], "0.05 0.00 0.09 0.03 0.31 -0.64 0.00 0.36 0.04")
    path = ForwardStagewise(0.001, 5000, "variance").fit(X, y).path_
    assert_digits(path[4998], "0.044 -0.011 0.120 0.022 2.023 -0.963 -0.105 0.187")
    assert_digits([path[4997][0], path[4999][0]], "0.043 0.043")


@pytest.mark.parametrize(
    ("k", "figures"),
    [
        (0.1, "56.78284474 53680.93061"),
        (1, "429.8905619 573.5261442"),
        (10, "549.1181709 517.5711905"),
    ],
)
def test_abalone_local(k, figures):
    X, y = read_abalone()
    model = LocalRegression(k, fit_intercept=False).fit(X[:99], y[:99])
    spans = (slice(0, 99), slice(100, 199))
    assert_digits([purereg.rss(y[span], model.predict(X[span])) for span in spans], figures)


def test_the_manuals_abalone_examples_need_none_of_the_books_files(monkeypatch):
    page = (ROOT / "docs" / "book.md").read_text(encoding="utf-8")
    [block] = [text for text in re.findall(r"```pycon\n(.*?)```", page, re.S) if "abalone" in text]
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(block, {}, "book.md", "", 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted
    assert not failed


def test_lego():
    from examples import lego

    folder = outside("book/lego")
    X, y = lego.sales(lego.saved_pages(folder))
    assert (len(y), sum(X["new"]), round(sum(y), 2)) == (63, 31, 43180.05)
    model = LinearRegression().fit(X, y)
    assert_digits(
        [model.intercept_, *model.coef_],
        "55319.97008 -27.59282192 -0.02683922335 -11.22084814 2.576040546",
    )
    assert [name for name, _ in model.summary().ranking[:2]] == ["original_price", "year"]
    model = Ridge(alpha=0.5).fit(X, y)
    assert_digits(
        [model.intercept_, *model.coef_],
        "55235.77197 -27.55083093 -0.02691135 -10.88381598 2.57627816",
    )
    assert "63 sales" in output(sys.executable, "examples/lego.py", folder)
