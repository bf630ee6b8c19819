"""Text, SVG, HTML and code made from models. These modules need CPython or PyPy."""
