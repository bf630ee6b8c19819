"""`anova` tests a pair of models just when the first lies within the second."""

import itertools
import random

import mpmath
import pytest
from support import close

import purereg as p

FORMULAS = """a; a + b; I(a + b); I(a - b/2) + g; a:b + a:g; a + a:g; a:g; a * g; 0 + g; g; 0 + a;
    g + h; g * h; k; log(k); C(k); a:k; a:C(k); a + a^2; I(a * (a + 1)); 0 + g + a:h; a * b"""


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
