"""A file whose checksum is right is still not trusted."""

import json

import pytest
from edited_files import CODE, FILES, attempt, sealed, use

import purereg as p

DATA = {"x": [1, 2, 4, 7, 9, 3], "g": list("ababab"), "y": [2, 3, 9, 8, 20, 4]}


def saved(model=None):
    table = p.from_formula("y ~ log(x) + g", DATA)
    model = model or p.RidgeCV([1, 2], 2)
    return json.loads(p.dumps(model.fit(table.X, table.y), folds=True))


def test_seeded_edits_give_an_error_or_a_working_model():
    short = [path for path in FILES if path.stat().st_size < 4000]
    opened = [attempt(seed, short) for seed in range(300)]
    assert 20 < sum(opened) < 280


def test_the_checksum_is_the_documented_one():
    for path in FILES:
        content = json.loads(path.read_bytes())
        assert json.loads(sealed(content))["checksum"] == content["checksum"]


def nested(depth):
    return ["abs", nested(depth - 1)] if depth else "x"


def doubled(depth):
    return ["+", doubled(depth - 1), doubled(depth - 1)] if depth else "x"


CALLS = [["eval", "x"], ["log"], ["log", "x", 2], ["+", 1], ["none", "x"], ["none", 1], [[], 1]]
FACTORS = [CODE, ["log", CODE], "g=b", ["log", "g"], None, True, 1.5, {}, [], ["+", 1, 0.5]]
FACTORS += [*CALLS, nested(300), doubled(11), ["^", "x", 10**9]]
FORMULAS = [["y", [[factor], ["g"]], True] for factor in FACTORS]
FORMULAS += [["y", [["x"]]], ["y", ["x"], True], ["y", [[]], True], ["y", [["x"], ["g"]], 1]]
FORMULAS += [[3, [["x"], ["g"]], True], ["y", [["x"], ["g"]] * 1001, True]]
FORMULAS += [["y", [["x"], ["g"], ["g"]], True]]
SUMS = "stream parts 0 1 "


@pytest.mark.parametrize(
    ("path", "value"),
    [("schema formula", formula) for formula in FORMULAS]
    + [
        ("model", "LassoCV"),
        ("parameters scale", "log"),
        ("parameters degree", 0),
        ("parameters cv", {"splitter": "eval", "arguments": [2, 1, 0]}),
        ("schema columns 0 name", "g"),
        ("schema columns 1 levels", ["a", "a"]),
        ("schema degree", 2),
        ("stream folds", 1),
        ("stream folds", 100),
        ("stream seed", -1),
        ("stream parts 1 0", 0),
        (SUMS + "count", 0),
        (SUMS + "denominator", "0x0"),
        (SUMS + "guard_bits", 384),
        (SUMS + "precisions 0", 1 << 19),
        (SUMS + "ranges 0", ["0x2/0x1", "0x1/0x1"]),
        (SUMS + "triangle 1 1", "0x1"),
        (SUMS + "triangle 3 1", hex(1 << 500)),
        ("fit terms", [0, 1]),
        ("fit intercept", False),
        ("fit numerators 1", hex(1 << 9000)),
        ("fit details alpha", {"float": "0x1p999999999999"}),
        ("fit details alpha", -1),
        ("fit details tuning", None),
        ("fit details tuning splits", 3),
        ("fit details tuning notes", [1]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_field_that_does_not_fit_is_refused(path, value):
    content = saved()
    assert p.loads(sealed(content))
    *keys, last = [int(key) if key.isdigit() else key for key in path.split()]
    holder = content
    for key in keys:
        holder = holder[key]
    holder[last] = value
    with pytest.raises(p.DataError, match="damaged or was edited"):
        p.loads(sealed(content))


@pytest.mark.parametrize(("shared", "is_real"), [(-49, True), (-50, True), (-51, False)])
def test_sums_that_no_rows_could_have_are_refused(shared, is_real):
    """Three columns can all have a correlation of −1/2 with each other, but none lower."""
    content = json.loads(p.dumps(p.Lasso().fit([[1, 0], [0, 1], [2, 2]], [1, 2, 4])))
    triangle = [[3], [0, 100], [0, shared, 100], [0, shared, shared, 100]]
    content["stream"]["parts"][0][1]["triangle"] = [list(map(hex, row)) for row in triangle]
    assert use(sealed(content)) == is_real


@pytest.mark.parametrize("name", [CODE, f"*/ {CODE}; /*", f'"""\n{CODE}\n', f"\r{CODE}\\"])
def test_a_name_that_is_changed_throughout_stays_text(name):
    content = saved(p.LinearRegression())
    content["schema"]["formula"][0] = ["log", "y"]
    text = json.dumps(content)
    for old in ('"x"', '"y"', '"b"'):
        changed = sealed(json.loads(text.replace(old, json.dumps(name))))
        assert p.export(p.loads(changed))
        assert use(changed)
