"""Replaces `matrix.multiply` for XᵀX: many exact dot products for the price of one loop.

Put a row's entries side by side in one integer, a + b·2ˢ + c·2²ˢ. Multiplying that by x multiplies
all three, and adding such integers adds all three, provided no slot of s bits overflows. So one
dot product against the packed rows gives a whole row of XᵀX. A slot is as wide as its two factors
and the total weight together, so it cannot overflow.
"""

from ..runtime import MICROPYTHON, TYPE_CHECKING, IntegerMatrix, Integers, bit_length, mul

if TYPE_CHECKING:
    from collections.abc import Iterable

# Past this many columns, a longer packed integer costs more than starting another.
COLUMNS_PER_PACK = 4 if MICROPYTHON else 20


class Pack:
    """Columns side by side, one integer for each row."""

    def __init__(self) -> None:
        self.rows: Integers = []
        self.slots: list[tuple[int, int, int]] = []
        self.bits = 0
        self.bias = 0

    def append(self, column: Integers, bits: int) -> None:
        """Add a column whose weighted sums will stay below 2^bits in size."""
        start = self.bits
        if start:
            column = [row + (entry << start) for row, entry in zip(self.rows, column)]
        self.rows = column
        half = 1 << bits
        self.slots.append((self.bits, 2 * half - 1, half))
        self.bias += half << self.bits
        self.bits += bits + 1

    def unpack(self, total: int) -> Integers:
        """Each column's part of a weighted sum of the rows."""
        total += self.bias  # makes every slot positive, so that none borrows from the next
        return [(total >> start & mask) - half for start, mask, half in self.slots]


class PackedRows:
    """A matrix of `size` columns. Its entries and combinations must stay below 2^bits in size.

    The slots are whole bytes, so that even a long row is packed and unpacked in one pass.
    """

    def __init__(self, size: int, bits: int, rows: "Iterable[Integers]" = ()) -> None:
        width = bits // 8 + 1
        self.width = width
        self.starts = range(0, size * width, width)
        self.half = 1 << (8 * width - 1)  # added to a slot, it makes the entry positive
        self.bias = self._side_by_side([0] * size)
        self.rows = [self._side_by_side(row) - self.bias for row in rows]

    def append(self, row: Integers) -> None:
        self.rows.append(self._side_by_side(row) - self.bias)

    def combination(self, weights: Integers) -> Integers:
        """Σ weights[i]·row i."""
        width = self.width
        half = self.half
        read = int.from_bytes
        total = sum(map(mul, weights, self.rows)) + self.bias
        slots = total.to_bytes(len(self.starts) * width, "little")
        return [read(slots[start : start + width], "little") - half for start in self.starts]

    def _side_by_side(self, row: Integers) -> int:
        slots = [(entry + self.half).to_bytes(self.width, "little") for entry in row]
        return int.from_bytes(b"".join(slots), "little")


def lower_products(
    columns: IntegerMatrix, weights: "Integers | None", bits: "Integers | None" = None
) -> IntegerMatrix:
    """The lower triangle of XᵀWX. The entries of column j are below 2^bits[j] in size."""
    bits = bits or list(map(length_of, columns))
    weighted = [list(map(mul, weights, column)) for column in columns] if weights else columns
    headroom = bit_length(sum(weights) if weights else len(columns[0]))
    triangle: IntegerMatrix = [[] for _ in columns]
    last = len(columns) - 1
    for first in range(0, last, COLUMNS_PER_PACK):
        pack = Pack()
        for j in range(first, len(columns)):
            if j < min(first + COLUMNS_PER_PACK, last):
                pack.append(columns[j], bits[j] + max(bits[j:]) + headroom)
            triangle[j] += pack.unpack(sum(map(mul, weighted[j], pack.rows)))
    triangle[last].append(sum(map(mul, weighted[last], columns[last])))  # not worth a slot
    return triangle


def dot(a: "Iterable[int]", b: "Iterable[int]") -> int:
    return sum(map(mul, a, b))


def length_of(values: Integers) -> int:
    """The bits of the longest value."""
    return bit_length(max(max(values), -min(values)))


def symmetric(triangle: IntegerMatrix) -> IntegerMatrix:
    """The full matrix that has this lower triangle."""
    return [row + [below[i] for below in triangle[i + 1 :]] for i, row in enumerate(triangle)]
