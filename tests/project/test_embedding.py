"""The package works under another name, and inside a frozen program."""

import json
import sys

import oracles
import pytest
from support import DATA, ROOT, close, copy_package, output

LONGLEY = DATA / "longley.csv"
PROGRAM = """
import json
import sys

from {package} import LinearRegression, dumps, loads, read_table

table = read_table(sys.argv[1])
model = LinearRegression().fit(table.X, table.y)
copy = loads(dumps(model))
print(json.dumps({{
    "coefficients": [model.intercept_, *model.coef_],
    "summary": str(model.summary()),
    "predictions": copy.predict(table.X),
    "class": type(copy).__module__,
}}))
"""


def assert_is_longleys_fit(text, package):
    _, *lines = LONGLEY.read_text().splitlines()
    rows = [[float(cell) for cell in line.split(",")] for line in lines]
    X = [row[:-1] for row in rows]
    exact = oracles.ridge(X, [row[-1] for row in rows])
    found = json.loads(text)
    assert found["coefficients"] == oracles.rounded(exact)
    assert found["predictions"] == close([float(oracles.predict(exact, row)) for row in X], 1e-13)
    assert "on 16 rows" in found["summary"]
    assert found["class"].startswith(package + ".")


@pytest.fixture
def host(tmp_path):
    """The options to run in a folder whose package `host` holds a copy of purereg."""
    copy_package(tmp_path / "host" / "purereg")
    (tmp_path / "host" / "__init__.py").write_text("")
    (tmp_path / "host" / "program.py").write_text(PROGRAM.format(package=".purereg"))
    (tmp_path / "purereg.py").write_text("raise ImportError('the copy left its own package')")
    return {"cwd": tmp_path, "PYTHONPATH": ""}


def test_a_copy_inside_another_package(host):
    text = output(sys.executable, "-m", "host.program", LONGLEY, **host)
    assert_is_longleys_fit(text, "host.purereg")


def test_the_command_of_a_copy_inside_another_package(host):
    command = (sys.executable, "-m", "host.purereg")
    summary = output(*command, "fit", LONGLEY, "--save", "model.json", **host)
    assert "on 16 rows" in summary
    assert output(*command, "show", "model.json", **host) == summary


# One program holds both doors, since freezing takes seconds.
COMMAND_OR_PROGRAM = """
import sys

if sys.argv[1] in ("fit", "show"):
    from purereg.cli.main import main

    sys.exit(main())
"""


@pytest.mark.slow
def test_a_program_frozen_by_pyinstaller(tmp_path):
    pytest.importorskip("PyInstaller")
    (tmp_path / "program.py").write_text(COMMAND_OR_PROGRAM + PROGRAM.format(package="purereg"))
    # purereg uses scikit-learn only when that calls it. Freezing it too would take minutes.
    options = ("--paths", ROOT, "--exclude-module", "sklearn")
    place = {"cwd": tmp_path, "PYTHONPATH": "", "PYINSTALLER_CONFIG_DIR": str(tmp_path / "cache")}
    output(sys.executable, "-m", "PyInstaller", *options, "program.py", **place)
    frozen = tmp_path / "dist" / "program" / "program"
    assert_is_longleys_fit(output(frozen, LONGLEY, **place), "purereg")
    summary = output(frozen, "fit", LONGLEY, "--save", "model.json", **place)
    assert "on 16 rows" in summary
    assert output(frozen, "show", "model.json", **place) == summary
