"""A small SVG chart: two axes, points, lines, a band and a legend."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from math import isfinite
from pathlib import Path

from purereg.text import as_markup

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 680, 380, 84, 40, 326
LEGEND_WIDTH = 150
MOST_POINTS = 3000
# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("", ' stroke-dasharray="7 3"')
MOST_NAMED = 12
GREY = "#999999"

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
        self.low, high = min(finite), max(finite)
        if high == self.low:
            room = abs(high) / 2 or 1
            self.low, high = high - room, high + room
        low, self.span = Decimal(self.low), Decimal(high) - Decimal(self.low)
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
    def __init__(self, title: str, x_name: str, y_name: str) -> None:
        self.title, self.x_name, self.y_name = title, x_name, y_name
        self.dots: tuple[Numbers, Numbers] = ([], [])
        self.lines: list[tuple[Numbers, Numbers, str | None]] = []
        self.bands: list[tuple[Numbers, Numbers, str]] = []
        self.marks: list[tuple[float, str]] = []

    def points(self, x: Numbers, y: Numbers) -> None:
        self.dots = x, y

    def line(self, x: Numbers, y: Numbers, name: str | None) -> None:
        """A line without a name is grey, and stays out of the legend."""
        self.lines.append((x, y, name))

    def band(self, x: Numbers, low: Numbers, high: Numbers, name: str) -> None:
        self.bands.append(([*x, *x[::-1]], [*low, *high[::-1]], name))

    def mark(self, x: float, name: str) -> None:
        """A vertical line, for a chosen setting."""
        self.marks.append((x, name))

    def svg(self) -> Svg:
        has_legend = self.bands or self.marks or any(name for _, _, name in self.lines)
        right = WIDTH - (LEGEND_WIDTH + 10 if has_legend else 30)
        shapes = [self.dots] + [shape[:2] for shape in self.lines + self.bands]
        x = Axis([v for xs, _ in shapes for v in xs] + [v for v, _ in self.marks], LEFT, right)
        y = Axis([v for _, ys in shapes for v in ys], BOTTOM, TOP)
        drawn, legend = [], []
        for xs, ys, name in self.bands:
            style = f'fill="{COLOURS[0]}" fill-opacity="0.18"'
            drawn.append(f'<path d="{_trace(xs, ys, x, y)}Z" {style}/>')
            legend.append((f'stroke="{COLOURS[0]}" stroke-opacity="0.18" stroke-width="10"', name))
        drawn += _dots(self.dots, x, y)
        named = 0
        for xs, ys, label in sorted(self.lines, key=lambda line: line[2] is not None):
            style = f'stroke="{GREY}"'
            if label is not None:
                lap, colour = divmod(named, len(COLOURS))
                style = f'stroke="{COLOURS[colour]}" stroke-width="2"' + DASHES[lap % 2]
                legend.append((style, label))
                named += 1
            drawn.append(f'<path d="{_trace(xs, ys, x, y)}" fill="none" {style}/>')
        for value, name in self.marks:
            style = 'stroke="#444" stroke-dasharray="2 3"'
            drawn.append(f'<path d="M{x.pixel(value):.1f} {TOP}V{BOTTOM}" {style}/>')
            legend.append((style, name))
        for i, (style, name) in enumerate(legend):
            top = TOP + 10 + 20 * i
            drawn.append(f'<path d="M{right + 10} {top}h22" {style}/>')
            drawn.append(f'<text x="{right + 37}" y="{top + 4}">{_shortened(name, 18)}</text>')
        return picture(WIDTH, self.title, self._frame(x, y, right) + drawn)

    def _frame(self, x: Axis, y: Axis, right: int) -> list[str]:
        middle, grid = (LEFT + right) // 2, 'stroke="#e6e6e6"'
        parts = [f'<text x="{LEFT}" y="24" font-size="16">{_shortened(self.title, 66)}</text>']
        for pixel, label in x.labels():
            parts.append(f'<path d="M{pixel:.1f} {TOP}V{BOTTOM}" {grid}/>')
            parts.append(
                f'<text x="{pixel:.1f}" y="{BOTTOM + 17}" text-anchor="middle">{label}</text>'
            )
        for pixel, label in y.labels():
            parts.append(f'<path d="M{LEFT} {pixel:.1f}H{right}" {grid}/>')
            parts.append(
                f'<text x="{LEFT - 6}" y="{pixel + 4:.1f}" text-anchor="end">{label}</text>'
            )
        centred = 'text-anchor="middle" font-size="13"'
        turned = f'transform="translate(16 {(TOP + BOTTOM) // 2}) rotate(-90)"'
        return parts + [
            f'<path d="M{LEFT} {TOP}V{BOTTOM}H{right}" fill="none" stroke="#444"/>',
            f'<text x="{middle}" y="{BOTTOM + 40}" {centred}>{x.title(self.x_name)}</text>',
            f"<text {turned} {centred}>{y.title(self.y_name)}</text>",
        ]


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
    cells = Counter((round(a), round(b)) for a, b in _pixels(*dots, x, y))
    pixels, size = cells, 1
    while len(cells) > MOST_POINTS:
        size, cells = size + 1, Counter()
        for (a, b), count in pixels.items():
            cells[round(a / size) * size, round(b / size) * size] += count
    shades: dict[int, list[str]] = {}
    for (a, b), count in cells.items():
        shades.setdefault(min(count.bit_length(), 6), []).append(f"M{a} {b}h0")
    faintest = 0.55 if len(cells) < 500 else 0.3
    return [
        f'<path d="{"".join(moves)}" stroke="#33475b" stroke-width="{max(size, 5)}" '
        f'stroke-linecap="round" stroke-opacity="{min(faintest + 0.13 * (shade - 1), 1):.2f}"/>'
        for shade, moves in sorted(shades.items())
    ]
