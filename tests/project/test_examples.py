"""The examples that carry a bundle run with no purereg at hand."""

import shutil
import sys

import pytest
from support import ROOT, output, printed, program

from purereg.methods.running_fit import RunningFit

INTERPRETERS = ["python", "micropython"]


@pytest.fixture(scope="module")
def bundle():
    return printed("bundle", "running_fit")


def run_alone(interpreter, folder, *arguments):
    (folder / "purereg.py").write_text("raise ImportError('the example needs the package')")
    command = sys.executable if interpreter == "python" else program(interpreter)
    return output(command, *arguments, cwd=folder, PYTHONPATH="", MICROPYPATH=str(folder))


@pytest.mark.parametrize("interpreter", INTERPRETERS)
def test_the_sensor_example_follows_the_drift(interpreter, bundle, tmp_path):
    shutil.copy(ROOT / "examples/sensor.py", tmp_path)
    (tmp_path / "fit.py").write_text(bundle, encoding="utf-8")
    (tmp_path / "calibration.txt").write_text("an earlier calibration")
    lines = run_alone(interpreter, tmp_path, "sensor.py").splitlines()
    following, fixed = (float(line.split()[-2]) for line in lines)
    assert abs(following - 25) < 0.05 < 0.9 < abs(fixed - 25)
    saved = RunningFit.loads((tmp_path / "calibration.txt").read_text())
    assert abs(saved.predict([1, 65 * 412]) - 25) < 0.05  # 412 counts a degree, from -40 C


HOST = """
from plugins.trend import forecast
now = 1750000000000000000
samples = [(now + 1, 2), (now + 2, 3), (now + 3, 7)]
print(forecast(samples, now + 4), forecast(samples[:1] * 3, now), forecast([], now))
"""


@pytest.mark.parametrize("interpreter", INTERPRETERS)
def test_the_plug_in_works_inside_a_host(interpreter, bundle, tmp_path):
    plug_in = shutil.copytree(ROOT / "examples/trend", tmp_path / "plugins/trend")
    (plug_in / "fit.py").write_text(bundle, encoding="utf-8")
    # The line passes through the means (2, 4) with a slope of 5/2.
    assert run_alone(interpreter, tmp_path, "-c", HOST) == "9.0 None None\n"
