#!/usr/bin/env python3
"""Renews the tables of docs/accuracy.md: each estimate beside the time that an H100 took.

usage: compare.py           estimates everything, which takes several minutes
       compare.py NAME...   only these programs of this folder, or chapters

The estimates are kept in build/accuracy, and the page is rewritten once all are there.

h100.json has microseconds, each the median of several runs. streams.cu printed its own,
and the others are from
  ncu --clock-control none --metrics gpu__time_duration.sum ./PROGRAM
Its "registers" are Nsight Compute's launch__registers_per_thread.
"""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
KEPT = ROOT / "build/accuracy"
PAGE = ROOT / "docs/accuracy.md"

PROGRAMS = ("pairs", "building", "more_pairs", "held_out", "streams")
# Its searches go on for as long as their kernels find vertices, so none may be left out.
WHOLE = "13_sparse"


class Case(NamedTuple):
    group: str
    kernel: str
    measured: float
    estimated: float  # 0 if the emulator cannot run it
    bottleneck: str
    registers: int = 0

    @property
    def error(self) -> float:
        return max(self.estimated / self.measured, self.measured / self.estimated) - 1


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def workbook(*words: object) -> tuple[dict[str, Any], str]:
    """Runs workbook.py, whose last option must want the name of a JSON file."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        command = [sys.executable, ROOT / "scripts/workbook.py", *words, report]
        printed = subprocess.check_output(list(map(str, command)), text=True)
        return read(report), printed


def program_cases(name: str) -> list[Case]:
    times = read(HERE / "h100.json")[name]
    options = ["-l", "cublas"] if name == "streams" else []
    report, printed = workbook(
        "profile", HERE / f"{name}.cu", *options, "--card", "h100", "--report"
    )
    if name == "streams":
        found = re.findall(r"time (\w+) (\S+)", printed)
        return [Case("", each, times[each], float(time), "") for each, time in found]
    return [
        Case(
            "",
            each["kernel"],
            times[each["kernel"]],
            each["estimated_microseconds"],
            each["bottleneck"],
            each["estimate"]["registers"],
        )
        for each in report["launches"]
    ]


def chapter_cases(chapter: str, measured: list[dict[str, Any]]) -> list[Case]:
    options = ["--estimate", *(["--whole"] if chapter == WHOLE else []), "--json"]
    report, _ = workbook("run", chapter, "--backend", "emulator", "--", *options)
    rows = {(row["table"], row["kernel"]): row for row in report["rows"] + report["sampled"]}
    cases = []
    for real in measured:
        if real["chapter"] == chapter:
            row = rows.get((real["table"], real["kernel"]), {})
            time = row.get("estimated_elapsed_microseconds", 0)
            cause = row.get("bottleneck", "the emulator skips it")
            cases.append(
                Case(real["table"], real["kernel"], 1000 * real["milliseconds"], time, cause)
            )
    return cases


def table(title: str, cases: list[Case]) -> str:
    lines = [f"### {title}", "", "| Kernel | H100, µs | Estimate, µs | Ratio | Bottleneck |"]
    lines.append("|---|---:|---:|---:|---|")
    for before, case in zip([None, *cases], cases):
        if case.group and (before is None or before.group != case.group):
            lines.append(f"| *{case.group}* | | | | |")
        ratio = case.estimated / case.measured
        guess = f"{case.estimated:,.1f} | {ratio:.2f}" if case.estimated else " | "
        lines.append(f"| `{case.kernel}` | {case.measured:,.1f} | {guess} | {case.bottleneck} |")
    return "\n".join(lines) + "\n"


def summary(sets: dict[str, list[Case]]) -> str:
    lines = ["| Set | Times | Median error | Within 35% | Within a factor of 2 |"]
    lines.append("|---|---:|---:|---:|---:|")
    for name, cases in sets.items():
        errors = [case.error for case in cases if case.estimated]
        near, twice = (sum(error <= most for error in errors) for most in (0.35, 1))
        lines.append(
            f"| {name} | {len(errors)} | {statistics.median(errors):.0%} | {near} | {twice} |"
        )
    return "\n".join(lines) + "\n"


def registers(cases: list[Case]) -> str:
    real = read(HERE / "h100.json")["registers"]
    gaps = [abs(case.registers - real[case.kernel]) for case in cases if case.registers]
    return (
        f"Of the {len(gaps)} kernels of these programs, the estimate equals nvcc's count for "
        f"{gaps.count(0)}, is within 8 for {sum(gap <= 8 for gap in gaps)}, "
        f"and is at worst {max(gaps)} off.\n"
    )


def rewrite_page(chapters: list[str]) -> None:
    cases = {x: [Case(*each) for each in read(KEPT / f"{x}.json")] for x in [*PROGRAMS, *chapters]}
    programs = {f"{name}.cu": cases[name] for name in PROGRAMS}
    rungs = [case for chapter in chapters for case in cases[chapter]]
    parts = {
        "summary": summary({**programs, "All rungs": rungs}),
        "registers": registers([case for name in PROGRAMS for case in cases[name]]),
        "programs": "\n".join(table(*each) for each in programs.items()),
        "chapters": summary({chapter: cases[chapter] for chapter in chapters}),
        "ladders": "\n".join(table(chapter, cases[chapter]) for chapter in chapters),
    }
    page = re.sub(
        r"(?s)(<!-- accuracy: (\w+) -->\n).*?(<!-- end of accuracy -->)",
        lambda region: f"{region[1]}\n{parts[region[2]]}\n{region[3]}",
        PAGE.read_text(encoding="utf-8"),
    )
    PAGE.write_text(page, encoding="utf-8")


def main(names: list[str]) -> None:
    measured = read(ROOT / "docs/benchmarks.json")["rows"]
    chapters = sorted({row["chapter"] for row in measured})
    everything = [*PROGRAMS, *chapters]
    if not set(names) <= set(everything):
        sys.exit(f"{__doc__}\nThe names are {', '.join(everything)}.")
    KEPT.mkdir(parents=True, exist_ok=True)
    for name in names or everything:
        cases = program_cases(name) if name in PROGRAMS else chapter_cases(name, measured)
        (KEPT / f"{name}.json").write_text(json.dumps(cases), encoding="utf-8")
        print(table(name, cases), flush=True)
    if all((KEPT / f"{name}.json").exists() for name in everything):
        rewrite_page(chapters)


if __name__ == "__main__":
    main(sys.argv[1:])
