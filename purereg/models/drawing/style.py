"""How a chart looks: the room that a label needs, and the pens that tell its lines apart.

The reader's own sans-serif font draws a chart, so its text cannot be measured here. The widths
allow for the widest common ones, DejaVu Sans and Verdana.
"""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase, digits

# Characters, and their width as a share of the font's size. The first match counts.
WIDTHS = (
    ("ijl'", 0.28),
    (" ft.,:;", 0.4),
    ("r!/|-()[]I", 0.46),
    ("mMW%@", 1.08),
    ("w", 0.85),
    (ascii_lowercase + digits + "_", 0.64),
)
OTHER_ASCII = 0.85
OTHER_SCRIPTS = 1.1
EMOJI = 1.3
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("none", "6 3", "2 2", "9 3 2 3", "16 4", "6 2 2 2 2 2")
PENS = [
    f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
    for dashes in DASHES
    for colour in COLOURS
]


def _character_width(character: str) -> float:
    for characters, width in WIDTHS:
        if character in characters:
            return width
    if character.isascii() or character == "−":
        return OTHER_ASCII
    return OTHER_SCRIPTS if ord(character) <= 0xFFFF else EMOJI


def text_width(text: str, font_size: float) -> float:
    return font_size * sum(map(_character_width, text))


def shortened(text: str, font_size: float, room: float) -> str:
    """The text, or as much of it as fits in `room` pixels with an ellipsis."""
    if text_width(text, font_size) <= room:
        return text
    length = 0
    while text_width(text[: length + 1] + "…", font_size) <= room:
        length += 1
    return text[:length] + "…"


def distinct_pens(numbers: Sequence[int]) -> dict[int, str]:
    """A different pen for each of these line numbers, which are fewer than the pens.

    Line n gets pen n, whichever other lines are drawn. Past the last pen the count starts again,
    and if two lines then meet at one pen, the later one takes a pen that no line has a claim to.
    """
    claimed = {number % len(PENS) for number in numbers}
    spare = [pen for i, pen in enumerate(PENS) if i not in claimed]
    pens: dict[int, str] = {}
    for number in sorted(numbers):
        own = PENS[number % len(PENS)]
        pens[number] = spare.pop(0) if own in pens.values() else own
    return pens
