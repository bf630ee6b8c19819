"""The formats that `explain` offers. A new one is a `Format`, listed here. HTML is for reports."""

from .base import Format
from .latex import Latex
from .markdown import Markdown
from .plain import PlainText

FORMATS: dict[str, Format] = {
    "text": PlainText(),
    "markdown": Markdown(),
    "latex": Latex(),
}
