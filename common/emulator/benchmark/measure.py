#!/usr/bin/env python3
"""Measures the emulator with all checks and counters on, and prints the table in docs/emulator.md.

It runs on Linux and macOS.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
WORKLOADS = {
    "Tiled matmul, 512 cubed": ["matmul", "512"],
    "Naive matmul, 512 cubed": ["naive", "512"],
    "Add, 16 million floats": ["add", "16000000"],
    "Tiled matmul, 240 cubed (a tenth of the work)": ["matmul", "240"],
}
# Each checkout builds the program with its own scripts, in a process of its own.
BUILD_PROGRAM = """
import subprocess, sys
from pathlib import Path
from lib.build import Build
from lib.emulator_recipe import Recipe
folder, source, program = map(Path, sys.argv[1:])
Build("emulator", folder).make(["workbook_emulator"])
recipe, compiled = Recipe.load(folder), program.with_suffix(".o")
for step in [*recipe.compile_commands(source, compiled), recipe.link_command([compiled], program)]:
    subprocess.run(step, check=True)
"""


def build_program(checkout: Path, folder: Path, program: Path) -> str:
    paths = map(str, (folder.resolve(), HERE / "workloads.cu", program))
    command = [sys.executable, "-c", BUILD_PROGRAM, *paths]
    subprocess.run(command, cwd=checkout / "scripts", check=True)
    return str(program)


def run_once(command: list[str], cores: int) -> tuple[float, float]:
    """Seconds on the clock, and peak megabytes."""
    environment = {**os.environ, "WORKBOOK_EMULATOR_CORES": str(cores)}
    start = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, megabytes


def measure(commands: list[tuple[list[str], int]], runs: int) -> list[str]:
    """The commands take turns, so that a busy spell of the computer slows them all alike."""
    rounds = [[run_once(command, cores) for command, cores in commands] for _ in range(runs)]
    cells = []
    for samples in zip(*rounds):
        seconds, megabytes = zip(*samples)
        cells.append(
            f"{min(seconds):.2f} s ({statistics.median(seconds):.2f}), {max(megabytes):.0f} MB"
        )
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "emulator")
    parser.add_argument("--against", type=Path, help="another checkout, with a build/emulator")
    parser.add_argument("--runs", type=int, default=5, help="the best and the median are shown")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = build_program(ROOT, arguments.folder, Path(scratch, "this"))
        columns = {"One core": (program, 1), "Two cores": (program, 2)}
        if other := arguments.against:
            program = build_program(other, other / "build" / "emulator", Path(scratch, "other"))
            columns["The other checkout"] = (program, 1)
        print(f"| Program | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
        for name, words in WORKLOADS.items():
            commands = [([path, *words], cores) for path, cores in columns.values()]
            cells = measure(commands, arguments.runs)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
