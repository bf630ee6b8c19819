"""HTML, with matrices in MathML. The page that holds it must include STYLE."""

from ...models.drawing.markup import as_markup, html_table
from ..document import Grid, Tableau
from .base import Format, filled
from .plain import aligned_rows

# The style draws the brackets, since stretching them takes a font that a reader may lack.
STYLE = """
figure { margin: 0; max-width: 100%; break-inside: avoid }
figcaption { margin-bottom: .4rem; overflow-wrap: anywhere }
figure div { overflow-x: auto }
.steps { display: flex; flex-wrap: wrap; gap: 1rem 2rem; margin: 1rem 0 }
mtable { border: solid; border-width: 0 2px; border-radius: 6px; math-style: normal; margin: 2px }
mtd { text-align: right; text-align: -webkit-right; padding: .25em .5em }
.bar { border-left: 1px solid }
math { font-size: min(1em, 100rem / var(--width)) }
@media print { math { font-size: min(1em, 160vw / var(--width)) } }
"""


class Html(Format):
    def heading(self, text: str) -> str:
        return f"<h3>{as_markup(text)}</h3>"

    def paragraph(self, text: str) -> str:
        return f"<p>{as_markup(text)}</p>"

    def grid(self, grid: Grid) -> str:
        return html_table(grid.header, grid.rows)

    def tableau(self, tableau: Tableau) -> str:
        rows = "".join(_row(row, tableau.bars) for row in tableau.rows)
        width = len(aligned_rows(tableau)[0])  # in characters, so that the style can shrink it
        return (
            f"<figure><figcaption>{as_markup(tableau.caption)}</figcaption>"
            f'<div><math style="--width: {width}"><mtable>{rows}</mtable></math></div></figure>'
        )

    def tableaux(self, tableaux: list[Tableau]) -> str:
        return f'<section class="steps">{super().tableaux(tableaux)}</section>'


def _row(cells: list[str], bars: list[int]) -> str:
    markup = ""
    for j, cell in enumerate(cells):
        opening = '<mtd class="bar">' if j in bars else "<mtd>"
        markup += opening + _mathml(cell) + "</mtd>"
    return f"<mtr>{markup}</mtr>"


def _mathml(cell: str) -> str:
    markup = filled(
        cell,
        plain="<mn>%s</mn>",
        fraction="<mn>%s</mn><mfrac><mn>%s</mn><mn>%s</mn></mfrac>",
        power="<mn>%s×</mn><msup><mn>10</mn><mn>%s</mn></msup>",
    )
    return markup.replace("<mn></mn>", "").replace("-", "−")
