"""What every format must be able to write."""

from abc import ABC, abstractmethod

from ..blocks import Block, Grid, Heading, Paragraph, Steps, Tableau


class Format(ABC):
    """A method for each kind of block. Each keeps a user's text as text."""

    def document(self, blocks: list[Block]) -> str:
        return "\n\n".join(map(self.block, blocks))

    def brief_document(self, blocks: list[Block]) -> str:
        """The same, unless a format has pages to save."""
        return self.document(blocks)

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            return self.heading(block.text)
        if isinstance(block, Paragraph):
            return self.paragraph(block.text)
        if isinstance(block, Grid):
            return self.grid(block)
        if isinstance(block, Tableau):
            return self.tableau(block)
        return self.steps(block)

    @abstractmethod
    def heading(self, text: str) -> str: ...

    @abstractmethod
    def paragraph(self, text: str) -> str: ...

    @abstractmethod
    def grid(self, grid: Grid) -> str: ...

    @abstractmethod
    def tableau(self, tableau: Tableau) -> str: ...

    def steps(self, steps: Steps) -> str:
        """One under another, unless a format can let them flow."""
        return "\n\n".join(map(self.tableau, steps.tableaux))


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
