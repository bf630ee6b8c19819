"""Any text, as pdflatex can print it with no package."""

import re

from ...models.drawing.style import text_width

MATH_SYMBOLS = {
    "ᵀ": "^T",
    "⁻": "^-",
    "¹": "^1",
    "²": "^2",
    "ᵢ": "_i",
    "ⱼ": "_j",
    "−": "-",
    "<": "<",
    ">": ">",
    "|": "|",
    "α": r"\alpha",
    "ȳ": r"\bar y",
    "ŷ": r"\hat y",
    "λ": r"\lambda",
    "←": r"\gets",
    "↔": r"\leftrightarrow",
    "÷": r"\div",
    "·": r"\cdot",
    "×": r"\times",
    "±": r"\pm",
    "≤": r"\le",
    "‖": r"\|",
    "√": r"\surd",
    "…": r"\cdots",
    "⋮": r"\vdots",
}
ESCAPES = {symbol: rf"\({command}\)" for symbol, command in MATH_SYMBOLS.items()}
ESCAPES |= {mark: rf"\texttt{{\symbol{{{ord(mark)}}}}}" for mark in '\\^~"`'}
ESCAPES |= {mark: "\\" + mark for mark in "{}$&#_%"}
ESCAPES |= {mark: "{" + mark + "}" for mark in "[*"}  # after a \\, these would be its options
ESCAPES |= {letter: "{" + letter + "}" for letter in "àáâãäåæçèéêëìíîïñòóôõöøùúûüßÄÅÉÖØÜ°µ"}

LONGEST_WORD = 14  # ems. A longer one may be broken anywhere, so that it fits a table's column


def escaped(text: str) -> str:
    text = re.sub(r"(?<![^ (])-(?=\d)", "−", text)  # a hyphen is too short, and may end a line
    return "".join(map(_escaped_word, re.split("( )", _spelt_out(text))))


def ems(text: str) -> float:
    """An upper bound on the width of this text, since LaTeX's font is narrower than a chart's."""
    return text_width(_spelt_out(text), 1)


def _spelt_out(text: str) -> str:
    """A letter that LaTeX's standard fonts may lack is given by its number."""
    return "".join(c if c.isascii() or c in ESCAPES else f"(U+{ord(c):04X})" for c in text)


def _escaped_word(word: str) -> str:
    joint = r"\allowbreak{}" if ems(word) > LONGEST_WORD else ""
    return joint.join(ESCAPES.get(character, character) for character in word)
