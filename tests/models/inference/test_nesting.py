"""`anova` tests a pair of models just when the first lies within the second."""

import itertools
import random

import mpmath
import pytest
from support import close

import purereg as p
from purereg.models.inference import nesting

FORMULAS = """a; a + b; I(a + b); I(a - b/2) + g; a:b + a:g; a + a:g; a:g; a * g; 0 + g; g; 0 + a;
    g + h; g * h; k; log(k); C(k); a:k; a:C(k); a + a^2; I(a * (a + 1)); 0 + g + a:h; a * b;
    1; I(a/2 + 3*b + 1); I(1/k) + g; I(a/b); g:h; 0 + a:g;
    a + b + g; I(a/4) + I(3*b); I((a + b) * (a + b)); a * b + a^2 + b^2"""


def sample():
    rng = random.Random(0)
    data = {name: [round(rng.gauss(0, 1), 2) for _ in range(36)] for name in "aby"}
    levels = list(itertools.product("uvw", "pq", [1, 2, 5])) * 2
    return data | dict(zip("ghk", map(list, zip(*levels))))


def leftover(columns, v):
    """The part of v that is at right angles to the orthonormal columns."""
    for q in columns * 2:
        part = mpmath.fp.fdot(q, v)
        v = [a - part * b for a, b in zip(v, q)]
    return v


def test_nesting_is_judged_by_the_span_of_the_columns():
    data, fits = sample(), []
    for text in FORMULAS.split(";"):
        table = p.from_formula("y ~ " + text.strip(), data)
        basis = []
        for column in [[1.0] * 36] * ("0 +" not in text) + list(zip(*table.design())):
            rest = leftover(basis, column)
            if mpmath.fp.norm(rest) > 1e-9:
                basis.append([v / mpmath.fp.norm(rest) for v in rest])
        rss = mpmath.fp.norm(leftover(basis, data["y"])) ** 2
        fits.append((text, p.LinearRegression().fit(table.X, table.y), basis, rss))
    tested = 0
    for (first, small, few, rss), (second, large, many, least) in itertools.permutations(fits, 2):
        added, left = len(many) - len(few), 36 - len(many)
        if added > 0 and all(mpmath.fp.norm(leftover(many, q)) < 1e-9 for q in few):
            test = p.anova(small, large)
            assert test.df == (added, left), (first, second)
            assert test.f_statistic == close((rss - least) / added / (least / left), 1e-8)
            tested += 1
        else:
            with pytest.raises(p.DataError):
                p.anova(small, large)
    assert tested > 30


def test_columns_of_one_name_and_other_values_are_not_nested():
    data = sample()
    small = p.from_formula("y ~ I(a + b)", data)
    large = p.from_formula("y ~ a + b + g", data | {"a": data["a"][::-1]})
    with pytest.raises(p.DataError, match="lacks I"):
        p.anova(*[p.LinearRegression().fit(each.X, each.y) for each in (small, large)])


def test_faded_rows_have_no_f_test():
    data = sample()
    models = [p.LinearRegression(degree=d).fit({"a": data["a"]}, data["y"]) for d in (1, 2)]
    with pytest.raises(p.DataError, match="forget"):
        p.anova(*[model.forget(0.5) for model in models])


def lines(y, first_weights=None, second_weights=None):
    x = [[i] for i in range(len(y))]
    small = p.LinearRegression().fit(x, y, first_weights)
    return small, p.LinearRegression(degree=2).fit(x, y, second_weights)


def test_equal_weights_may_be_of_any_type_and_models_may_be_loaded():
    # The quadratic contrast explains 25/4, and the cubic one leaves 81/20.
    small, large = lines([0, 1, 0, 6], [3] * 4, [3.0] * 4)
    test = p.anova(p.loads(p.dumps(small)), large)
    assert (test.f_statistic, test.df) == (close(125 / 81), (1, 1))
    assert repr(test) == f"F {125 / 81:.8g} on 1 and 1 degrees of freedom, p 0.431"
    assert test.p_value == close(float(mpmath.acot(mpmath.sqrt(125) / 9) * 2 / mpmath.pi))


