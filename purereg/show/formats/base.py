"""What every format must be able to write."""

from abc import ABC, abstractmethod

from ..document import Block, Document, Grid, Heading, Tableau


class Format(ABC):
    """A method for each kind of block. Each keeps a user's text as text."""

    def document(self, document: Document) -> str:
        return "\n\n".join(map(self.block, document.blocks))

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            return self.heading(block.text)
        if isinstance(block, str):
            return self.paragraph(block)
        if isinstance(block, Grid):
            return self.grid(block)
        return self.tableaux(block)

    @abstractmethod
    def heading(self, text: str) -> str: ...

    @abstractmethod
    def paragraph(self, text: str) -> str: ...

    @abstractmethod
    def grid(self, grid: Grid) -> str: ...

    @abstractmethod
    def tableau(self, tableau: Tableau) -> str: ...

    def tableaux(self, tableaux: list[Tableau]) -> str:
        """One under another, unless a format can let them flow."""
        return "\n\n".join(map(self.tableau, tableaux))


def filled(cell: str, plain: str, fraction: str, power: str) -> str:
    """A tableau's cell, put into whichever of these templates suits it."""
    if "/" in cell:
        sign = "-" if cell.startswith("-") else ""
        top, bottom = cell.removeprefix("-").split("/")
        return fraction % (sign, top, bottom)
    if "e" in cell:
        digits, exponent = cell.replace("+", "").split("e")
        return power % (digits, exponent)
    return plain % cell
