"""Whether the accelerators in `fast` may be used. Small problems do not ask, and so load none."""

import os


def available() -> bool:
    if hasattr(os, "getenv") and os.getenv("PUREREG_PLAIN") == "1":
        return False
    try:
        from .fast import PRESENT
    except ImportError:
        return False
    return PRESENT
