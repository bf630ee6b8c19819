"""A file and the same table as a frame give the same model, or one of them is refused."""

import csv
import random
from datetime import date, datetime, timedelta

import pytest
from support import close

import purereg as p

ROWS = 40
DAYS = [date(2024, 1, 1) + timedelta(7 * i) for i in range(ROWS)]
# Each makes the cell of row i. The first few are plain, and no library's frame of them is refused.
CELLS = {
    "x": lambda rng, i: round(rng.gauss(0, 3), 2),
    "count": lambda rng, i: rng.randrange(20),
    "kind": lambda rng, i: rng.choice(["red", "green", "blue"]),
    "flag": lambda rng, i: rng.random() < 0.5,
    "name": lambda rng, i: f"{rng.choice(['Ann', 'Bo'])} {chr(65 + i % 26)}{chr(97 + i // 26)}",
    "same": lambda rng, i: "north",
    "always": lambda rng, i: True,
    "id": lambda rng, i: 100 + 3 * i,
    "obs": lambda rng, i: i + 1,
    "NO2": lambda rng, i: rng.randrange(10, 90),
    "pair": lambda rng, i: f"s{chr(97 + i // 2)}",
    "day": lambda rng, i: DAYS[i],
    "week": lambda rng, i: DAYS[i % 4],
    "stamp": lambda rng, i: datetime(2024, 1, 1) + timedelta(seconds=rng.randrange(10**6)),
    "month": lambda rng, i: f"2024-0{1 + i % 3}",
    "compact": lambda rng, i: int(DAYS[i].strftime("%Y%m%d")),
    "answer": lambda rng, i: rng.choice(["yes", "no", "yes", "no", "?"]),
    "region": lambda rng, i: rng.choice(["EU", "AS", "NA"]),
    "drive": lambda rng, i: rng.choice(["4", "f", "r"]),
    "dose": lambda rng, i: rng.choice(["5 mg", "10 mg", "20 mg"]),
    "price": lambda rng, i: f"{rng.randrange(1000, 9000):,}.5",
}
PLAIN = list(CELLS)[:11]
LIBRARIES = ["dict", "records", "pandas", "polars", "pyarrow"]


def random_table(seed, names):
    rng = random.Random(seed)
    table = {}
    for name in ["x", *rng.sample(names[1:], 3)]:
        share = rng.choice([0, 0, 0.1])
        cells = [CELLS[name](rng, i) for i in range(ROWS)]
        table[name] = [None if rng.random() < share else cell for cell in cells]
    return table | {"y": [round(rng.uniform(1, 9), 2) for _ in range(ROWS)]}


def written(path, table):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(table), *zip(*table.values())])
    return path


def frames(library, table, path):
    """The table with Python's types, and as the library itself reads the file."""
    if library == "dict":
        return [table]
    if library == "records":
        return [[dict(zip(table, row)) for row in zip(*table.values())]]
    module = pytest.importorskip(library)
    if library == "pyarrow":
        return [module.table(table), pytest.importorskip("pyarrow.csv").read_csv(path)]
    return [module.DataFrame(table), module.read_csv(path)]


def outcome(read, *arguments, **options):
    """The columns, rows and coefficients of a model that notices any change of coding."""
    try:
        table = read(*arguments, **options)
        model = p.Ridge(1).fit(table.X, table.y)
    except p.DataError:
        return None
    return [name.partition("=")[0] for name in table.term_names], len(table.y), model.coef_


@pytest.mark.accelerated
@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("seed", range(20))
def test_a_formula_means_the_same_for_a_file_and_a_frame(seed, library, tmp_path):
    is_plain = seed < 6
    table = random_table(seed, PLAIN if is_plain else list(CELLS))
    path = written(tmp_path / "t.csv", table)
    _, first, second, third, _ = table
    for formula in ("y ~ .", f"y ~ x * {first}", f"y ~ 0 + {second}", f"y ~ x + factor({third})"):
        expected = outcome(p.read_table, path, formula=formula)
        for frame in frames(library, table, path):
            found = outcome(p.from_formula, formula, frame)
            if is_plain and formula == "y ~ .":
                assert found and expected
            if found and expected:
                assert found == expected, formula


