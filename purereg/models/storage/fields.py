"""Parsed JSON arrives here. Each function returns a field of one type, or refuses the file."""

from ...errors import brief
from ...runtime import TYPE_CHECKING

if TYPE_CHECKING:
    Record = dict[str, object]
else:
    Record = object


def require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def unexpected(item: object, wanted: str) -> ValueError:
    return ValueError(f"it has {brief(item)} in place of {wanted}")


def record(item: object, keys: str) -> Record:
    """An object with just these keys, which are given with spaces between them."""
    if not isinstance(item, dict) or sorted(item) != sorted(keys.split()):
        raise unexpected(item, "an object with the keys " + keys)
    return item


def has(item: object, key: str) -> bool:
    return isinstance(item, dict) and key in item


def items(item: object, length: "int | None" = None) -> list[object]:
    if not isinstance(item, list) or length not in (None, len(item)):
        raise unexpected(item, "a list" if length is None else f"a list of {length}")
    return item


def text(item: object) -> str:
    if not isinstance(item, str):
        raise unexpected(item, "text")
    return item


def texts(item: object) -> list[str]:
    return [text(each) for each in items(item)]


def flag(item: object) -> bool:
    if type(item) is not bool:
        raise unexpected(item, "true or false")
    return item


def integer(item: object, least: int, most: int) -> int:
    if type(item) is not int or not least <= item <= most:
        raise unexpected(item, f"a whole number from {least} to {most}")
    return item
