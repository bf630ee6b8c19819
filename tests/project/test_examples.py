"""The examples that carry a bundle run with no purereg at hand."""

import shutil
import sys

import pytest
from support import ROOT, output, printed, program

INTERPRETERS = ["python", "micropython"]


@pytest.fixture(scope="module")
def bundle():
    return printed("bundle", "running_fit")


def run_alone(interpreter, folder, *arguments):
    (folder / "purereg.py").write_text("raise ImportError('the example needs the package')")
    command = sys.executable if interpreter == "python" else program(interpreter)
    return output(command, *arguments, cwd=folder, PYTHONPATH="", MICROPYPATH=str(folder))


@pytest.fixture
def sensor(bundle, tmp_path):
    shutil.copy(ROOT / "examples/sensor.py", tmp_path)
    (tmp_path / "fit.py").write_text(bundle, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("interpreter", INTERPRETERS)
def test_the_sensor_example_follows_the_drift_and_restores_at_boot(interpreter, sensor):
    (sensor / "probe1.txt").write_bytes(b"\xff" * 99)  # as erased flash reads
    for saves in (0, 6):
        first, last = run_alone(interpreter, sensor, "sensor.py").splitlines()
        assert first == f"Starting from save {saves}"
        assert abs(float(last.split()[-2]) - 25) < 0.05
    script = "import sensor; print(sensor.Calibration().celsius(65 * 424))"  # 424 counts a degree
    assert abs(float(run_alone(interpreter, sensor, "-c", script)) - 25) < 0.05


JITTER = """
from sensor import Calibration
probe = Calibration()
for counts in [100, 500, 900] * 100:
    probe.learn(counts, counts / 10)
for boot in range(300):
    for i in range(20):
        probe.learn(200 + (i + boot) % 3 - 1, 20)
    probe.save()
    probe = Calibration()
print(probe.celsius(800))
"""


@pytest.mark.parametrize("interpreter", INTERPRETERS)
def test_the_sensor_example_keeps_its_slope_while_its_input_jitters(interpreter, sensor):
    assert abs(float(run_alone(interpreter, sensor, "-c", JITTER)) - 80) < 0.1


@pytest.mark.parametrize("system", ["VfsFat", "VfsLfs2"])
def test_the_sensor_example_survives_power_cuts_at_any_write(system, sensor):
    for path in ("tests/helpers/power_cuts.py", "benchmarks/ram_flash.py"):
        shutil.copy(ROOT / path, sensor)
    assert int(run_alone("micropython", sensor, "power_cuts.py", system)) > 10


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