@pytest.mark.parametrize(
    ("y", "f", "p_value"),
    [([0, 1, 4, 9], mpmath.inf, 0), ([1, 2, 3, 4], None, None), ([-1, 3, -3, 1], 0, 1)],
)
def test_perfect_and_useless_terms(y, f, p_value):
    test = p.anova(*lines(y))
    assert (test.f_statistic, test.p_value) == (f, p_value)


def test_what_has_no_f_test():
    y = [0, 1, 0, 6, 2]
    small, large = lines(y)
    for first, second, message in [
        (small, lines([0, 1, 0, 5, 3])[1], "differ in their rows"),
        (small, lines([*y, 0], None, [1, 1, 1, 1, 0.5, 0.5])[1], "differ in their rows"),
        (*lines(y, None, [2, 1, 0.5, 1, 0.5]), "differ in their rows"),
        (large, small, r"lacks x0\^2"),
        (small, small, "more terms"),
        (*lines(y[:3]), "fewer than rows"),
        (lines(y)[0].forget(0.5), large, "forget"),
        (small, lines(y)[1].forget(0.5), "forget"),
    ]:
        with pytest.raises(p.DataError, match=message):
            p.anova(first, second)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e9])
@pytest.mark.parametrize(
    "b",
    [
        [1, 0, 0, 0, 2, 0],
        [0, 0, -1, 0, 2, 0],
        [0, 1, 0, 0, 2, 1],
        [0, 0, 2, 0, 2, -1],
        [0, 0, 1, 0, 2, 1e-7],
    ],
)
def test_a_formula_is_not_trusted_if_any_sum_of_its_column_differs(b, unit):
    data = {"a": [0, 1, 0, 2, 5, 0], "b": [0, 0, 1, 0, 2, 0], "y": [4, 1, 0, 3, 9, 0]}
    data = {name: [v * unit for v in column] for name, column in data.items()}
    small = p.from_formula("y ~ I(a + b)", data)
    large = p.from_formula("y ~ a + b", data | {"b": [v * unit for v in b]})
    with pytest.raises(p.DataError, match="lacks I"):
        p.anova(*[p.LinearRegression().fit(each.X, each.y) for each in (small, large)])


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_columns_with_equal_sums_are_not_nested_if_the_larger_model_fits_worse(unit):
    # Swapping b between rows of equal y changes none of b's own sums.
    y = [v * unit for v in (1, 1, 2, 2, 4, 4, 7, 7)]
    a = [0, 3, 1, 0, 2, 5, 4, 1]
    small = p.LinearRegression().fit({"a": a, "b": [1, -2, 1, 2, 2, -1, 3, 7]}, y)
    other = {"a": a, "b": [-2, 1, 1, 2, 2, -1, 7, 3], "c": [1, 0, 0, 0, 0, 0, 0, 0]}
    with pytest.raises(p.DataError, match="fits worse"):
        p.anova(small, p.LinearRegression().fit(other, y))


def test_terms_too_long_to_expand_are_refused(monkeypatch):
    monkeypatch.setattr(nesting, "MOST_MONOMIALS", 8)
    texts = ["y ~ I((a + b + 1) * (a + b + 1))", "y ~ a * b + a^2 + b^2"]
    tables = [p.from_formula(text, sample()) for text in texts]
    with pytest.raises(p.DataError, match="too long"):
        p.anova(*[p.LinearRegression().fit(each.X, each.y) for each in tables])


def test_a_small_f_has_its_own_p_value():
    # With one degree of freedom on each side, √F has Cauchy's distribution.
    test = p.anova(*lines([0, 4, -2, 3]))
    assert test.f_statistic == close(5 / 441)
    assert test.p_value == close(float(mpmath.acot(mpmath.sqrt(5) / 21) * 2 / mpmath.pi))
