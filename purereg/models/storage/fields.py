"""Single fields as JSON, and back. A reader returns a field of one type, or refuses the file.

Decimal text does not survive MicroPython's float parser, and CPython limits the length of decimal
integers. So numbers are written in hexadecimal, which is the same on every interpreter.
"""

from ...errors import as_list, brief, is_sequence
from ...exact import Number, Ratio, ratio
from ...runtime import INFINITY, TYPE_CHECKING, Floats, bit_length, collect_garbage

if TYPE_CHECKING:
    Record = dict[str, object]
else:
    Record = object

MOST_EXPONENT = 1100  # past any float's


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


def read_integer(item: object) -> int:
    return int(text(item), 16)


def read_denominator(item: object) -> int:
    denominator = read_integer(item)
    require(denominator > 0, "a denominator is not positive")
    return denominator


def read_bits(item: object) -> int:
    """The bits that some floats were rounded to."""
    return integer(item, 4, 128)


def write_ratio(value: object) -> str:
    return "/".join(map(hex, ratio(Ratio.of(value).reduced())))


def read_ratio(item: object) -> Ratio:
    numerator, denominator = items(text(item).split("/"), 2)
    return Ratio(read_integer(numerator), read_denominator(denominator))


def write_float(value: float) -> str:
    """mantissa·2^exponent as C writes it: 0.375 is "0x3p-3"."""
    if abs(value) == INFINITY:
        return "inf" if value > 0 else "-inf"
    numerator, denominator = ratio(value)
    zeros = max(bit_length(numerator & -numerator) - 1, 0)
    exponent = zeros + 1 - bit_length(denominator) if numerator else 0
    return hex(numerator >> zeros) + "p" + str(exponent)


def read_float(item: object) -> float:
    if item in ("inf", "-inf"):
        return float(text(item))
    mantissa, power = items(text(item).split("p"), 2)
    exponent = integer(int(text(power)), -MOST_EXPONENT, MOST_EXPONENT)
    return (Ratio.power_of_two(exponent) * read_integer(mantissa)).rounded()


def write_value(value: object) -> object:
    """A setting or a datum, whose kind varies: text, a number of any type, or nested lists."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 1 << 30 else {"int": hex(value)}
    if isinstance(value, float):
        scale = getattr(value, "scale", None)  # of a setting that a model chose
        if scale:
            return {"float": write_float(value), "scale": scale}
        return {"float": write_float(value)}
    if hasattr(value, "tolist") and type(value.tolist()) is not type(value):  # not a long double
        return write_value(value.tolist())
    if not is_sequence(value):
        return {"ratio": write_ratio(value)}
    values = as_list(value, "a setting")
    if len(values) > 2 and set(map(type, values)) == {float}:  # far smaller on a board
        collect_garbage()
        return {"floats": " ".join(map(write_float, values))}
    return [write_value(each) for each in values]


def read_value(item: object) -> object:
    if item is None or isinstance(item, str):
        return item
    if isinstance(item, list):
        return [read_value(each) for each in item]
    return read_floats(item) if has(item, "floats") else read_number(item)


def read_number(item: object) -> Number:
    if isinstance(item, (int, bool)):
        return item
    if has(item, "int"):
        return read_integer(record(item, "int")["int"])
    if has(item, "ratio"):
        return read_ratio(record(item, "ratio")["ratio"])
    if has(item, "scale"):
        from ..data.chosen import chosen

        saved = record(item, "float scale")
        require(saved["scale"] in ("std", "variance"), "a setting has an unknown scale")
        return chosen(read_float(saved["float"]), text(saved["scale"]))
    if has(item, "float"):
        return read_float(record(item, "float")["float"])
    raise unexpected(item, "a number")


def read_floats(item: object) -> Floats:
    if has(item, "floats"):
        return [read_float(each) for each in text(record(item, "floats")["floats"]).split()]
    return [read_float(record(each, "float")["float"]) for each in items(item)]
