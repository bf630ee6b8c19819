"""Accelerators. Each does one job of the reference more quickly, or declines.

Delete this folder, or set PUREREG_PLAIN=1, and the answers stay the same.
"""

PRESENT = True
