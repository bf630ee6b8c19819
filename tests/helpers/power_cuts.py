"""Cuts the power at each write of a save by examples/sensor.py, and of the two saves after it.

micropython power_cuts.py VfsFat    prints the count of cuts; it needs the example and ram_flash.py
"""

import os
import sys

import vfs
from ram_flash import Flash
from sensor import Calibration

System = getattr(vfs, sys.argv[1])
flash = Flash(64, 512)


def boot(image):
    os.chdir("/")
    vfs.umount("/board")
    flash.data[:] = image
    flash.writes_left = float("inf")
    vfs.mount(System(flash), "/board")
    os.chdir("/board")
    return Calibration()


def cut_everywhere(image, depth):
    """After each cut the calibration is the old or the new. A save that was not cut is kept."""
    cuts = 0
    for writes in range(100):
        calibration = boot(image)
        old = calibration.fit.dumps()
        for counts in (100, 900, 500):
            calibration.learn(counts, counts / 10 + depth)
        new = calibration.fit.dumps()
        flash.writes_left = writes
        try:
            calibration.save()
        except OSError:  # littlefs reads back what it wrote
            pass
        was_cut = flash.writes_left < 0
        after = bytes(flash.data)
        assert boot(after).fit.dumps() in ((old, new) if was_cut else (new,)), (depth, writes)
        cuts += was_cut + (cut_everywhere(after, depth - 1) if depth else 0)
        if not was_cut:
            return cuts
    raise AssertionError("the save never finished")


System.mkfs(flash)
vfs.mount(System(flash), "/board")
os.chdir("/board")
first = Calibration()
first.learn(300, 30)
first.save()
first.save()
print(cut_everywhere(bytes(flash.data), 2))
