#!/usr/bin/env python3
"""Measures the emulator with all checks and counters on, and prints the table in docs/emulator.md.

It runs on Linux and macOS. Its argument is a configured build folder, build/emulator by default.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from lib.build import Build  # noqa: E402
from lib.emulator_recipe import Recipe  # noqa: E402

RUNS = 5
WORKLOADS = {
    "Tiled matmul, 128 cubed": ["matmul", "128"],
    "Tiled matmul, 272 cubed (9.6 times the work)": ["matmul", "272"],
    "Add, 1 million floats": ["add", "1000000"],
    "Add, 10 million floats": ["add", "10000000"],
}


def run_once(command: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU time, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def print_row(name: str, command: list[str]) -> None:
    clock, cpu, megabytes = map(statistics.median, zip(*(run_once(command) for _ in range(RUNS))))
    print(f"| {name} | {clock:.2f} | {cpu:.2f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build" / "emulator"
    Build("emulator", folder).make(["workbook_emulator"])
    recipe = Recipe.load(folder)
    source = HERE / "workloads.cu"
    with tempfile.TemporaryDirectory() as scratch:
        program, object_file = Path(scratch, "workloads"), Path(scratch, "workloads.o")
        commands = recipe.compile_commands(source, object_file)
        for command in [*commands, recipe.link_command([object_file], program)]:
            subprocess.run(command, check=True)
        print("| Program | Seconds | CPU seconds | Peak MB |\n|---|---:|---:|---:|")
        for name, arguments in WORKLOADS.items():
            print_row(name, [str(program), *arguments])
    if len(sys.argv) == 1:
        workbook = [sys.executable, str(ROOT / "scripts" / "workbook.py")]
        small = ["try", str(source), "--backend", "emulator", "--", "add", "1000"]
        print_row("`try` on a small file", workbook + small)


if __name__ == "__main__":
    main()
