"""A small SVG chart: two axes, points, lines, a band and a legend."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import ceil, isfinite
from pathlib import Path
from typing import NamedTuple

from .axis import Axis
from .markup import as_markup
from .style import COLOURS, PENS, distinct_pens, shortened, text_width

WIDTH = 680
HEIGHT = 380
TOP = 40
BOTTOM = 326
LEAST_LEFT = 84
KEY_FONT = 12
LARGE_FONT = 16  # the title's. On a phone, a report enlarges all but the legend to this size
KEY_INDENT = 44  # from the plot to the names in the legend
WIDEST_KEY = 170
MOST_POINTS = 3000
MOST_LINES = 60  # of coefficients
MOST_NAMED = 12

GREY = 'fill="none" stroke="#999999"'
GRID = 'stroke="#e6e6e6"'
DOTTED = 'stroke="#444" stroke-dasharray="2 3"'
CENTRED = 'text-anchor="middle"'

Numbers = Sequence[float]


class Svg(str):
    """SVG text, which Jupyter shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self, encoding="utf-8")


class Shape(NamedTuple):
    x: Numbers
    y: Numbers
    style: str


class Key(NamedTuple):
    """An entry in the legend."""

    name: str
    style: str


class Chart:
    def __init__(
        self, title: str, x_name: str, y_name: str, x: Numbers = (), y: Numbers = ()
    ) -> None:
        """x and y are the points, if there are any."""
        self.title = title
        self.x_name = x_name
        self.y_name = y_name
        self.x = x
        self.y = y
        self.shapes: list[Shape] = []  # from the back to the front
        self.marks: list[float] = []
        self.keys: list[Key] = []

    def line(self, x: Numbers, y: Numbers, name: str, pen: str = "") -> None:
        """By default, the line's place in the legend chooses its pen."""
        pen = pen or PENS[len(self.keys) % len(PENS)]
        self.shapes.append(Shape(x, y, pen))
        self.keys.append(Key(name, pen))

    def grey_line(self, x: Numbers, y: Numbers) -> None:
        """It lies under the others, and stays out of the legend."""
        self.shapes.insert(0, Shape(x, y, GREY))

    def band(self, x: Numbers, low: Numbers, high: Numbers, name: str) -> None:
        """In the colour of the first line."""
        style = f'fill="{COLOURS[0]}" opacity="0.18"'
        self.shapes.append(Shape([*x, *x[::-1]], [*low, *high[::-1]], style))
        self.keys.append(Key(name, f'{style} stroke="{COLOURS[0]}" stroke-width="10"'))

    def mark(self, x: float, name: str) -> None:
        """A vertical line, for a chosen setting."""
        self.marks.append(x)
        self.keys.append(Key(name, DOTTED))

    def svg(self) -> Svg:
        x_values = [value for shape in self.shapes for value in shape.x]
        y_values = [value for shape in self.shapes for value in shape.y]
        y = Axis([*self.y, *y_values], BOTTOM, TOP)
        right = WIDTH - _right_margin(self.keys)
        x = Axis([*self.x, *self.marks, *x_values], _left_margin(y), right)
        parts = _grid(x, y) + self._titles(x, y) + _dots(_pixels(self.x, self.y, x, y))
        for shape in self.shapes:
            parts.append(_path(_trace(_pixels(shape.x, shape.y, x, y)), shape.style))
        for mark in self.marks:
            parts.append(_path(f"M{x.pixel(mark):.1f} {TOP}V{BOTTOM}", DOTTED))
        return picture(WIDTH, self.title, parts + _legend(self.keys, right))

    def _titles(self, x: Axis, y: Axis) -> list[str]:
        title = shortened(self.title, LARGE_FONT, WIDTH - x.start)
        across = (x.start + x.end) / 2
        down = (TOP + BOTTOM) / 2
        x_title = _axis_title(self.x_name, x, 2 * min(across, WIDTH - across))
        y_title = _axis_title(self.y_name, y, 2 * min(down, HEIGHT - down))
        style = f'{CENTRED} font-size="13"'
        return [
            _text(x.start, 24, title, f'font-size="{LARGE_FONT}"'),
            _text(across, BOTTOM + 40, x_title, style),
            _text(-down, 18, y_title, f'{style} transform="rotate(-90)"'),
        ]


def picture(width: int, title: str, parts: list[str]) -> Svg:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" '
        f'viewBox="0 0 {width} {HEIGHT}" role="img" font-family="sans-serif" '
        f'font-size="{KEY_FONT}"><title>{as_markup(title)}</title>'
        f'<rect width="{width}" height="{HEIGHT}" fill="#fff"/>'
    )
    return Svg("\n".join([opening, *parts, "</svg>\n"]))


