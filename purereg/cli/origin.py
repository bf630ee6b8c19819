"""Where a result came from, for the head of a report or of a check."""

import hashlib
import os
import shlex
from argparse import Namespace

from .output import CHUNK_BYTES


def origin(options: Namespace) -> dict[str, str]:
    digest = "unknown, since a pipe cannot be read twice"
    if options.file != "-" and os.path.isfile(options.file):
        sha256 = hashlib.sha256()
        with open(options.file, "rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                sha256.update(chunk)
        digest = sha256.hexdigest()
    return {"Data": options.file, "SHA-256": digest, "Command": shlex.join(options.typed)}
