"""The ladders' bar charts and the roofline, as SVG."""

from __future__ import annotations

import math
from dataclasses import dataclass
from html import escape

from lib.book.results import Table, number

WIDTH = 760
INK, FAINT, RULE = "#1f2328", "#59636e", "#d8dee4"
OURS, LIBRARY = "#2a78c2", "#8c959f"
SERIES = ("#2a78c2", "#c2571a", "#2f8a4c", "#8250df", "#b3306e", "#7a6a00")


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{" " + style if style else ""}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" {style}/>'


def document(height: int, title: str, shapes: list[str]) -> str:
    """With a background of its own, so that it reads on a dark page too."""
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def bars(tables: list[Table], device: str) -> str:
    """One panel for each table, one bar for each kernel; libraries are grey."""
    left, longest, step = 170, 440, 24
    shapes, y = [], 8
    for table in tables:
        y += step
        shapes.append(text(16, y, table.title, 'font-weight="bold"'))
        fastest = max(row.rate for row in table.rows)
        for row in table.rows:
            y += step
            length = max(1.0, longest * row.rate / fastest)
            colour = LIBRARY if row.is_library else OURS
            share = f" ({table.share(row)})" if table.yardstick not in (None, row.kernel) else ""
            shapes += [
                text(left - 8, y, row.kernel, 'text-anchor="end"'),
                f'<rect x="{left}" y="{y - 13}" width="{length:.1f}" height="17" fill="{colour}"/>',
                text(left + length + 6, y, number(row.rate) + share),
            ]
        y += step - 4
        brackets = f"; in brackets, against {table.yardstick}" if table.yardstick else ""
        shapes.append(text(left, y, f"{table.unit} on {device}{brackets}", f'fill="{FAINT}"'))
        y += 10
    return document(y + 6, tables[0].title, shapes)


@dataclass(frozen=True)
class LogAxis:
    lowest_power: int
    highest_power: int
    start: float
    end: float

    def at(self, value: float) -> float:
        share = (math.log10(value) - self.lowest_power) / (self.highest_power - self.lowest_power)
        return self.start + share * (self.end - self.start)

    def ticks(self) -> list[float]:
        return [10.0**power for power in range(self.lowest_power, self.highest_power + 1)]


@dataclass(frozen=True)
class Point:
    """A job on the roofline, and the TFLOP/s of each of its rungs, top rung last."""

    label: str
    flops_per_byte: float
    teraflops: list[float]


def axis_around(values: list[float], start: float, end: float) -> LogAxis:
    lowest, highest = math.log10(min(values)), math.log10(max(values) * 1.2)
    return LogAxis(math.floor(lowest), math.ceil(highest), start, end)


def roofline(points: list[Point], terabytes: float, roofs: dict[str, float], device: str) -> str:
    """`terabytes` a second bound the left of the chart, and each of `roofs` (TFLOP/s) the right."""
    x = axis_around([point.flops_per_byte for point in points], 70, WIDTH - 40)
    rates = [rate for point in points for rate in point.teraflops]
    y = axis_around([*rates, *roofs.values()], 400, 50)
    shapes = [text(16, 28, f"Roofline of {device}, in TFLOP/s", 'font-weight="bold"')]
    for tick in x.ticks():
        shapes.append(line(x.at(tick), y.start, x.at(tick), y.end, f'stroke="{RULE}"'))
        shapes.append(text(x.at(tick), y.start + 18, f"{tick:,g}", 'text-anchor="middle"'))
    for tick in y.ticks():
        shapes.append(line(x.start, y.at(tick), x.end, y.at(tick), f'stroke="{RULE}"'))
        shapes.append(text(x.start - 8, y.at(tick) + 4, f"{tick:,g}", 'text-anchor="end"'))
    caption = "flops for each byte that must move; rings are lower rungs, dots top rungs"
    shapes.append(text(WIDTH / 2, y.start + 40, caption, f'text-anchor="middle" fill="{FAINT}"'))

    pen = f'stroke="{INK}" stroke-width="2"'
    first, top = max(x.ticks()[0], y.ticks()[0] / terabytes), max(roofs.values())
    shapes.append(line(x.at(first), y.at(first * terabytes), x.at(top / terabytes), y.at(top), pen))
    memory = f"device copy: {number(terabytes * 1000)} GB/s"
    shapes.append(text(x.at(2) - 12, y.at(2 * terabytes), memory, 'text-anchor="end"'))
    for name, rate in roofs.items():
        shapes.append(line(x.at(rate / terabytes), y.at(rate), x.end, y.at(rate), pen))
        label = f"{name}: {number(rate)}"
        shapes.append(text(x.at(rate / terabytes) - 12, y.at(rate), label, 'text-anchor="end"'))

    for index, point in enumerate(points):
        colour = SERIES[index % len(SERIES)]
        circle = f'<circle r="5" stroke="{colour}" stroke-width="1.5"'
        for rung, rate in enumerate(point.teraflops, 1):
            fill = colour if rung == len(point.teraflops) else "none"
            place = f'cx="{x.at(point.flops_per_byte):.1f}" cy="{y.at(rate):.1f}"'
            shapes.append(f'{circle} {place} fill="{fill}"/>')
        row = y.start + 66 + 20 * index
        shapes.append(f'{circle} cx="{x.start}" cy="{row - 4}" fill="{colour}"/>')
        shapes.append(text(x.start + 14, row, point.label))
    return document(int(y.start) + 62 + 20 * len(points), "Roofline", shapes)