def _left_margin(y_axis: Axis) -> int:
    """Room for the axis's title and its widest label."""
    widest = max(text_width(label, LARGE_FONT) for _, label in y_axis.ticks)
    return max(LEAST_LEFT, 30 + ceil(widest))


def _right_margin(keys: list[Key]) -> int:
    """Room for the legend, or else for half of the last label."""
    if not keys:
        return 36
    widest = max(text_width(key.name, KEY_FONT) for key in keys)
    return KEY_INDENT + min(ceil(widest), WIDEST_KEY) + 4


def _axis_title(name: str, axis: Axis, room: float) -> str:
    """Only the name is ever cut, since the labels would mislead without their offset."""
    offset = axis.offset_label()
    return shortened(name, LARGE_FONT, room - text_width(offset, LARGE_FONT)) + offset


def _grid(x: Axis, y: Axis) -> list[str]:
    parts = []
    for pixel, label in x.ticks:
        parts.append(_path(f"M{pixel:.1f} {TOP}V{BOTTOM}", GRID))
        parts.append(_text(pixel, BOTTOM + 17, label, CENTRED))
    for pixel, label in y.ticks:
        parts.append(_path(f"M{x.start} {pixel:.1f}H{x.end}", GRID))
        parts.append(_text(x.start - 6, pixel + 4, label, 'text-anchor="end"'))
    parts.append(_path(f"M{x.start} {TOP}V{BOTTOM}H{x.end}", 'fill="none" stroke="#444"'))
    return parts


def _legend(keys: list[Key], left: int) -> list[str]:
    parts = []
    for i, key in enumerate(keys):
        spacing = min(20, (HEIGHT - TOP - 10) // len(keys))
        top = TOP + 10 + spacing * i
        name = shortened(key.name, KEY_FONT, WIDEST_KEY)
        parts.append(_path(f"M{left + 10} {top}h29", key.style))
        parts.append(_text(left + KEY_INDENT, top + 4, name, 'class="key"'))
    return parts


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.4g}" y="{y:.4g}" {style}>{as_markup(text)}</text>'


def _path(moves: str, style: str) -> str:
    return f'<path d="{moves}" {style}/>'


def _pixels(xs: Numbers, ys: Numbers, x: Axis, y: Axis) -> list[tuple[float, float]]:
    return [(x.pixel(a), y.pixel(b)) for a, b in zip(xs, ys) if isfinite(a) and isfinite(b)]


def _trace(pixels: list[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{a:.1f},{b:.1f}" for a, b in pixels or [(0, 0)])


def _dots(pixels: list[tuple[float, float]]) -> list[str]:
    """Points that share a cell are drawn once, darker. Unlike sampling, that loses no outlier."""
    counts = Counter((round(a), round(b)) for a, b in pixels)
    cells = counts
    size = 1
    while len(cells) > MOST_POINTS:
        size += 1
        cells = Counter()
        for (a, b), count in counts.items():
            cells[round(a / size) * size, round(b / size) * size] += count
    shades: dict[int, list[str]] = {}
    for (a, b), count in cells.items():
        shade = min(count.bit_length(), 6)
        shades.setdefault(shade, []).append(f"M{a} {b}h0")
    faintest = 0.55 if len(cells) < 500 else 0.42
    style = f'stroke="#33475b" stroke-width="{max(size, 5)}" stroke-linecap="round"'
    parts = []
    for shade, moves in sorted(shades.items()):
        opacity = min(faintest + 0.13 * (shade - 1), 1)
        parts.append(_path("".join(moves), f'{style} stroke-opacity="{opacity:.2f}"'))
    return parts


def coefficient_chart(
    title: str,
    names: list[str],
    scale: str | None,
    x_name: str,
    points: Sequence[tuple[float, Numbers]],
) -> Chart:
    """A line for each of the largest coefficients. Each point pairs an x with all of them."""
    y_name = f"coefficient (columns scaled by {scale})" if scale else "coefficient"
    chart = Chart(f"{title} path", x_name, y_name)
    x = [x for x, _ in points]
    curves = list(zip(*[row for _, row in points]))
    largest = sorted(range(len(curves)), key=lambda j: -max(map(abs, curves[j])))
    pens = distinct_pens(largest[:MOST_NAMED])  # so a column looks the same in every plot
    for j, pen in pens.items():
        chart.line(x, curves[j], names[j], pen)
    for j in largest[MOST_NAMED:MOST_LINES]:
        chart.grey_line(x, curves[j])
    return chart
