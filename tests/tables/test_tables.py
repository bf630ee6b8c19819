import os
import random
import subprocess
import sys
import tracemalloc
from fractions import Fraction
from pathlib import Path

import pytest
from spellings import SPELLINGS, text

from purereg.errors import DataError
from purereg.models import progress
from purereg.models.data.coding import MAX_LEVELS
from purereg.models.data.columns import DAYS, SECONDS, CategoryColumn, DateColumn, NumberColumn
from purereg.tables import body, cells, open_table, read_table
from purereg.tables.new_rows import open_for_prediction
from purereg.tables.shape import MAX_COLUMNS
from purereg.tables.source import MAX_LINE

ROOT = Path(__file__).parents[2]
LONG = "x,y\n" + "1.5,2\n" * 5000
KINDS = "kind,x,y\na,1,2\nb,2,3\na,3,5\nb,4,4\n"


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def contents(table):
    return table.names, table.target, table.categories, table.X, table.y, table.skipped


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", ["abalone", "longley", "synthetic_sensor", "synthetic_wave"])
def test_every_spelling_gives_the_clean_table(save, name, spelling):
    lines = (ROOT / "data" / f"{name}.csv").read_text().splitlines()[:105]
    rows = [line.split(",") for line in lines]
    clean = read_table(save(text(rows)))
    assert clean.y == [float(row[-1]) for row in rows[1:]]
    assert not clean.notes
    assert contents(read_table(save(SPELLINGS[spelling](rows)))) == contents(clean)


def test_abalone():
    table = read_table(ROOT / "data" / "abalone.csv")
    assert table.X.columns[:3] == ["sex=I", "sex=M", "length"]
    assert table.categories == {"sex": ["F", "I", "M"]}
    assert table.X[0] == (0, 1, 0.455, 0.365, 0.095, 0.514, 0.2245, 0.101, 0.15)
    assert (len(table.X), table.y.name, table.y[0], table.weights) == (4177, "rings", 15, None)


