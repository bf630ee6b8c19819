"""A small SVG chart: two axes, points, lines, a band and a legend."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from math import isfinite
from pathlib import Path

from ..text import as_markup

WIDTH = 680
HEIGHT = 380
LEFT = 84
TOP = 40
BOTTOM = 326
LEGEND_WIDTH = 150
MOST_POINTS = 3000
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("", ' stroke-dasharray="7 3"')
MOST_NAMED = 12
TURNED = ' transform="rotate(-90)"'
GREY = "#999999"
DOTTED = 'stroke="#444" stroke-dasharray="2 3"'

Numbers = Sequence[float]


class Svg(str):
    """SVG text, which Jupyter shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self, encoding="utf-8")


def _shortened(text: str, most: int) -> str:
    return as_markup(text if len(text) <= most else text[: most - 1] + "…")


class Axis:
    """Maps values to pixels. Ticks are Decimals, so that labels are exact at any magnitude."""

    def __init__(self, values: Numbers, start: int, end: int) -> None:
        finite = [value for value in values if isfinite(value)] or [0.0]
        self.low = min(finite)
        high = max(finite)
        if high == self.low:
            room = abs(high) / 2 or 1
            self.low = high - room
            high = high + room
        low = Decimal(self.low)
        self.span = Decimal(high) - Decimal(self.low)
        self.start = start + 0.04 * (end - start)
        self.length = 0.92 * (end - start)
        self.float_span = float(self.span)
        power = Decimal(1).scaleb((self.span / 6).adjusted())
        step = next(power * m for m in (1, 2, 5, 10) if self.span / (power * m) <= 7)
        first = ((low - self.span / 25) / step).to_integral_value("ROUND_CEILING")
        ticks = [(first + i) * step for i in range(10)]
        self.ticks = [tick for tick in ticks if tick <= low + self.span * Decimal("1.04")]
        # Labels that would differ only in their last digits are given from a common offset.
        long_labels = max(abs(low), abs(low + self.span)) > step * 10**5
        self.offset = self.ticks[0] if long_labels else Decimal(0)

    def pixel(self, value: float | Decimal) -> float:
        if isinstance(value, Decimal) or not isfinite(self.float_span):
            share = float((Decimal(value) - Decimal(self.low)) / self.span)
        else:
            share = (value - self.low) / self.float_span
        return self.start + share * self.length

    def labels(self) -> list[tuple[float, str]]:
        return [(self.pixel(tick), _decimal_text(tick - self.offset)) for tick in self.ticks]

    def title(self, name: str) -> str:
        sign = " − " if self.offset > 0 else " + "
        shift = sign + _decimal_text(abs(self.offset), 20) if self.offset else ""
        return _shortened(name, 44 - len(shift) // 2) + shift


def _decimal_text(value: Decimal, longest: int = 8) -> str:
    value = value.normalize() + 0
    plain = f"{value:f}"
    return (plain if len(plain) <= longest else f"{value.normalize():e}").replace("-", "−")


class Chart:
    def __init__(
        self, title: str, x_name: str, y_name: str, x: Numbers = (), y: Numbers = ()
    ) -> None:
        """x and y are the points, if there are any."""
        self.title = title
        self.x_name = x_name
        self.y_name = y_name
        self.dots = x, y
        self.shapes: list[tuple[Numbers, Numbers, str]] = []  # each with its style
        self.marks: list[float] = []
        self.legend: list[tuple[str, str]] = []

    def line(self, x: Numbers, y: Numbers, name: str | None) -> None:
        """A line without a name is grey, lies under the others, and stays out of the legend."""
        if name is None:
            self.shapes.insert(0, (x, y, f'fill="none" stroke="{GREY}"'))
            return
        lap, colour = divmod(len(self.legend), len(COLOURS))
        style = f'fill="none" stroke="{COLOURS[colour]}" stroke-width="2"' + DASHES[lap % 2]
        self.shapes.append((x, y, style))
        self.legend.append((style, name))

    def band(self, x: Numbers, low: Numbers, high: Numbers, name: str) -> None:
        """In the colour of the first line."""
        style = f'fill="{COLOURS[0]}" opacity="0.18"'
        self.shapes.append(([*x, *x[::-1]], [*low, *high[::-1]], style))
        self.legend.append((f'{style} stroke="{COLOURS[0]}" stroke-width="10"', name))

    def mark(self, x: float, name: str) -> None:
        """A vertical line, for a chosen setting."""
        self.marks.append(x)
        self.legend.append((DOTTED, name))

    def svg(self) -> Svg:
        right = WIDTH - (LEGEND_WIDTH + 10 if self.legend else 30)
        x = Axis([*self.dots[0], *self.marks, *(v for s in self.shapes for v in s[0])], LEFT, right)
        y = Axis([*self.dots[1], *(v for s in self.shapes for v in s[1])], BOTTOM, TOP)
        drawn = self._frame(x, y, right) + _dots(self.dots, x, y)
        drawn += [f'<path d="{_trace(xs, ys, x, y)}" {style}/>' for xs, ys, style in self.shapes]
        drawn += [f'<path d="M{x.pixel(v):.1f} {TOP}V{BOTTOM}" {DOTTED}/>' for v in self.marks]
        for i, (style, name) in enumerate(self.legend):
            top = TOP + 10 + 20 * i
            drawn.append(f'<path d="M{right + 10} {top}h22" {style}/>')
            drawn.append(_text(right + 37, top + 4, _shortened(name, 18), 'class="key"'))
        return picture(WIDTH, self.title, drawn)

    def _frame(self, x: Axis, y: Axis, right: int) -> list[str]:
        grid = 'stroke="#e6e6e6"'
        centred = 'text-anchor="middle"'
        parts = [_text(LEFT, 24, _shortened(self.title, 66), 'font-size="16"')]
        for pixel, label in x.labels():
            parts.append(f'<path d="M{pixel:.1f} {TOP}V{BOTTOM}" {grid}/>')
            parts.append(_text(pixel, BOTTOM + 17, label, centred))
        for pixel, label in y.labels():
            parts.append(f'<path d="M{LEFT} {pixel:.1f}H{right}" {grid}/>')
            parts.append(_text(LEFT - 6, pixel + 4, label, 'text-anchor="end"'))
        centred += ' font-size="13"'
        return parts + [
            f'<path d="M{LEFT} {TOP}V{BOTTOM}H{right}" fill="none" stroke="#444"/>',
            _text((LEFT + right) / 2, BOTTOM + 40, x.title(self.x_name), centred),
            _text(-(TOP + BOTTOM) / 2, 16, y.title(self.y_name), centred + TURNED),
        ]


def _text(x: float, y: float, markup: str, style: str) -> str:
    return f'<text x="{x:.4g}" y="{y:.4g}" {style}>{markup}</text>'


def picture(width: int, title: str, parts: list[str]) -> Svg:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" '
        f'viewBox="0 0 {width} {HEIGHT}" role="img" font-family="sans-serif" font-size="12">'
        f'<title>{as_markup(title)}</title><rect width="{width}" height="{HEIGHT}" fill="#fff"/>'
    )
    return Svg("\n".join([opening, *parts, "</svg>\n"]))


