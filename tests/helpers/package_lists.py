"""The files that MicroPython's `mip` installs.

python tests/helpers/package_lists.py    rewrites package.json and reference.json
"""

import json
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ON_COMPUTERS = {"audit", "cli", "drawing", "show", "tables", "__main__.py", "public.py"}
ON_COMPUTERS |= {"dates.py", "expansion.py", "parser.py", "request.py"}
ON_COMPUTERS |= {"pickling.py", "protocols.py"}
REFERENCE = {"__init__", "errors", "exact", "matrix", "methods", "runtime"}


def texts():
    """What each list must hold."""
    version = re.search('__version__ = "(.*)"', (ROOT / "purereg/__init__.py").read_text("utf-8"))
    paths = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("purereg/**/*.py"))
    lists = {
        "package.json": [path for path in paths if not ON_COMPUTERS & set(path.split("/"))],
        "reference.json": [p for p in paths if p.split("/")[1].removesuffix(".py") in REFERENCE],
    }
    for name, listed in lists.items():
        urls = ",\n".join("    " + json.dumps([path, path]) for path in listed)
        yield name, f'{{\n  "urls": [\n{urls}\n  ],\n  "version": "{version[1]}"\n}}\n'


if __name__ == "__main__":
    for name, text in texts():
        (ROOT / name).write_text(text)
