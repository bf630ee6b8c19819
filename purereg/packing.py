"""The speed path for XᵀX: many exact dot products for the price of one loop.

Put a row's entries side by side in one integer, a + b·2ˢ + c·2²ˢ. Multiplying that by x multiplies
all three, and adding such integers adds all three, provided no slot of s bits overflows. So one
dot product against the packed rows gives a whole row of XᵀX.
"""

from purereg.matrix import dot
from purereg.runtime import (
    COLUMNS_PER_PACK,
    Any,
    IntegerMatrix,
    Integers,
    add,
    bit_length,
    lshift,
    mul,
    repeat,
)


class Pack:
    """Columns side by side, one integer for each row."""

    def __init__(self) -> None:
        self.rows: Integers = []
        self.slots: list[tuple[int, int, int]] = []
        self.bits = 0
        self.bias = 0

    def append(self, column: Integers, bits: int) -> None:
        """Add a column whose weighted sums will stay below 2^bits in size."""
        if self.slots:
            column = list(map(add, self.rows, map(lshift, column, repeat(self.bits))))
        self.rows = column
        half = 1 << bits
        self.slots.append((self.bits, 2 * half - 1, half))
        self.bias += half << self.bits
        self.bits += bits + 1

    def unpack(self, total: int) -> Integers:
        """Each column's part of a weighted sum of the rows."""
        total += self.bias  # makes every slot positive, so that none borrows from the next
        return [(total >> start & mask) - half for start, mask, half in self.slots]


def gram(columns: IntegerMatrix, bits: Integers, weights: "Integers | None") -> IntegerMatrix:
    """The lower triangle of XᵀWX. The entries of column j are below 2^bits[j] in size."""
    weighted = [list(map(mul, weights, column)) for column in columns] if weights else columns
    headroom = bit_length(sum(weights) if weights else len(columns[0]))
    triangle: IntegerMatrix = [[] for _ in columns]
    last = len(columns) - 1
    for first in range(0, last, COLUMNS_PER_PACK):
        pack = Pack()
        for j in range(first, len(columns)):
            if j < min(first + COLUMNS_PER_PACK, last):
                pack.append(columns[j], bits[j] + max(bits[j:]) + headroom)
            triangle[j] += pack.unpack(dot(weighted[j], pack.rows))
    triangle[last].append(dot(weighted[last], columns[last]))  # one product is not worth a slot
    return triangle


def symmetric(triangle: list[list[Any]]) -> list[list[Any]]:
    """The full matrix that has this lower triangle."""
    return [row + [below[i] for below in triangle[i + 1 :]] for i, row in enumerate(triangle)]
