"""An object's attributes for a pickle, with purereg's own values in the saved format.

A pickle names the module of every class in it, and so breaks when one moves. The saved format
names none. Unlike a file, a pickle keeps the folds, any rows and the texts that were left out, and
leaves a stream unsolved.
"""

from ...exact import Ratio
from ...runtime import Any
from ..data.chosen import Chosen
from ..data.columns import LeftOutColumn
from ..data.schema import Schema
from ..fits.local import LocalFit
from ..storage.document import read_document, write_document
from ..storage.fields import Record, integer, items, read_value, texts, write_value
from ..storage.fits import read_linear_fit, write_linear_fit
from ..storage.local_fit import read_local_fit, write_local_fit
from ..storage.schemas import read_schema, write_schema
from ..storage.sums import read_stream, read_sums, write_stream, write_sums
from ..sums.base import Sums
from ..sums.stream import Stream

SAVED = "saved "  # starts the key of an attribute that is in the saved format


def packed(attributes: dict[str, object]) -> dict[str, object]:
    state: dict[str, object] = {}
    for name, value in attributes.items():
        content = _write(value)
        if content is None:
            state[name] = value
        else:
            state[SAVED + name] = write_document(content)
    return state


def unpacked(state: dict[str, object], owner: object) -> dict[str, object]:
    attributes = {}
    for key, value in state.items():
        if key.startswith(SAVED):
            attributes[key.removeprefix(SAVED)] = read_document(
                str(value), lambda saved: _read(saved, owner)
            )
        else:
            attributes[key] = value
    return attributes


def _write(value: object) -> "Record | None":
    """None if the value is not purereg's, or can pickle itself."""
    if isinstance(value, Sums):
        return _write_columns(value.schema) | {"sums": write_sums(value, with_rows=True)}
    if isinstance(value, LocalFit):
        return _write_columns(value.schema) | {"fit": write_local_fit(value)}
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], Stream):
        stream, fit = value
        return _write_columns(stream.schema) | {
            "stream": write_stream(stream, with_rows=True),
            "fit": fit and write_linear_fit(fit, is_private=False),
        }
    values = value if isinstance(value, (list, tuple)) else [value]
    if any(isinstance(each, (Chosen, Ratio)) for each in values):
        return {"value": write_value(value)}
    return None


def _read(saved: Record, owner: Any) -> object:
    if "value" in saved:
        return read_value(saved["value"])
    schema = _read_columns(saved)
    if "sums" in saved:
        return read_sums(saved["sums"], schema)
    if "stream" not in saved:
        return read_local_fit(saved.get("fit"), schema)
    stream = read_stream(saved["stream"], schema)
    fit = saved.get("fit")
    return stream, None if fit is None else read_linear_fit(fit, stream.total(), owner.fit_class)


def _write_columns(schema: Schema) -> Record:
    """Sums from several workers must show if a column that each left out differs between them."""
    seen = [[sorted(column.texts), column.count] for column in schema.left_out]
    saved: Record = {"schema": write_schema(schema)}
    if seen:
        saved["seen"] = seen
    return saved


def _read_columns(saved: Record) -> Schema:
    schema = read_schema(saved.get("schema"))
    if "seen" not in saved:
        return schema
    left_out = []
    for column, seen in zip(schema.left_out, items(saved["seen"])):
        words, count = items(seen, 2)
        left_out.append(LeftOutColumn(column.name, set(texts(words)), integer(count, 0, 1 << 64)))
    return schema.replace(left_out=left_out)
