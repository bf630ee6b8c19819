"""Keeping a board's heap in one piece."""

import gc

from .runtime import MICROPYTHON


def collect_garbage() -> None:
    """MicroPython never moves an object, so one made amid garbage splits the free memory."""
    if MICROPYTHON:
        gc.collect()
