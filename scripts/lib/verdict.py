"""Runs a built exercise check, and says why an answer failed."""

from __future__ import annotations

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from lib.limited_process import MEGABYTE, Limits, Outcome, run_limited, scratch_folder

_LINES = 25
_LINE_LENGTH = 300
_TAIL = _LINES * _LINE_LENGTH
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The lines of a finding that point into the check, which is no help to a learner.
_ABOUT_THE_CHECK = re.compile(
    r"^ *called from .*tests.exercises.*\n|^.*tests.exercises.*: note: .*\n(?: +\d+ \| .*\n)?",
    re.MULTILINE,
)
_COMPILER_ERROR = re.compile(r"\berror\b", re.IGNORECASE)
_UNDEFINED = re.compile(r"undefined (reference|symbol)|unresolved external", re.IGNORECASE)
_SECOND_MAIN = re.compile(
    r"(multiple definition of|duplicate symbol:?) .?_?main\b|main already def"
)


@dataclass(frozen=True)
class Verdict:
    status: str  # "passed", "failed" or "skipped"
    message: str = ""  # its first line gives the cause
    # Whether every result was right: true of a pass, and of a skip for want of counts.
    results_right: bool = False

    @property
    def cause(self) -> str:
        return self.message.partition("\n")[0]


def run_check(program: Path, seed: int, limits: Limits) -> Verdict:
    """The verdict is what the check writes to a file. Output and exit status can only spoil it."""
    with scratch_folder() as folder:
        report = folder / secrets.token_hex(16)
        command = [str(program), "--seed", str(seed), "--verdict", report.name]
        outcome = run_limited(command, folder, limits)
        status, message = _read_report(report)

    if status == "failed":
        return Verdict("failed", _with_output(message, outcome))
    if outcome.status == 0 and not outcome.broken_limit:
        if status == "passed":
            return Verdict("passed", _shorten(message), results_right=True)
        if status in ("skipped", "incomplete"):
            return Verdict("skipped", _shorten(message), results_right=status == "incomplete")
    case = message if status == "unfinished" else ""
    return Verdict("failed", _with_output(f"{_early_end(outcome, limits)}\n{case}", outcome))


def build_failure(output: str) -> Verdict:
    """The verdict on an answer that the compiler or the linker refused."""
    lines = output.splitlines()
    if _SECOND_MAIN.search(output):
        cause = "It has a main function. Remove it: the check has its own."
    elif _UNDEFINED.search(output):
        cause = (
            "It does not link. Keep the name and parameters of the function that you were given."
        )
    else:
        errors = [line for line in lines if _COMPILER_ERROR.search(line)]
        cause = f"It does not compile: {errors[0].strip()}" if errors else "It does not compile."
        if errors and errors[0] == lines[0]:
            lines = lines[1:]
    return Verdict("failed", _shorten("\n".join([cause, *lines])))


def _read_report(report: Path) -> tuple[str, str]:
    """The status and message in the file that tests/exercises/harness/main.cpp describes."""
    try:
        if report.is_file() and report.stat().st_size <= MEGABYTE:
            status, _, _, message = report.read_bytes().decode(errors="replace").split("\n", 3)
            return status, message
    except (OSError, ValueError):
        pass  # The answer has damaged it.
    return "unfinished", ""


def _early_end(outcome: Outcome, limits: Limits) -> str:
    if outcome.broken_limit == "time":
        return (
            f"It was stopped at the time limit ({limits.cpu_seconds} s of computing, or "
            f"{limits.wall_seconds} s in all). Look for a loop that never ends."
        )
    if outcome.broken_limit == "output":
        return f"It was stopped after printing more than {limits.output_bytes // MEGABYTE} MB."
    if outcome.status == 0:
        return "It ended the program before the check had finished. Return from your function."
    # The emulator names the line of a crash as it ends the program.
    errors = [line for line in outcome.output.splitlines() if ": error" in line]
    if errors:
        return errors[-1]
    how = f"signal {-outcome.status}" if outcome.status < 0 else f"exit status {outcome.status}"
    return f"It crashed or ended before the check had finished ({how})."


def _with_output(message: str, outcome: Outcome) -> str:
    text = _shorten(_ABOUT_THE_CHECK.sub("", message))
    # Cut first, since a flood of output would be slow to search.
    printed = _ABOUT_THE_CHECK.sub("", outcome.output[-_TAIL:]).strip().splitlines()[-_LINES:]
    return "\n".join([text, "It printed:", _shorten("\n".join(printed))]) if printed else text


def _shorten(text: str) -> str:
    """Students' programs write part of every message, so it is cut and made safe to print."""
    lines = _TERMINAL_CODES.sub("", text).strip().splitlines()
    kept = [
        line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH] + "..."
        for line in lines[:_LINES]
    ]
    if len(lines) > _LINES:
        kept.append(f"... and {len(lines) - _LINES} more lines")
    return "\n".join(kept)
