"""Follow a drifting temperature probe on a board, and keep its calibration in flash.

It needs one file beside it, and then runs on a board or on a computer:

    purereg bundle running_fit > fit.py

The probe here is simulated: its gain creeps up as it ages. On real hardware, make `reading` sample
the ADC and a reference.
"""

import os

from fit import RunningFit

READINGS = 600
FILE = "calibration.txt"


def counts_at(celsius, age):
    return int((celsius + 40) * (400 + age / 50))


def reading(age):
    """The probe's counts, with a little noise, and the reference temperature."""
    celsius = age * 37 % 60
    return counts_at(celsius, age) + age * age % 7 - 3, celsius


def save(fit):
    with open(FILE + ".new", "w") as file:
        file.write(fit.dumps())
    # On littlefs, a power cut leaves the old calibration or the new one. Only Windows needs
    # `replace`, which boards lack.
    getattr(os, "replace", os.rename)(FILE + ".new", FILE)


def main():
    following = RunningFit(2)  # a row is a 1, for the intercept, and the counts
    fixed = RunningFit(2)
    for age in range(READINGS):
        counts, reference = reading(age)
        following.forget(0.9)  # it remembers about ten readings
        following.add([1, counts], reference)
        fixed.add([1, counts], reference)  # it weighs all readings alike
    try:
        save(following)
        with open(FILE) as file:
            following = RunningFit.loads(file.read())
    except OSError:  # CircuitPython's flash is read-only while a computer has it mounted
        print("The calibration could not be saved.")
    now = [1, counts_at(25, READINGS)]
    print(f"At 25 C, the calibration that forgets reads {following.predict(now):.2f} C")
    print(f"and the one that does not reads {fixed.predict(now):.2f} C")


main()