@pytest.mark.parametrize("seed", range(100))
def test_random_tables_come_back(save, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(body, "LINES_PER_BLOCK", rng.choice([8, 13, 2048]))
    monkeypatch.setattr(body, "SMALL_FILE", rng.choice([2000, 1 << 19]))
    names = rng.sample(["a", "größe", "温度", "цена", "x_1", "b2"], rng.randint(2, 6))
    places = [rng.choice([0, 1, 2, 4]) for _ in names]
    sizes = [10 ** rng.randint(0, 7) for _ in names]
    rows = [
        [f"{rng.uniform(-size, size):.{digits}f}" for size, digits in zip(sizes, places)]
        for _ in range(rng.randint(4, 60))
    ]
    spelling = rng.choice(sorted(SPELLINGS))
    if "thousands" not in spelling and spelling not in ("apostrophes", "exponents"):
        rng.choice(rows)[rng.randrange(len(names))] = "NA"
    expected = [tuple(map(float, row)) for row in rows if "NA" not in row]
    table = read_table(save(SPELLINGS[spelling]([names, *rows])))
    assert [*table.names, table.target] == names
    assert [(*row, y) for row, y in zip(table.X, table.y)] == expected
    assert table.skipped == len(rows) - len(expected)


@pytest.mark.parametrize("mark", ".,")
def test_the_fast_path_agrees_with_the_careful_one(mark):
    rng = random.Random(1)
    pieces = ["0", "1", "25", "000", ".", ",", "e", "e-400", "-", "_", " ", "nan", "inf", "9" * 16]
    for _ in range(20_000):
        cell = "".join(rng.choices(pieces, k=rng.randint(1, 4)))
        if fast := cells.clean_numbers([cell], mark):
            assert repr(fast[0]) == repr(cells.number(cell, mark)), cell


READINGS = [
    ("1\t2\t4\n1\t3\t5\n", {}, ["x1", "x2"], [(1, 2), (1, 3)], ""),
    ("1,2\n2,4\n3,6\n4,8\n", {}, ["x1"], [(1,), (2,), (3,), (4,)], ""),
    ("M,1,2\nF,2,3\nM,3,5\n", {}, ["x1=M", "x2"], [(1, 1), (0, 2), (1, 3)], ""),
    ("1,5;2,5\n3,5;4\n", {}, ["x1"], [(1.5,), (3.5,)], ""),
    ("0,1\n5,6\n", {"header": True}, ["0"], [(5,)], ""),
    ("0,1\n5,6\n", {"header": False}, ["x1"], [(0,), (5,)], ""),
    (",0,1\n0,5,6\n1,7,9\n", {}, ["0"], [(5,), (7,)], "row labels"),
    ("#,x,y\n1,5,6\n2,7,9\n", {}, ["x"], [(5,), (7,)], "row labels"),
    ("x;y\n1.234;2\n", {"decimal": ","}, ["x"], [(1234,)], ""),
    ("x;y\n1.234;2\n", {"decimal": "."}, ["x"], [(1.234,)], ""),
    ("x y\n1.234 2\n", {}, ["x"], [(1.234,)], ""),
    ('x,y\n"12,34,567",2.5\n', {}, ["x"], [(1234567,)], ""),
    ("x,y\n０．５,2\n", {}, ["x"], [(0.5,)], ""),
    (
        "x,y\n9007199254740993,1\n1e300,2\n",
        {"missing": "none"},
        ["x"],
        [(2**53 + 1,), (1e300,)],
        "",
    ),
    ("x,y\n5e-324,1\n0e-999,2\n", {}, ["x"], [(5e-324,), (0,)], ""),
    ("x;y\n0,1;1\n", {"exact": True}, ["x"], [(Fraction(1, 10),)], ""),
    ("x,y\n1,2\n,3\n4,NA\n#N/A,1\n", {}, ["x"], [(1,)], "3 rows are left out"),
    ("x,z,y\n1,,2\n3,5,4\n", {"features": "x"}, ["x"], [(1,), (3,)], ""),
    ("x,z,y\n1,,2\n3,,4\n", {}, ["x"], [(1,), (3,)], "z is left out: it holds no values"),
    ("x,z,y\n1,a,2\n3,,4\n", {}, ["x"], [(1,), (3,)], "z is left out: it holds the same"),
    ("x,y\n1,2\n# 3,4\n5,6\n", {}, ["x"], [(1,), (5,)], ""),
    ("x,x\n1,2\n", {}, ["x"], [(1,)], "also named x"),
    ("a,,,d\n1,2,3,4\n", {}, ["a", "x2", "x3"], [(1, 2, 3)], ""),
    ("x,x,y\n1,2,3\n", {}, ["x", "x.2"], [(1, 2)], "also named x"),
    ('"a, b",C c,y\n1,2,3\n', {"features": "cc, a, b"}, ["C c", "a, b"], [(2, 1)], ""),
    ("a,1,c\n4,5,7\n", {"header": True, "features": ["1", 1]}, ["1", "a"], [(5, 4)], ""),
    ("a,b,c\n4,5,7\n", {"target": "-3"}, ["b", "c"], [(5, 7)], ""),
    ("n,y\nAl,1\nBo,2\n", {"features": "n"}, ["n=Bo"], [(0,), (1,)], ""),
    ("n,y\n4,1\n6,2\nNA,3\n", {"categorical": "n"}, ["n=6"], [(0,), (1,)], "line 4"),
    (
        "d,y\n1970-01-03,1\n1970-01-01T12:00Z,2\n",
        {"features": 1},
        ["d (days since 1970)"],
        [(2,), (0.5,)],
        "days",
    ),
    (KINDS + "NA,5,6\n", {}, ["kind=b", "x"], None, "--categorical kind"),
    (KINDS + "NA,5,6\n", {"categorical": "kind"}, ["kind=a", "kind=b", "x"], None, ""),
    (KINDS + "A,5,6\n", {"categorical": "kind"}, ["kind=a", "kind=b", "x"], None, ""),
    (KINDS + "D,5,\nc,,1\n", {}, ["kind=b", "x"], None, "2 rows"),
    ("x,k,y\n1,good,2\n2,good,3\n3,average,5\n", {}, ["x", "k=good"], None, ""),
    (KINDS + "c,0,1\n", {"weights": "x"}, ["kind=b"], None, ""),
    (KINDS + "total,1,1\ntotal,2,7\n", {"skip": "none"}, ["kind=b", "kind=total", "x"], None, ""),
    ("é,y\n1,2\n".encode("cp1252"), {"encoding": "cp1252"}, ["é"], [(1,)], ""),
    ("é\ty\n1\t2\n".encode("utf-16"), {"encoding": "utf-16"}, ["é"], [(1,)], ""),
    ("x,y,w\n1,2,3\n", {"weights": "w"}, ["x"], [(1,)], ""),
    ("y,x\n1,2\n", {"features": "x"}, ["x"], [(2,)], ""),
    ("time,temp\nh,K\n1,2\n3,4\n", {}, ["time"], [(1,), (3,)], "row of units"),
    ("k,y\nMarket 1,1\nMarket 1,2\nDecaf 2,3\n", {}, ["k=Market 1"], None, ""),
    ("k,y\né,1\ne\u0301,2\na,3\n", {}, ["k=é"], [(1,), (1,), (0,)], ""),
    ("a;b c\n1 2\n", {"separator": "space"}, ["a;b"], [(1,)], ""),
]


@pytest.mark.parametrize(("content", "options", "names", "rows", "note"), READINGS)
def test_readings(save, content, options, names, rows, note):
    table = read_table(save(content), **options)
    assert table.names == names
    assert rows is None or rows == table.X
    assert note in " ".join(table.notes) if note else not table.notes


REFUSALS = [
    ("", {}, "empty"),
    ("x,y\n", {}, "no rows"),
    ("x\n1\n2\n", {}, "no feature"),
    ("x,y\n1,\n,2\n", {}, "too few rows.*y lacks 1, x lacks 1"),
    ("x,y\n1,\n2,\n", {}, "y holds no values.*--target"),
    ("x,y\n1,a\n2,b\n", {}, "y holds categories.*--target"),
    ("x,y\n1o,2\n3,4\n", {}, "line 2, column x: '1o'"),
    ("k,y\na,oops\nb,4\na,5\n", {}, "line 2, column y: 'oops'"),
    ("x,y\n1,2\nl,3\nl,4\n", {}, "line 3, column x: 'l'.*--categorical x"),
    ("x,y\nERR,ERR\n1,2\n3,4\n", {}, "Pass --skip 2 if it is line 1"),
    ("x,z,y\na,b,c\n1,2,3\n4,5,6\n", {}, "Pass --skip 2 if it is line 1"),
    ("x,y\n#DIV/0!,2\n3,4\n", {}, "line 2, column x"),
    ("x,y\n5 kg,2\n6 kg,4\n5 kg,1\n", {}, "line 2, column x: '5 kg'"),
    ("x,y\n1,2\n3,5\n4 6\n", {}, "line 4 has 1 cells"),
    ("x,y\n$5,2\n$6,4\n$5,1\n", {}, "line 2, column x"),
    ('n,x,y\n"a\nb",1,2\nc,1_0,3\n', {}, "line 4, column x: '1_0'"),
    (LONG + "1.5.,2\n", {}, "line 5002, column x"),
    (LONG + "x,y\n1,2\n", {}, "line 5002, column y"),
    (LONG + "inf,2\n", {}, "line 5002, column x.*range"),
    ("x,y\n1e999,2\n", {}, "line 2, column x.*range"),
    ("x,y\n1,2e-999\n", {}, "line 2, column y.*range"),
    ("x,w,y\n1,1,2\n3,-1,4\n", {"weights": "w"}, "line 3, column w.*negative"),
    ("x,y\n1,2\n3\n4,5\n", {}, "line 3 has 1 cells"),
    (LONG + "1,5,2\n", {}, "line 5002 has 3 cells"),
    ("1,2\n1,2,3\n4,5,6\n", {}, "line 1 has 2 cells"),
    ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "line 1 has 2 names"),
    ("x,y\n1.5,2,3\n3.5,4,5\n", {}, "line 1 has 2 names for 3 cells"),
    ('x,y,n\n1,2,a\n3,4,"b\n5,6,c\n', {"target": "y"}, "line 3 has a misplaced or unclosed quote"),
    ("x;y\n1.234;2\n", {}, "line 2, column x: '1.234'.*--decimal"),
    ('x,y\n"1,234",2\n', {}, "line 2, column x: '1,234'.*--decimal"),
    ("x\ty\n1.234\t2.345\n1,5\t3.456\n", {}, "line 2, column x.*--decimal"),
    ("x;y\n1,5;2,5\n2.5;3\n", {}, "line 3, column x.*decimal mark"),
    ("0,1,2\n5,6,8\n", {}, "line 1.*--header"),
    ("1o,2,3\n5,6,8\n", {}, "line 1, '1o,2,3'"),
    ("o1,2,3\n5,6,8\n", {}, "line 1.*--header"),
    ("M,oops\nF,2\nM,3\n", {}, "line 1.*--header"),
    ("name,2019,2020\na,1,2\nb,4,3\nc,2,2\n", {}, "line 1.*--header"),
    ("1,2,3\n.5,1.5,2.5\n4.5,3.5,2.5\n1.5,2.5,7.5\n", {}, "line 1.*--header"),
    ("d,y\n01/02/2024,1\n", {"features": "d"}, "line 2, column d.*--date-format"),
    (KINDS + "A,5,6\n", {}, "line 6.*only in case.*--categorical kind"),
    (KINDS, {"skip": "0"}, "--skip"),
    (KINDS, {"skip": "4-2"}, "--skip"),
    (KINDS, {"skip": "x"}, "--skip"),
    (KINDS, {"exclude": "y", "target": "y"}, "two roles"),
    (KINDS, {"exclude": "x", "formula": "y ~ log(x)"}, "x has two roles"),
    (KINDS, {"encoding": "idna"}, "--encoding"),
    (KINDS, {"target": "z"}, "--target 'z'.*kind, x, y"),
    (KINDS, {"features": [0]}, "from 1 to 3"),
    (KINDS, {"features": "x,y", "target": "y"}, "y has two roles"),
    ("Ab,aB,y\n1,2,3\n", {"target": "ab"}, "several columns"),
    (KINDS.replace("x", "kind=b"), {}, "Rename"),
    (KINDS, {"separator": "::"}, "--separator"),
    (KINDS, {"decimal": ";"}, "--decimal"),
    (KINDS, {"encoding": "klingon"}, "--encoding"),
    ((LONG + "é,1\n").encode("cp1252"), {}, "UTF-8.*--encoding"),
    (KINDS.encode("utf-16"), {}, "UTF-8.*--encoding"),
    (KINDS.encode("utf-16-le"), {}, "UTF-8.*--encoding"),
    (b"PK\x03\x04\x14\x00rest", {}, "save it as CSV"),
    ("day,temp\n1,20,5\n2,21,7\n3,23,1\n", {}, "line 1 has 2 names for 3 cells"),
    ("n,x,y\nA,1,2\nB,2,4\nTotal,3,6\nCount,2,2\n", {}, "line 4, column n: 'Total' looks like"),
    ("n,x,y\nMean,2,3\nA,1,2\nB,3,4\n", {}, "line 2, column n: 'Mean' looks like"),
    ("z,y\n5kg,2\n6kg,4\n5kg,7\n", {}, "'5kg' is not a number.*--categorical"),
    (b"\xd0\xcf\x11\xe0rest", {}, "save it as CSV"),
    ("1," * MAX_COLUMNS + "1\n", {}, "limit of 10,000 columns"),
    ("x,y\n" + "1" * (MAX_LINE + 1), {}, "line 2 is longer than 1,000,000"),
    ('x,y\n1,2\n"' + "1,2\n" * 50_000, {}, "quote"),
    ("k,y\n" + "".join(f"k{i // 3},1\n" for i in range(3 * MAX_LEVELS + 1)), {}, "limit of 500"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_refusals(save, content, options, message):
    with pytest.raises(DataError, match=message):
        read_table(save(content), **options)


def test_tables_at_the_limits_are_read(save):
    assert len(read_table(save("1," * (MAX_COLUMNS - 1) + "1\n")).names) == MAX_COLUMNS - 1
    levels = "k,y\n" + "".join(f"k{i // 2},1\n" for i in range(2 * MAX_LEVELS))
    assert len(read_table(save(levels)).names) == MAX_LEVELS - 1


def test_a_huge_line_is_not_read(save):
    path = save(b"1," * 20 * MAX_LINE)
    tracemalloc.start()
    with pytest.raises(DataError, match="line 1 is longer"):
        read_table(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * MAX_LINE


def test_what_only_late_rows_show(save, monkeypatch):
    monkeypatch.setattr(body, "SMALL_FILE", 1000)
    table = read_table(
        save("k;x;z;y\n" + "b;1.234;;2\n" * 5000 + "a;1,5;7,5;2\nb;1.234;8,5;3\n" * 2)
    )
    assert (table.X, table.skipped) == ([(0, 1.5, 7.5), (1, 1234, 8.5)] * 2, 5000)


def test_blocks_can_be_read_again_and_report_progress(save, monkeypatch):
    reports = []
    monkeypatch.setattr(body, "SMALL_FILE", 1000)
    monkeypatch.setattr(progress, "listeners", [lambda *report: reports.append(report)])
    path = save(LONG + "NA,1\n")
    with open_table(path) as reader:
        for _ in range(2):
            sizes = [len(block.y) for block in reader.blocks()]
            assert (sum(sizes), reader.skipped, len(reader.notes)) == (5000, 1, 1)
            assert max(sizes) < 2 * body.LINES_PER_BLOCK
    assert reports[-1] == ("reading", path.stat().st_size, path.stat().st_size)


@pytest.mark.parametrize("source", ["-"] + ["/dev/stdin"] * os.path.exists("/dev/stdin"))
def test_pipes(source):
    code = f"from purereg.tables import read_table; print(read_table({source!r}).y)"
    printed = subprocess.check_output([sys.executable, "-c", code], input=KINDS.encode(), cwd=ROOT)
    assert printed.strip() == b"[2.0, 3.0, 5.0, 4.0]"


COLUMNS = {
    "k": CategoryColumn("k", ["EU", "NA"]),
    "a days": DateColumn("a", DAYS),
    "a seconds": DateColumn("a", SECONDS),
}
PREDICTIONS = [
    ("a (days since 1970)\n10.5\n", ["a days"], [(10.5,)]),
    ("B,note,A\n5,hi,1\n,,2\n,,\n6,ho,3\n", ["a", "b"], [(1, 5), None, None, (3, 6)]),
    ("k,a\nNA,1\nz,2\n,3\nEU,4\n", ["a", "k"], [(1, 1), None, None, (4, 0)]),
    ("k\nEU\nNA\n", ["k"], [(0,), (1,)]),
    ("a\n\n1\n\n2\n\n\n", ["a"], [None, (1,), None, (2,)]),
    ('a\n1\n""\n', ["a"], [(1,), None]),
    ("a\n-\n1\n", ["a"], [None, (1,)]),
    ("a,b\n1,2\n\n3,4\n", ["a"], [(1,), (3,)]),
    ("5,6,8\n", ["x3", "x1"], [(8, 5)]),
    ("5,6,8\n", ["a", "b"], "give exactly these: a, b"),
    ("5,6\n", ["x2", "x3"], [(5, 6)]),
    ("a,b\n1970-01-11,1\n", ["a days"], [(10,)]),
    ("a,b\n19700111,1\n", ["a days"], [(10,)]),
    ("a,b\n10:30,1\n", ["a days"], "not a date"),
    ("a,b\n10:30,1\n", ["a seconds"], [(37800,)]),
    ("a,b\n1970-01-11,1\n", ["a"], "not a number"),
    ("a,b\n5,6\n", ["x0", "x1"], [(5, 6)]),
    ("a,b\n", ["a"], []),
    ("a,b\n1,2\n", ["c"], "no column named 'c'.*a, b"),
    ("5,6,8,9\n", ["a", "b"], "give exactly these: a, b"),
    ("a\n1\n2o\n", ["a"], "line 3, column a"),
    ("a\n1,5\n2,5\n", ["a"], "--decimal"),
]


@pytest.mark.parametrize(("content", "columns", "expected"), PREDICTIONS)
def test_predictions(save, content, columns, expected):
    def rows():
        typed = [COLUMNS.get(name, NumberColumn(name)) for name in columns]
        with open_for_prediction(save(content), typed) as reader:
            return [row for block in reader.blocks() for _, row, _ in block]

    if isinstance(expected, str):
        with pytest.raises(DataError, match=expected):
            rows()
    else:
        assert rows() == expected


def test_prediction_keeps_the_cells(save):
    with open_for_prediction(save("n;a\n=1+1;-2,5\n"), [NumberColumn("a")]) as reader:
        assert reader.header == ["n", "a"]
        assert list(reader.blocks()) == [[(("=1+1", "-2,5"), (-2.5,), 1)]]
