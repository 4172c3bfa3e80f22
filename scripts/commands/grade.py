"""Grade a class: one folder or zip for each student. This runs their code, and is no sandbox."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from lib import build, exercises
from lib.answers import Judge
from lib.exercises import Exercise
from lib.grade_reports import Grade, write_reports
from lib.limited_process import MEGABYTE, Limits, in_parallel
from lib.new_folder import require_new_folder
from lib.project import Failure, say
from lib.submissions import list_students, read_submission
from lib.verdict import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="holds the submissions")
    parser.add_argument(
        "--out", metavar="FOLDER", type=Path, required=True, help="a new or empty folder"
    )
    parser.add_argument(
        "--chapter",
        "--chapters",
        metavar="LIST",
        action="append",
        help="what to grade, such as 2,3 or 4/1; the whole course by default",
    )
    exercises.add_seed_option(parser)
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=positive,
        default=int(build.JOBS),
        help="submissions at a time (default: one for each core)",
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=positive,
        default=Limits.cpu_seconds,
        help="processor time for one exercise's check (default %(default)s)",
    )
    parser.add_argument(
        "--memory-limit",
        metavar="MB",
        type=positive,
        default=2048,
        help="memory for one exercise's check (default %(default)s)",
    )
    parser.add_argument(
        "--backend",
        type=str.lower,
        choices=["auto", "emulator"],
        default="emulator",
        help="always the emulator: it alone sees races and counts, and no kernel can hang it",
    )


def positive(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text) or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 999999")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    chosen = choose(arguments.chapter)
    out: Path = arguments.out
    students = find_students(arguments.folder, out)
    require_new_folder(out)

    limits = Limits(arguments.time_limit, arguments.memory_limit * MEGABYTE)
    judge = Judge.prepare("emulator", chosen, arguments.seed, limits)
    grades = grade_all(students, chosen, judge, arguments.jobs)
    try:
        write_reports(out, grades, chosen, arguments.seed)
    except OSError as error:
        raise Failure(f"cannot write the grades: {error}") from error

    if any(verdict.status == "skipped" for each in grades for verdict in each.verdicts.values()):
        say(
            "Some checks cannot be completed on this platform. They are skipped, and earn no point."
        )
    mean = sum(grade.score for grade in grades) / len(grades)
    print(
        f"Graded {len(grades)}; the mean is {mean:.1f} of {len(chosen)}. See {out / 'grades.csv'}"
    )
    return 0


def choose(lists: Sequence[str] | None) -> list[Exercise]:
    course = exercises.all_exercises()
    if lists is None:
        return course
    names = ",".join(lists).replace(",", " ").split() or [""]
    wanted = {exercise for name in names for exercise in exercises.select(name)}
    return [exercise for exercise in course if exercise in wanted]


def find_students(folder: Path, out: Path) -> dict[str, Path]:
    try:
        students, strays = list_students(folder)
    except OSError as error:
        raise Failure(f"cannot read the folder {folder}: {error.strerror}") from error
    for stray in strays:
        say(f"Not graded, as it is neither a folder nor a zip: {stray.name!r}")
    students = {name: path for name, path in students.items() if path.resolve() != out.resolve()}
    if not students:
        raise Failure(f"{folder} holds no submission: it needs one folder or zip for each student")
    return students


def grade_all(
    students: dict[str, Path], chosen: Sequence[Exercise], judge: Judge, jobs: int
) -> list[Grade]:
    # Untouched starters, above all, arrive many times over.
    verdict_on = lru_cache(maxsize=1024)(judge.submitted_answer)

    def grade(student: str) -> Grade:
        submission = read_submission(student, students[student], chosen)
        verdicts = {
            exercise: verdict_on(exercise, submission.sources[exercise].text)
            if exercise in submission.sources
            else Verdict("failed", submission.problems[exercise])
            for exercise in chosen
        }
        return Grade(submission, verdicts)

    grades = []
    for each in in_parallel(grade, list(students), jobs):
        grades.append(each)
        done = f"[{len(grades)}/{len(students)}]"
        say(f"{done} {each.submission.student!r}: {each.score} of {len(chosen)}")
    return grades
