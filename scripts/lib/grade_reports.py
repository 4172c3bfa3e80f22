"""Writes what `grade` found: grades.csv, and each student's feedback.txt and results.json."""

from __future__ import annotations

import csv
import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.exercises import Exercise
from lib.submissions import Submission
from lib.verdict import Verdict

_POINTS = {"passed": "1", "failed": "0", "skipped": "skipped"}


@dataclass(frozen=True)
class Grade:
    submission: Submission
    verdicts: dict[Exercise, Verdict]

    @property
    def score(self) -> int:
        return sum(verdict.status == "passed" for verdict in self.verdicts.values())

    def summary(self, seed: int) -> str:
        total = f"{self.score} of {len(self.verdicts)} exercises passed, with seed {seed}."
        return "\n".join([total, *self.submission.notes])


def write_reports(
    out: Path, grades: Sequence[Grade], exercises: Sequence[Exercise], seed: int
) -> None:
    # The byte-order mark makes Excel read names in any script.
    with (out / "grades.csv").open("x", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream)
        names = [exercise.name for exercise in exercises]
        table.writerow(["student", "score", "max_score", *names, "notes", "feedback"])
        for grade in grades:
            folder = _new_folder(out / "students", grade.submission.student)
            (folder / "feedback.txt").write_text(_feedback(grade, seed), encoding="utf-8")
            results = json.dumps(_gradescope(grade, seed), indent=2)
            (folder / "results.json").write_text(results + "\n", encoding="utf-8")
            table.writerow(
                [
                    _as_text(grade.submission.student),
                    grade.score,
                    len(exercises),
                    *(_POINTS[grade.verdicts[exercise].status] for exercise in exercises),
                    _as_text(" ".join(grade.submission.notes)),
                    f"students/{folder.name}/feedback.txt",
                ]
            )


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _new_folder(parent: Path, student: str) -> Path:
    """A folder named like the student, less what some file system or spreadsheet would mind."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*;]', "_", student).strip(". ")
    name = name.encode()[:200].decode(errors="ignore") or "_"
    folder = parent / name
    number = 1
    while folder.exists():  # which also sees names that differ only in case, where that matters
        number += 1
        folder = parent / f"{name} ({number})"
    folder.mkdir(parents=True)
    return folder


def _feedback(grade: Grade, seed: int) -> str:
    paragraphs = [f"{grade.submission.student}: {grade.summary(seed)}"]
    for exercise, verdict in grade.verdicts.items():
        source = grade.submission.sources.get(exercise)
        details = [f"File: {source.path}"] if source else []
        if source and verdict.status == "failed":
            details.append(
                f"To see it again: python3 scripts/workbook.py check {exercise.name} --seed {seed}"
            )
        body = textwrap.indent("\n".join([*details, verdict.message]).strip(), "    ")
        paragraphs.append(f"{exercise.name}: {verdict.status}\n{body}")
    return "\n\n".join(paragraphs) + "\n"


def _gradescope(grade: Grade, seed: int) -> dict[str, object]:
    tests = [
        {
            "name": exercise.name,
            "score": int(verdict.status == "passed"),
            "max_score": 1,
            "status": "passed" if verdict.status == "passed" else "failed",  # it knows no other
            "output": f"{verdict.status.capitalize()}. {verdict.message}".strip(),
            "output_format": "text",
            "visibility": "visible",
        }
        for exercise, verdict in grade.verdicts.items()
    ]
    return {
        "format": 1,
        "score": grade.score,
        "output": grade.summary(seed),
        "output_format": "text",
        "tests": tests,
    }
