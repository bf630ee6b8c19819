"""A plug-in that carries its own regression, so that its host has nothing to install.

Write the one file that it needs, and ship this folder:

    purereg bundle running_fit > trend/fit.py

The import is relative, so it works under whatever name the host gives the plug-in, and beside
other plug-ins that carry other versions.
"""

from .fit import RunningFit, SingularMatrixError


def forecast(samples, time):
    """The value at `time`, on the line through (time, value) pairs. None if they fix no line."""
    if not samples:
        return None
    line = RunningFit(2)
    for sample_time, value in samples:
        line.add([1, sample_time], value)
    try:
        return line.predict([1, time])
    except SingularMatrixError:
        return None
