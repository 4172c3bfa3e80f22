"""Finds students' exercise files in folders and zips, as they really arrive.

Nothing is ever unpacked. A path in a zip only says which member is wanted, and that member alone
is read, into memory and up to a limit.
"""

from __future__ import annotations

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from lib.exercises import Exercise

SOURCE_BYTES = 256 << 10
INNER_ZIP_BYTES = 64 << 20
INNER_ZIPS = 4
FILES = 100_000
COPIES = 20

_IGNORED_FOLDERS = {"__macosx", ".git", ".vs", "cmakefiles"}
_OTHER_ARCHIVES = {".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"}
_CHAPTER = re.compile(r"\d\d_[a-z_]+")
# What browsers, course sites and Notepad make of a name: "1_saxpy (2).cu", "1_saxpy-1.cu.txt".
_SAVED_NAME = re.compile(r"(.*?)(?: ?\(\d+\)|-\d+)?\.cu(?:\.txt)?")


@dataclass(frozen=True)
class Source:
    path: str  # inside the submission
    text: bytes


@dataclass
class Submission:
    student: str
    sources: dict[Exercise, Source] = field(default_factory=dict)
    problems: dict[Exercise, str] = field(default_factory=dict)  # why there is no source
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _File:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise ValueError(f"it is larger than the limit of {limit >> 10} KB")
        return data


def list_students(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """Returns each student's folder or archive by name, and the files that are neither."""
    students: dict[str, Path] = {}
    strays = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name.lower() in _IGNORED_FOLDERS:
            continue
        if not path.is_dir() and path.suffix.lower() not in {".zip", *_OTHER_ARCHIVES}:
            strays.append(path)
            continue
        name = _readable(path.name if path.is_dir() else path.stem)
        if name in students:
            name = _readable(path.name)
        while name in students:
            name += " (again)"
        students[name] = path
    return students, strays


def read_submission(student: str, path: Path, exercises: Sequence[Exercise]) -> Submission:
    """Never raises for a bad submission: what is wrong with it goes into the result."""
    submission = Submission(student)
    with ExitStack() as archives:
        try:
            files = _list_files(path, archives, submission.notes)
        except Exception as error:  # zipfile and its codecs raise many kinds for a damaged file
            problem = f"The submission could not be read: {error}."
            submission.notes.append(problem)
            submission.problems = dict.fromkeys(exercises, problem)
            return submission

        candidates = [file for file in files if ".cu" in file.parts[-1].lower()]
        for exercise in exercises:
            _take(exercise, candidates, submission)
    if not submission.sources:
        submission.notes.append("No exercise file could be taken from this submission.")
    return submission


def _readable(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _list_files(path: Path, archives: ExitStack, notes: list[str]) -> list[_File]:
    if path.is_dir():
        files = _limited(_folder_files(path))
    elif path.suffix.lower() == ".zip" and path.is_file():
        files = _limited(_zip_files(archives.enter_context(zipfile.ZipFile(path)), (), notes))
    else:
        raise ValueError("only folders and .zip files are graded")

    # Course sites wrap each upload in a folder or a zip of their own.
    for inner in [file for file in files if file.parts[-1].lower().endswith(".zip")][:INNER_ZIPS]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(inner.read(INNER_ZIP_BYTES)))
            files += _limited(_zip_files(archives.enter_context(archive), inner.parts, notes))
        except Exception as error:
            notes.append(f"{inner.path} could not be read: {error}.")
    return files


def _limited(files: Iterator[_File]) -> list[_File]:
    listed = []
    for file in files:
        listed.append(file)
        if len(listed) > FILES:
            raise ValueError(f"it holds more than {FILES} files")
    return listed


def _folder_files(root: Path) -> Iterator[_File]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if name.lower() not in _IGNORED_FOLDERS)
        for name in sorted(names):
            path = Path(folder, name)
            # A link could point at a solution, or at a classmate's file.
            if not path.is_symlink() and path.is_file():
                parts = tuple(_readable(part) for part in path.relative_to(root).parts)
                yield _File(parts, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _zip_files(
    archive: zipfile.ZipFile, prefix: tuple[str, ...], notes: list[str]
) -> Iterator[_File]:
    outside = 0
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # as older PowerShell writes it
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or name.startswith("/"):
            outside += 1
        elif (
            parts and not name.endswith("/") and _IGNORED_FOLDERS.isdisjoint(map(str.lower, parts))
        ):
            yield _File(prefix + parts, partial(_open_member, archive, member))
    if outside:
        notes.append(f"Ignored {outside} path(s) that point outside the zip.")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ValueError("it is protected by a password")
    # zipfile unpacks the other methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not packed with the usual method, deflate")
    return archive.open(member)


def _rank(exercise: Exercise, file: _File) -> tuple[bool, bool, bool, int] | None:
    """How surely `file` is the answer to `exercise`, lowest first; None if it is not."""
    *folders, name = (part.lower() for part in file.parts)
    saved = _SAVED_NAME.fullmatch(name)
    if not saved or saved[1] != exercise.stem:
        return None
    grandparent, parent = ["", "", *folders][-2:]
    if parent == "solutions" and _CHAPTER.fullmatch(grandparent):
        return None
    if (
        parent == "exercises"
        and _CHAPTER.fullmatch(grandparent)
        and grandparent != exercise.chapter
    ):
        return None
    in_chapter = exercise.chapter in (grandparent, parent)
    return (parent != "exercises", not in_chapter, name != exercise.source.name, len(folders))


def _take(exercise: Exercise, files: Sequence[_File], submission: Submission) -> None:
    ranked = [(rank, file) for file in files if (rank := _rank(exercise, file)) is not None]
    if not ranked:
        submission.problems[exercise] = f"{exercise.source.name} is not in the submission."
        return
    best = min(rank for rank, _ in ranked)
    chosen = [file for rank, file in ranked if rank == best][:COPIES]
    try:
        texts = {file.read(SOURCE_BYTES) for file in chosen}
    except Exception as error:
        problem = f"{chosen[0].path} could not be read: {error}."
    else:
        if len(texts) == 1:
            submission.sources[exercise] = Source(chosen[0].path, texts.pop())
            if len(ranked) > len(chosen):
                submission.notes.append(f"Of {len(ranked)} copies, {chosen[0].path} was graded.")
            return
        paths = " and ".join(file.path for file in chosen)
        problem = f"{paths} differ, and nothing says which is the answer."
    submission.problems[exercise] = problem
    submission.notes.append(problem)
