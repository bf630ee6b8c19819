"""Compile the package for a MicroPython board, whose flash may be too small for the source.

    python examples/compile_package.py FOLDER

It needs `mpy-cross`. The folder gets purereg/ as .mpy files, and a package.json for `mip`.
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def compile_package(folder):
    package = json.loads((ROOT / "package.json").read_text())
    urls = []
    for _, source in package["urls"]:
        name = source.removesuffix(".py") + ".mpy"
        target = Path(folder, name).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        # Tracebacks then give the module's name, which the heap holds anyway, and not its path.
        module = source.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        subprocess.run(["mpy-cross", "-s", module, "-o", target, source], cwd=ROOT, check=True)
        urls.append([name, name])
    Path(folder, "package.json").write_text(json.dumps({**package, "urls": urls}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compile_package(sys.argv[1])