@pytest.mark.parametrize("seed", range(40))
def test_fit_uses_the_columns_that_a_file_would(seed, tmp_path):
    """Columns of a date type are the caller's word, as --features is, so dates are text here."""
    table = random_table(seed, list(CELLS))
    rows = [row for row in zip(*table.values()) if None not in row]
    table = {name: list(cells) for name, cells in zip(table, zip(*rows))}
    path = written(tmp_path / "t.csv", table)
    y = table.pop("y")
    X = {name: [str(c) if isinstance(c, date) else c for c in table[name]] for name in table}
    try:
        file = p.read_table(path)
        model = p.Ridge(1).fit(X, y)
    except p.DataError:
        assert not set(table) <= set(PLAIN) - {"id", "obs"}
    else:
        assert model.predict(X) == p.Ridge(1).fit(file.X, file.y).predict(file.X)


@pytest.mark.parametrize("cells", [DAYS, DAYS[:4] * 10, ["10:30", "11:45"] * 20])
def test_dates_as_text_never_become_levels_unasked(cells):
    data = {"date": list(map(str, cells)), "y": range(ROWS)}
    with pytest.raises(p.DataError, match="dates as text"):
        p.from_formula("y ~ date", data)
    assert len(p.from_formula("y ~ C(date)", data).categories["date"]) == len(set(cells))


def test_a_dot_leaves_out_labels_and_asks_about_dates():
    data = {"id": [7, 8, None, 12], "x": [1, 2, 4, 8], "name": ["a", None, "c", "d"], "y": range(4)}
    table = p.from_formula("y ~ .", data)
    assert (table.names, table.skipped, table.notes) == (["x"], 0, ["Left out, as row labels: id."])
    assert p.from_formula("y ~ . + id", data).names == ["id", "x"]
    with pytest.raises(p.DataError, match="day may be there only to date the rows"):
        p.from_formula("y ~ .", data | {"day": DAYS[:4]})
    with pytest.raises(p.DataError, match="id holds row labels"):
        p.Ridge().fit({"id": [7, 8, 9, 12], "x": data["x"]}, range(4))


def test_digits_that_spell_dates_are_refused_until_their_type_says_what_they_are():
    digits = [20240130, 20240131, 20240201]
    with pytest.raises(p.DataError, match="may hold dates"):
        p.LinearRegression().fit({"day": digits}, digits)
    assert p.LinearRegression().fit({"day": list(map(float, digits))}, digits).coef_ == [1]
    assert p.LinearRegression().fit({"n": [*digits, 20249999]}, [*digits, 20249999]).coef_ == [1]


@pytest.mark.parametrize("gap", ["NA", ".", "?"])
def test_factor_makes_no_level_of_a_gap(gap):
    data = {"x": [1, 3, 2, 7, 4, 5, 3], "y": [1, 2, 3, 4, 4, 4, 3]}
    g = ["a", "b", None, "b", "a", None, "a"]
    table = p.from_formula("y ~ x + factor(g)", data | {"g": g})
    slope = p.LinearRegression().fit(table.X, table.y).coef_[0]
    assert (len(table.y), slope) == (5, close(13 / 19))
    data["g"] = [level or gap for level in g]
    for formula in ("y ~ x + factor(g)", "y ~ x + g", "y ~ ."):
        with pytest.raises(p.DataError, match="may be a gap or a level"):
            p.from_formula(formula, data)
    data["g"] = pytest.importorskip("pandas").Categorical(data["g"])
    assert gap in p.from_formula("y ~ x + factor(g)", data).categories["g"]


@pytest.mark.parametrize("levels", [["a", "b"], [True, False]])
def test_a_column_whose_other_level_goes_with_a_gap_gives_its_rows_back(levels, tmp_path):
    usual, other = levels
    data = {"x": [1, 2, 4, 8, 9, None], "g": [usual] * 4 + [None, other], "y": [1, 3, 2, 7, 8, 5]}
    found = outcome(p.from_formula, "y ~ .", data)
    assert found == outcome(p.read_table, written(tmp_path / "t.csv", data), formula="y ~ .")
    assert found[:2] == (["x"], 5)
