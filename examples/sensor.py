"""Follow a drifting temperature probe on a board, and keep its calibration in flash.

It needs one file beside it, and then runs on a board or on a computer:

    purereg bundle running_fit > fit.py

The probe here is simulated: its gain creeps up as it ages. On real hardware, make `reading` sample
the ADC and a reference.
"""

from fit import RunningFit

READINGS = 600
JITTER = 50  # counts: well above the noise, and well below a real change of temperature
# Saves go to these in turn, so a power cut can spoil only the older one. To write one file and
# rename it would not do: on FAT, a rename deletes the old file first.
FILES = ("probe0.txt", "probe1.txt")


class Calibration:
    """The line from counts to degrees. It starts from the last whole save, if there is one."""

    def __init__(self):
        self.fit = RunningFit(2)  # a row is a 1, for the intercept, and the counts
        self.saves = 0
        self.last_counts = 0
        for name in FILES:
            try:
                self.restore(name)
            except (OSError, ValueError):  # the file is missing, or fails its checksum
                pass

    def restore(self, name):
        with open(name) as file:
            saves, last_counts, text = file.read().split(" ", 2)
        if int(saves) > self.saves:
            self.fit = RunningFit.loads(text)
            self.saves = int(saves)
            self.last_counts = int(last_counts)

    def save(self):
        saves = self.saves + 1
        with open(FILES[saves % 2], "w") as file:
            file.write(f"{saves} {self.last_counts} {self.fit.dumps()}")
        self.saves = saves

    def learn(self, counts, celsius):
        """Readings that only jitter are left out, or in time the slope would be fitted to noise."""
        if abs(counts - self.last_counts) > JITTER:
            self.fit.forget(0.9)  # it remembers about ten readings
            self.fit.add([1, counts], celsius)
            self.last_counts = counts

    def celsius(self, counts):
        return self.fit.predict([1, counts])


def counts_at(celsius, age):
    return int((celsius + 40) * (400 + age / 50))


def reading(age):
    """The probe's counts, with a little noise, and the reference temperature."""
    celsius = age * 37 % 60
    return counts_at(celsius, age) + age * age % 7 - 3, celsius


def main():
    calibration = Calibration()
    start = 100 * calibration.saves  # the simulated probe is as old as it was at the last save
    print(f"Starting from save {calibration.saves}")
    for age in range(start, start + READINGS):
        calibration.learn(*reading(age))
        if age % 100 == 99:  # not at each reading, since flash wears out
            try:
                calibration.save()
            except OSError:  # CircuitPython's flash is read-only while a computer has it mounted
                print("The calibration could not be saved.")
    now = counts_at(25, start + READINGS)
    print(f"At 25 C, the probe reads {calibration.celsius(now):.2f} C")


if __name__ == "__main__":
    main()
