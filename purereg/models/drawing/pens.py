"""The colours and dashes that tell a chart's lines apart."""

from __future__ import annotations

from collections.abc import Sequence

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("none", "6 3", "2 2", "9 3 2 3", "16 4", "6 2 2 2 2 2")
PENS = [
    f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
    for dashes in DASHES
    for colour in COLOURS
]


def distinct_pens(numbers: Sequence[int]) -> dict[int, str]:
    """A different pen for each of these line numbers, while pens last.

    Line n gets pen n, whichever other lines are drawn. Past the last pen the count starts again,
    and if two lines then meet at one pen, the later one takes a pen that no line has a claim to.
    """
    claimed = {number % len(PENS) for number in numbers}
    spare = [pen for i, pen in enumerate(PENS) if i not in claimed]
    pens: dict[int, str] = {}
    for number in sorted(numbers):
        own = PENS[number % len(PENS)]
        if own not in pens.values():
            pens[number] = own
        elif spare:
            pens[number] = spare.pop(0)
    return pens
