"""Check your answers to the exercises: on the emulator first, then on the GPU if there is one."""

from __future__ import annotations

import argparse
import textwrap
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

from lib import build, exercises, libraries
from lib.answers import Judge
from lib.exercises import Exercise
from lib.limited_process import in_parallel
from lib.project import NO_GPU, ROOT, WRONG, Failure, require_writable, say, write_json
from lib.verdict import Verdict

Verdicts = dict[Exercise, Verdict]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exercise",
        metavar="CHAPTER[/EXERCISE]",
        nargs="?",
        help="such as 2 or 2/saxpy; the whole course by default",
    )
    parser.add_argument("--watch", action="store_true", help="check a file again when it is saved")
    parser.add_argument("--json", metavar="FILE", type=Path, help="also write the verdicts here")
    exercises.add_seed_option(parser)
    build.add_backend_option(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = exercises.select(arguments.exercise)
    if arguments.json:
        require_writable(arguments.json, ".json")
    checker = Checker(chosen, arguments.backend, arguments.seed)
    verdicts: Verdicts = {}
    seen = {exercise: contents(exercise) for exercise in chosen}
    due = chosen
    while True:
        focus = due[0] if verdicts else None
        verdicts.update(checker.check(due))
        if arguments.json:
            write_json(arguments.json, {"seed": arguments.seed, "exercises": as_rows(verdicts)})
        print(report(verdicts, focus))
        if not arguments.watch:
            break
        say("\nWatching for a save. Ctrl+C ends.")
        due = wait_for_change(seen)
        print(f"\n{time.strftime('%H:%M:%S')} saved: {', '.join(each.name for each in due)}")

    if any(verdict.status == "failed" for verdict in verdicts.values()):
        return WRONG
    return 0


class Checker:
    def __init__(self, chosen: Sequence[Exercise], backend: str, seed: int) -> None:
        self.chosen = chosen
        self.backend = backend
        self.seed = seed
        if backend == "cuda" and (found := build.survey()).backend != "cuda":
            raise Failure(f"cannot check on a GPU: {found.reason}. Use --backend emulator.", NO_GPU)
        self.first = self._first_judge()

    def _first_judge(self) -> Judge:
        if self.backend != "auto":
            return Judge.prepare(self.backend, self.chosen, self.seed)
        why_not = why_no_emulator()
        if not why_not or build.survey().backend != "cuda":
            try:
                return Judge.prepare("emulator", self.chosen, self.seed)
            except Failure as failure:
                if build.survey().backend != "cuda":
                    raise
                why_not = why_no_emulator() or str(failure)
        say(
            f"The emulator is skipped: {why_not}\nThe GPU alone checks results, but not races or "
            "counts. `check --backend emulator` tries to set it up again."
        )
        self.backend = "cuda"
        return Judge.prepare("cuda", self.chosen, self.seed)

    @cached_property
    def second(self) -> Judge | None:
        """The GPU, which is looked for only once an answer has earned it."""
        if self.backend != "auto" or build.survey().backend != "cuda":
            return None
        return Judge.prepare("cuda", self.chosen, self.seed)

    def check(self, due: Sequence[Exercise]) -> Verdicts:
        verdicts = judge_all(self.first, due)
        # A faulty kernel can hang a GPU, so only what the emulator has accepted goes there.
        accepted = [exercise for exercise in due if verdicts[exercise].results_right]
        if accepted and self.second:
            for exercise, on_gpu in judge_all(self.second, accepted).items():
                verdicts[exercise] = combine(verdicts[exercise], on_gpu)
        return verdicts


def why_no_emulator() -> str:
    """Why setting it up has failed and would again. With no network, each try is a long wait."""
    folder = ROOT / "build" / "emulator"
    if build.is_configured(folder) or not (folder / "CMakeCache.txt").exists():
        return ""
    titles = [
        libraries.table()[name]["title"] for name in build.survey("emulator").missing_libraries
    ]
    return (
        f"it needs {', '.join(titles)}, which could not be installed or downloaded."
        if titles
        else ""
    )


def judge_all(judge: Judge, due: Sequence[Exercise]) -> Verdicts:
    verdicts: Verdicts = {}
    for exercise, verdict in zip(due, in_parallel(judge.learners_answer, due, int(build.JOBS))):
        verdicts[exercise] = verdict
        build.show_status(f"Checked {len(verdicts)} of {len(due)} ({judge.built.backend})")
    build.show_status("")
    return verdicts


def combine(on_emulator: Verdict, on_gpu: Verdict) -> Verdict:
    if on_gpu.status == "failed":
        return Verdict("failed", f"On the GPU, though not on the emulator: {on_gpu.message}")
    remark = (
        "Right on the GPU too." if on_gpu.results_right else f"Not run on the GPU. {on_gpu.message}"
    )
    return Verdict(on_emulator.status, f"{on_emulator.message} {remark}".strip(), True)


def contents(exercise: Exercise) -> bytes | None:
    try:
        return exercise.source.read_bytes()
    except OSError:
        return None


def wait_for_change(seen: dict[Exercise, bytes | None]) -> list[Exercise]:
    """Waits until files differ from `seen` and have settled: an editor may save in two steps."""
    previous = dict(seen)
    while True:
        time.sleep(0.1)
        now = {exercise: contents(exercise) for exercise in seen}
        if now == previous and now != seen:
            changed = [exercise for exercise in seen if now[exercise] != seen[exercise]]
            seen.update(now)
            return changed
        previous = now


def as_rows(verdicts: Verdicts) -> list[dict[str, str]]:
    return [
        {"name": exercise.name, "status": verdict.status, "message": verdict.message}
        for exercise, verdict in verdicts.items()
    ]


def report(verdicts: Verdicts, focus: Exercise | None) -> str:
    """One line for each exercise, the whole cause of one failure, and what to do next."""
    lines = table(verdicts)
    failed = [exercise for exercise, verdict in verdicts.items() if verdict.status == "failed"]
    upcoming = focus if focus in failed else next(iter(failed), None)
    if upcoming:
        lines += ["", f"{upcoming.name} fails:", textwrap.indent(verdicts[upcoming].message, "  ")]
    lines += ["", progress(verdicts)]
    if focus and focus is not upcoming:
        lines[-1] = f"{focus.name}: {verdicts[focus].status}. {lines[-1]}"

    course = exercises.all_exercises()
    upcoming = upcoming or next(iter(course[course.index(list(verdicts)[-1]) + 1 :]), None)
    if upcoming:
        lines += [
            f"Next: {upcoming.title()}",
            f"  edit   {upcoming.path}",
            f"  check  python3 scripts/workbook.py check {upcoming.short_name} --watch",
            f"  stuck  python3 scripts/workbook.py hint {upcoming.short_name}",
        ]
    return "\n".join(lines)


def table(verdicts: Verdicts) -> list[str]:
    width = max(len(exercise.stem) for exercise in verdicts)
    lines = []
    for chapter, group in groupby(verdicts, key=lambda exercise: exercise.chapter):
        lines.append(chapter)
        for exercise in group:
            verdict = verdicts[exercise]
            cause = verdict.cause
            if verdict.status == "failed":  # Its whole text is a `check` away; a skip's is here.
                cause = cause.replace(exercise.path, exercise.source.name, 1)
                cause = textwrap.shorten(cause, 88 - width, placeholder=" ...")
            lines.append(f"  {verdict.status:8}{exercise.stem:{width}}  {cause}".rstrip())
    return lines


def progress(verdicts: Verdicts) -> str:
    statuses = [verdict.status for verdict in verdicts.values()]
    passed, skipped = statuses.count("passed"), statuses.count("skipped")
    filled = 20 * passed // len(statuses)
    text = f"[{'#' * filled:-<20}] {passed} of {len(statuses)} passed"
    return f"{text}, {skipped} skipped" if skipped else text
