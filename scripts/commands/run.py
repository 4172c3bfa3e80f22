"""Run a chapter, or with no chapter a short tour of all."""

from __future__ import annotations

import argparse
import subprocess

from lib import build
from lib.project import (
    BAD_USAGE,
    NO_GPU,
    ROOT,
    WRONG,
    Failure,
    chapters,
    find_chapter,
    lost_its_reader,
    say,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [CHAPTER] [--mine] [--backend BACKEND] [-- OPTIONS]"
    parser.add_argument("chapter", nargs="?", help="such as 4, 04, matmul or 04_matmul")
    parser.add_argument(
        "--mine", action="store_true", help="run a project with your own milestones"
    )
    build.add_backend_option(parser)
    parser.set_defaults(passed_on=[])


def run_chapter(built: build.Build, chapter: str, options: list[str]) -> int:
    status = subprocess.call([str(built.program(chapter)), *options])
    if status in (0, WRONG, BAD_USAGE, NO_GPU):
        return status
    if lost_its_reader(status):
        raise BrokenPipeError
    say(f"{chapter} crashed (status {status}). docs/debugging.md shows how to find the place.")
    print("Result = FAIL")
    return WRONG


def tour(built: build.Build, options: list[str]) -> int:
    failed = []
    for number, chapter in enumerate(chapters()):
        # In a first build, the learner can read the first chapter while the others compile.
        if number < 2:
            built.make([chapter if number == 0 else "chapters"])
        print("=" * 80, flush=True)
        status = run_chapter(built, chapter, ["--brief", *options])
        if status in (BAD_USAGE, NO_GPU):
            return status
        if status != 0:
            failed.append(chapter)
    print("=" * 80)
    if failed:
        print(f"Failed: {', '.join(failed)}\nResult = FAIL")
        return WRONG
    print(
        f"All {len(chapters())} chapters ran. Start reading at chapters/{chapters()[0]}/README.md"
    )
    print("Result = PASS")
    return 0


def run(arguments: argparse.Namespace) -> int:
    chapter = None if arguments.chapter is None else find_chapter(arguments.chapter)
    if arguments.mine:
        if chapter is None or not (ROOT / "chapters" / chapter / "assembled").is_dir():
            raise Failure("--mine needs a project, as in: run 16 --mine")
        chapter = f"learner_{chapter}"
    built = build.prepare(arguments.backend)
    if chapter is None:
        return tour(built, arguments.passed_on)
    built.make([chapter])
    return run_chapter(built, chapter, arguments.passed_on)
