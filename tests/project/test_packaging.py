"""These build the package, so pip must be able to fetch setuptools."""

import shutil
import sys
import zipfile

import pytest
from support import DATA, ROOT, output, program

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_gives_the_command_and_nothing_else(route, tmp_path):
    source, venv, clean = (
        tmp_path / "source",
        tmp_path / "venv",
        {"PYTHONPATH": "", "cwd": tmp_path},
    )
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    output(sys.executable, "-m", "venv", venv)
    pip = (venv / "bin" / "python", "-m", "pip")
    if route == "wheel":
        output(*pip, "wheel", "--no-deps", source, **clean)
        target = next(tmp_path.glob("*-py3-none-any.whl"))
        assert {
            name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(target).namelist()
        } == {"purereg"}
    else:
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            output(program("git"), *command, cwd=source)
        target = f"git+{source.as_uri()}"
    output(*pip, "install", target, **clean)
    assert len(output(*pip, "freeze", **clean).splitlines()) == 1
    assert list(venv.glob("lib/*/site-packages/purereg/py.typed"))
    assert "rings =" in output(venv / "bin" / "purereg", "fit", DATA / "abalone.csv", **clean)
