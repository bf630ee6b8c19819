"""Replaces `algebra.integer_product` for XᵀX: many exact dot products for the price of one loop.

Put a row's entries side by side in one integer, a + b·2ˢ + c·2²ˢ. Multiplying that by x multiplies
all three, and adding such integers adds all three, provided no slot of s bits overflows. So one
dot product against the packed rows gives a whole row of XᵀX. A slot is as wide as its two factors
and the total weight together, so it cannot overflow.

A row or column that is mostly 0, such as an indicator, is kept as a list of its other entries.
"""

from ..runtime import SMALL_HEAP, TYPE_CHECKING, IntegerMatrix, Integers, bit_length, mul

if TYPE_CHECKING:
    from collections.abc import Iterable

    Entries = list[tuple[int, int]]  # the position and value of each entry that is not 0

# Past this many columns, a longer packed integer costs more than starting another.
COLUMNS_PER_PACK = 4 if SMALL_HEAP else 20
SPARSE = 16  # a vector is sparse if fewer than one entry in so many is not 0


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

    `Pack` suits many short rows. Here the rows are long, so the slots are whole bytes: then a row
    is packed and unpacked in one pass, and not with a shift of all of it for each slot.
    """

    def __init__(self, size: int, bits: int, rows: "Iterable[Integers]" = ()) -> None:
        self.size = size
        self.width = bits // 8 + 1
        self.half = 1 << (8 * self.width - 1)  # added to a slot, it makes the entry positive
        self.bias = self._side_by_side([0] * size)
        self.rows: Integers = []  # with 0 in the place of a sparse one
        self.sparse_rows: list[tuple[int, Entries]] = []
        for row in rows:
            self.append(row)

    def append(self, row: Integers) -> None:
        if is_sparse(row):
            self.sparse_rows.append((len(self.rows), nonzero_entries(row)))
            self.rows.append(0)
        else:
            self.rows.append(self._side_by_side(row) - self.bias)

    def combination(self, weights: Integers) -> Integers:
        """Σ weights[i]·row i. Rows past the last weight take no part."""
        total = sum(filter(None, map(mul, weights, self.rows)))  # even adding 0 would copy it
        result = self._unpacked(total) if total else [0] * self.size
        for i, entries in self.sparse_rows:
            if i < len(weights) and weights[i]:
                weight = weights[i]
                for j, entry in entries:
                    result[j] += weight * entry
        return result

    def _side_by_side(self, row: Integers) -> int:
        width = self.width
        half = self.half
        slots = [(entry + half).to_bytes(width, "little") for entry in row]
        return int.from_bytes(b"".join(slots), "little")

    def _unpacked(self, total: int) -> Integers:
        width = self.width
        half = self.half
        read = int.from_bytes
        slots = (total + self.bias).to_bytes(self.size * width, "little")
        return [read(slots[i : i + width], "little") - half for i in range(0, len(slots), width)]


def lower_products(
    columns: IntegerMatrix, weights: "Integers | None", bits: "Integers | None" = None
) -> IntegerMatrix:
    """The lower triangle of XᵀWX. The entries of column j are below 2^bits[j] in size."""
    bits = bits or list(map(length_of, columns))
    if len(columns) > SPARSE:  # fewer are not worth looking through
        sparse = {j: nonzero_entries(c) for j, c in enumerate(columns) if is_sparse(c)}
        if len(sparse) > SPARSE // 2:
            return _sparse_products(columns, weights, bits, sparse)
    return _packed_products(columns, weights, bits)


def _packed_products(
    columns: IntegerMatrix, weights: "Integers | None", bits: Integers
) -> IntegerMatrix:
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
    triangle[last].append(dot(weighted[last], columns[last]))  # not worth a slot
    return triangle


def _sparse_products(
    columns: IntegerMatrix, weights: "Integers | None", bits: Integers, sparse: "dict[int, Entries]"
) -> IntegerMatrix:
    """The same, given the nonzero entries of the sparse columns."""
    triangle = [[0] * (j + 1) for j in range(len(columns))]
    dense = [j for j in range(len(columns)) if j not in sparse]
    if dense:
        products = _packed_products([columns[j] for j in dense], weights, [bits[j] for j in dense])
        for j, row in zip(dense, products):
            for k, product in zip(dense, row):
                triangle[j][k] = product
    earlier: list[Entries] = [[] for _ in columns[0]]  # each row's entries in sparse columns so far
    for j in sorted(sparse):
        positions = [i for i, _ in sparse[j]]
        weighted = [entry * weights[i] if weights else entry for i, entry in sparse[j]]
        for k in dense:
            column = columns[k]
            triangle[max(j, k)][min(j, k)] = dot(weighted, [column[i] for i in positions])
        row = triangle[j]
        for i, own in zip(positions, weighted):
            earlier[i].append((j, columns[j][i]))
            for k, entry in earlier[i]:
                row[k] += own * entry
    return triangle


def is_sparse(vector: Integers) -> bool:
    return len(vector) > SPARSE and count_nonzero(vector) * SPARSE < len(vector)


def count_nonzero(vector: Integers) -> int:
    return len(list(filter(None, vector)))


def nonzero_entries(vector: Integers) -> "Entries":
    return [(i, entry) for i, entry in enumerate(vector) if entry]


def dot(a: "Iterable[int]", b: "Iterable[int]") -> int:
    return sum(map(mul, a, b))


def length_of(values: Integers) -> int:
    """The bits of the longest value."""
    return bit_length(max(max(values), -min(values)))
