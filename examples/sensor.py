"""Follow a drifting temperature probe on a board, and keep its calibration in flash.

It runs as it is, on a board or with `python examples/sensor.py`. The probe here is simulated: its
gain creeps up as it ages. On real hardware, make `reading` sample the ADC and a reference.
"""

import os

from purereg import LinearRegression, dumps, loads

READINGS = 600
FILE = "calibration.json"


def counts_at(celsius, age):
    return int((celsius + 40) * (400 + age / 50))


def reading(age):
    """The probe's counts, with a little noise, and the reference temperature."""
    celsius = age * 37 % 60
    return counts_at(celsius, age) + age * age % 7 - 3, celsius


def save(model):
    with open(FILE + ".new", "w") as file:
        file.write(dumps(model))
    os.rename(FILE + ".new", FILE)  # a power cut leaves the old calibration whole


def main():
    following, fixed = LinearRegression(), LinearRegression()
    for age in range(READINGS):
        counts, reference = reading(age)
        following.forget(0.9).partial_fit([counts], reference)  # it remembers about ten readings
        fixed.partial_fit([counts], reference)  # it weighs all readings alike
    try:
        save(following)
        with open(FILE) as file:
            following = loads(file.read())
    except OSError:  # CircuitPython's flash is read-only while a computer has it mounted
        print("The calibration could not be saved.")
    now = [[counts_at(25, READINGS)]]
    print(f"At 25 C, the calibration that forgets reads {following.predict(now)[0]:.2f} C")
    print(f"and the one that does not reads {fixed.predict(now)[0]:.2f} C")


main()
