"""A board's flash, in the memory of MicroPython's unix port."""

import os

import vfs

BLOCK_COUNT, BLOCK_SIZE = 4, 5  # what a file system asks of `ioctl`


class Flash:
    """Once `writes_left` runs out the power is off, and no more is written."""

    def __init__(self, kilobytes, block_size):
        self.data = bytearray(kilobytes * 1024)
        self.block_size = block_size
        self.writes_left = float("inf")

    def readblocks(self, block, buffer, offset=0):
        start = block * self.block_size + offset
        buffer[:] = self.data[start : start + len(buffer)]

    def writeblocks(self, block, buffer, offset=0):
        self.writes_left -= 1
        if self.writes_left >= 0:
            start = block * self.block_size + offset
            self.data[start : start + len(buffer)] = buffer

    def ioctl(self, question, _):
        answers = {BLOCK_COUNT: len(self.data) // self.block_size, BLOCK_SIZE: self.block_size}
        return answers.get(question, 0)


def mount_as_a_pico(kilobytes):
    """Mount an empty littlefs at /board, with the settings of a Pico's firmware."""
    flash = Flash(kilobytes, 4096)
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/board")


def kilobytes_used():
    block_size, _, blocks, free = os.statvfs("/board")[:4]
    return (blocks - free) * block_size // 1024
