"""The flash that code takes on a Pico's file system, where a file takes whole blocks of 4 KB.

python -m benchmarks.flash    prints it for each way to install
"""

import json
import tempfile
from pathlib import Path

from benchmarks import bundle_heap, heap

COPY = """
import os, ram_flash
ram_flash.mount_as_a_pico(2048)
empty = ram_flash.kilobytes_used()
for path in {paths}:
    place = "/board"
    for name in path.split("/")[:-1]:
        if name not in os.listdir(place):
            os.mkdir(place + "/" + name)
        place += "/" + name
    with open("{root}/" + path, "rb") as source, open("/board/" + path, "wb") as copy:
        copy.write(source.read())
print(ram_flash.kilobytes_used() - empty)
"""


def kilobytes(root, paths):
    script = COPY.format(root=root, paths=paths)
    result = heap.run_in_heap(script, 4096, heap.ROOT / "benchmarks")
    result.check_returncode()
    return int(result.stdout)


def main():
    with tempfile.TemporaryDirectory() as folder:
        heap.compile_package(folder)
        bundle_heap.compile_into(folder)
        for name in bundle_heap.BUNDLES:
            source, compiled = (kilobytes(folder, [name + end]) for end in (".txt", ".mpy"))
            print(f"bundle {name}: {source} KB as source, {compiled} KB compiled")
        for name in ("reference.json", "package.json"):
            paths = [path for path, _ in json.loads(Path(heap.ROOT, name).read_text())["urls"]]
            source = kilobytes(heap.ROOT, paths)
            compiled = kilobytes(folder, [path.removesuffix(".py") + ".mpy" for path in paths])
            print(f"{name}: {source} KB as source, {compiled} KB compiled")


if __name__ == "__main__":
    main()
