"""Stopping a call part-way, as a full heap or Ctrl-C does."""

import itertools
import sys


def interrupt(call, line):
    """Run the call, with a MemoryError at the given line that it reaches. Whether it got there."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and "purereg" in frame.f_globals["__name__"] and next(lines) == line:
            raise MemoryError
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except MemoryError:
        return True
    finally:
        sys.settrace(earlier)
    return False
