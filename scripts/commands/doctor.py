"""Diagnose this machine's set-up; needs no build and changes nothing."""

from __future__ import annotations

import argparse
from pathlib import Path

from lib.project import WRONG, require_writable, write_json

DEFAULT_TIMEOUT = 10
LONGEST_TIMEOUT = 3600


def seconds(text: str) -> float:
    if not 0 < float(text) <= LONGEST_TIMEOUT:
        raise argparse.ArgumentTypeError(f"must be above 0 and at most {LONGEST_TIMEOUT}")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the checks as JSON")
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"how long a tool may take to answer (default {DEFAULT_TIMEOUT})",
    )


def run(arguments: argparse.Namespace) -> int:
    # Imported here, so that the other commands do not load the doctor's tables.
    from lib.doctor import report
    from lib.doctor.examine import examine
    from lib.doctor.machine import Machine

    if arguments.json:
        require_writable(arguments.json, ".json")
    checks = []
    for check in examine(Machine(arguments.timeout)):
        print(report.as_text(check))
        checks.append(check)
    print(f"\n{report.conclusion(checks)}")
    if arguments.json:
        write_json(arguments.json, report.as_json(checks))
    return 0 if report.passed(checks) else WRONG
