"""Write a student edition of the workbook, with no solutions or wrong answers."""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lib import exercises
from lib.exercises import Exercise
from lib.new_folder import require_new_folder
from lib.project import ROOT, Failure, say

# Named, so that whatever else an instructor keeps here, such as submissions or grades, stays here.
_FOLDERS = (".ci", ".github", "chapters", "common", "docs", "scripts", "tests")
_FILES = (
    ".clang-format",
    ".clang-tidy",
    ".gitattributes",
    ".gitignore",
    "CMakeLists.txt",
    "CMakePresets.json",
    "LICENSE",
    "README.md",
    "pyproject.toml",
)
_LEFT_OUT = ("solutions", "build", "out", "__pycache__")
_LINK_TO_ANSWERS = re.compile(r"\[([^\]]*)\]\([^)\s]*(?:\bsolutions\b|wrong_answers)[^)\s]*\)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new or empty folder")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    if any(folder.resolve().is_relative_to(ROOT / name) for name in _FOLDERS):
        raise Failure(f"{folder} is among the files that are handed out; choose another folder")
    starters = {exercise: starter(exercise) for exercise in exercises.all_exercises()}
    files = [ROOT / name for name in _FILES if (ROOT / name).is_file()]
    files += [file for name in _FOLDERS for file in files_under(ROOT / name)]

    require_new_folder(folder)
    try:
        for file in files:
            copy(file, place(file, folder))
        for exercise, text in starters.items():
            place(exercise.source, folder).write_bytes(text)
    except OSError as error:
        raise Failure(f"the handout in {folder} is incomplete: {error}") from error
    print(f"Wrote the student edition, with {len(starters)} exercises, to {folder}")
    return 0


def files_under(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        return
    for path in sorted(folder.iterdir()):
        # The starters are written apart. Anything beside them may be somebody's answer.
        is_exercises = path.name == "exercises" and folder.parent == ROOT / "chapters"
        is_private = path.name.startswith("wrong_answers.txt") or path.name.endswith(("~", ".swp"))
        is_hidden_folder = path.is_dir() and path.name.startswith(".")
        if path.name in _LEFT_OUT or is_exercises or is_private or is_hidden_folder:
            continue
        if path.is_dir():
            yield from files_under(path)
        else:
            yield path


def place(file: Path, folder: Path) -> Path:
    destination = folder / file.relative_to(ROOT)
    destination.parent.mkdir(parents=True, exist_ok=True)
    return destination


def copy(file: Path, destination: Path) -> None:
    shutil.copy(file, destination)
    if file.suffix == ".md":
        text = file.read_bytes().decode(errors="surrogateescape")
        destination.write_bytes(_LINK_TO_ANSWERS.sub(r"\1", text).encode(errors="surrogateescape"))


def starter(exercise: Exercise) -> bytes:
    """The committed file where there is one, since the instructor may have solved their copy."""
    path = exercise.path
    here = exercise.source.read_bytes() if exercise.source.is_file() else None
    text = committed(path) or here
    if text is None:
        raise Failure(f"{path} is missing; restore it first")
    if here is None or here.split() != text.split():
        say(f"{path} has changed. The handout has the committed version.")
    if exercise.solution.is_file() and exercise.solution.read_bytes().split() == text.split():
        raise Failure(f"{path} holds the solution; restore the starter first")
    return text


def committed(path: str) -> bytes | None:
    if shutil.which("git") is None or not (ROOT / ".git").exists():
        return None
    shown = subprocess.run(["git", "show", f"HEAD:./{path}"], cwd=ROOT, capture_output=True)
    return shown.stdout if shown.returncode == 0 else None
