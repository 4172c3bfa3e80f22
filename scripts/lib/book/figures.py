"""The measured figures in the docs, all made from one committed run of `bench --json`.

A page asks for them with a pair of comments, between which everything is rewritten:

    <!-- figures: 04_matmul -->    <!-- figures: top rungs -->    <!-- end of figures -->
"""

from __future__ import annotations

import re
from pathlib import Path

from lib.book import charts, markdown
from lib.book.results import Results, Table, load, number
from lib.project import ROOT

RESULTS = Path("docs/benchmarks.json")
REGION = re.compile(r"(<!-- figures: (.+?) -->\n).*?(<!-- end of figures -->)", re.DOTALL)


def markdown_table(headings: list[str], rows: list[list[str]], left: int = 1) -> str:
    """The first `left` columns hold words, and the rest numbers."""
    rules = ["---"] * left + ["---:"] * (len(headings) - left)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, rules, *rows])


def ladder_table(table: Table) -> str:
    headings = ["Kernel", "ms", "Spread", table.unit]
    rows = [
        [f"`{row.kernel}`", number(row.milliseconds), f"{row.spread:.1%}", number(row.rate)]
        + ([table.share(row)] if table.yardstick else [])
        for row in table.rows
    ]
    headings += [f"Against `{table.yardstick}`"] if table.yardstick else []
    return f"**{table.title}**\n\n{markdown_table(headings, rows)}"


def chapter_figures(results: Results, chapter: str) -> str:
    pieces = [ladder_table(table) for table in results.of(chapter)]
    figures = results.figures.get(chapter, {})
    if figures:
        rows = [[name.replace("_", " "), number(value)] for name, value in figures.items()]
        pieces.append(markdown_table(["Figure", "Value"], rows))
    return "\n".join(pieces)


def headline_tables(results: Results) -> list[Table]:
    """A chapter prints its main table first."""
    chapters = dict.fromkeys(table.chapter for table in results.tables)
    return [results.of(chapter)[0] for chapter in chapters]


def top_rungs(results: Results) -> str:
    rows = []
    for table in headline_tables(results):
        top = table.top_rung()
        has_library = any(row.is_library for row in table.rows)
        if has_library or "interactions" in table.unit:
            against = f"{table.share(top)} of `{table.yardstick}`" if has_library else ""
            rows.append([table.title, f"{number(top.rate)} {table.unit}", against])
    return markdown_table(["Job", "Top rung", "Against NVIDIA's"], rows, left=3)


def roofline(results: Results) -> str:
    """The ceilings are measured ones: a device copy, and cuBLAS in each precision."""
    points, roofs = [], dict[str, float]()
    for table in headline_tables(results):
        if table.flops_per_byte:
            to_teraflops = table.flops_per_byte / 1e3 if table.unit == "GB/s" else 1.0
            rates = [row.rate * to_teraflops for row in table.rows if not row.is_library]
            points.append(charts.Point(table.title, table.flops_per_byte, rates))
            if table.unit == "TFLOP/s" and table.yardstick_rate:
                roofs[f"cuBLAS {table.precision.upper()}"] = table.yardstick_rate
    copy = headline_tables(results)[0].yardstick_rate
    assert copy is not None, "the first table, vector add, is measured against a device copy"
    return charts.roofline(points, copy / 1e3, roofs, results.device)


def generated_files() -> dict[Path, str]:
    results = load(ROOT / RESULTS)
    folder = ROOT / "docs" / "charts"
    files = {folder / "roofline.svg": roofline(results)}
    for table in headline_tables(results):
        panels = results.of(table.chapter)
        files[folder / f"{table.chapter}.svg"] = charts.bars(panels, results.device)

    def fill(region: re.Match[str]) -> str:
        name = region[2]
        body = top_rungs(results) if name == "top rungs" else chapter_figures(results, name)
        return f"{region[1]}\n{body}\n{region[3]}"

    for page in markdown.pages():
        files[page] = REGION.sub(fill, page.read_text(encoding="utf-8"))
    return files


def stale_files() -> dict[Path, str]:
    """The files that differ from what the committed results give, and their right contents."""
    return {
        path: text
        for path, text in generated_files().items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
