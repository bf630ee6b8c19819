"""Calibrate a temperature probe on a board, one reading at a time, and keep the result in flash.

    MICROPYPATH=. micropython examples/sensor.py data/synthetic_sensor.csv calibration.json

The readings come from a synthetic table here. On a board, make `readings` sample the ADC.
"""

import os
import sys

from purereg import LinearRegression, dumps, loads


def readings(path):
    with open(path) as file:
        file.readline()
        for line in file:
            counts, supply, celsius = line.split(",")
            yield [int(counts), float(supply)], float(celsius)


def main(source, destination):
    model = LinearRegression(degree=[2, 1])  # curved in the counts, straight in the supply
    for row, reference in readings(source):
        model.partial_fit(row, reference)  # memory does not grow with the readings

    with open(destination + ".new", "w") as file:
        file.write(dumps(model))
    os.rename(destination + ".new", destination)  # a power cut leaves the old calibration whole

    with open(destination) as file:
        model = loads(file.read())
    worst = max(abs(model.predict([row])[0] - reference) for row, reference in readings(source))
    print(f"30000 counts at 3.3 V is {model.predict([[30000, 3.3]])[0]:.2f} C")
    print(f"worst calibration error {worst:.2f} C")


main(sys.argv[1], sys.argv[2])
