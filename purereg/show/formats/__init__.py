"""The formats that a document can be written in. A new one is a `Format`, listed here."""

from ..document import Document
from .base import Format
from .html import Html
from .latex import Latex
from .markdown import Markdown
from .plain import PlainText

FORMATS: dict[str, Format] = {
    "text": PlainText(),
    "markdown": Markdown(),
    "latex": Latex(),
    "html": Html(),
}


def written(document: Document, format: str) -> str:
    if document.brief:
        return FORMATS[format].brief_document(document.blocks)
    return FORMATS[format].document(document.blocks)