def _pixels(xs: Numbers, ys: Numbers, x: Axis, y: Axis) -> list[tuple[float, float]]:
    return [(x.pixel(a), y.pixel(b)) for a, b in zip(xs, ys) if isfinite(a) and isfinite(b)]


def _trace(xs: Numbers, ys: Numbers, x: Axis, y: Axis) -> str:
    return "M" + " ".join(f"{a:.1f},{b:.1f}" for a, b in _pixels(xs, ys, x, y) or [(0, 0)])


def _dots(dots: tuple[Numbers, Numbers], x: Axis, y: Axis) -> list[str]:
    """Points that share a cell are drawn once, darker. Unlike sampling, that loses no outlier."""
    pixels = Counter((round(a), round(b)) for a, b in _pixels(*dots, x, y))
    cells = pixels
    size = 1
    while len(cells) > MOST_POINTS:
        size = size + 1
        cells = Counter()
        for (a, b), count in pixels.items():
            cells[round(a / size) * size, round(b / size) * size] += count
    shades: dict[int, list[str]] = {}
    for (a, b), count in cells.items():
        shades.setdefault(min(count.bit_length(), 6), []).append(f"M{a} {b}h0")
    faintest = 0.55 if len(cells) < 500 else 0.42
    return [
        f'<path d="{"".join(moves)}" stroke="#33475b" stroke-width="{max(size, 5)}" '
        f'stroke-linecap="round" stroke-opacity="{min(faintest + 0.13 * (shade - 1), 1):.2f}"/>'
        for shade, moves in sorted(shades.items())
    ]
