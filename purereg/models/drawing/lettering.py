"""How much room a label needs.

The reader's own sans-serif font draws a chart, so its text cannot be measured here. These widths
allow for the widest common ones, DejaVu Sans and Verdana.
"""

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
