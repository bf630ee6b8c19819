"""Reading model files, and writing results without ever leaving half a file."""

from __future__ import annotations

import os
import sys

from purereg.errors import DataError
from purereg.runtime import Any

MOST_MODEL_BYTES = 1 << 30


def load_model(path: str) -> Any:
    from purereg.storage import loads

    if path == "-":
        return loads(sys.stdin.buffer.read(MOST_MODEL_BYTES))
    with open(path, "rb") as file:
        if b"{" not in file.read(64):  # most likely the table, which may be huge
            raise DataError(
                f"{path} is no purereg model. Make one with `purereg fit FILE --save MODEL`."
            )
        file.seek(0)
        try:
            return loads(file.read(MOST_MODEL_BYTES))
        except DataError as error:
            raise DataError(f"{path}: {error}") from None


def check_outputs(source: str, outputs: list[str]) -> None:
    """Fail before the work is done, and never write over the data."""
    targets = [os.path.realpath(path) for path in outputs]
    for path, target in zip(outputs, targets):
        is_source = os.path.isfile(target) and os.path.samestat(
            os.stat(0 if source == "-" else source), os.stat(target)
        )
        if is_source or targets.count(target) > 1:
            raise DataError(
                f"{path} is named twice, so writing it would lose data. Use another name."
            )
        if path == "-" or os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
            raise DataError(f"cannot write {path}. Name a file in a folder that exists.")


def write_atomically(path: str, text: str) -> None:
    """The file holds either its old content or all of the new."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
        return
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def as_json(value: Any) -> str:
    """JSON has no infinity, so an infinite statistic becomes null."""
    import json

    finite = json.loads(json.dumps(value), parse_constant=lambda _: None)
    return json.dumps(finite, indent=2, ensure_ascii=False) + "\n"
