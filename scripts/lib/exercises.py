"""The course's exercises: which there are, where their files lie, and their hints."""

from __future__ import annotations

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

from lib.project import ROOT, Failure, chapters, find_chapter


@dataclass(frozen=True)
class Exercise:
    chapter: str  # 02_vector_add
    stem: str  # 1_saxpy

    @property
    def name(self) -> str:
        return f"{self.chapter}/{self.stem}"

    @property
    def short_name(self) -> str:
        """As one types it: 2/saxpy."""
        return f"{int(self.chapter.partition('_')[0])}/{self.stem.partition('_')[2]}"

    @property
    def identifier(self) -> str:
        """As it stands in the names of CMake's targets."""
        return f"{self.chapter}_{self.stem}"

    @property
    def path(self) -> str:
        """Of the learner's file, from the top of the workbook."""
        return f"chapters/{self.chapter}/exercises/{self.stem}.cu"

    @property
    def source(self) -> Path:
        return ROOT / self.path

    @property
    def solution(self) -> Path:
        return ROOT / "chapters" / self.chapter / "solutions" / f"{self.stem}.cu"

    def title(self) -> str:
        return self._hint_text().partition("\n")[0].lstrip("# ")

    def hints(self) -> list[str]:
        items = re.split(r"^\d+\. ", self._hint_text(), flags=re.MULTILINE)[1:]
        return [" ".join(item.split()) for item in items]

    def _hint_text(self) -> str:
        path = ROOT / "chapters" / self.chapter / "hints" / f"{self.stem}.md"
        try:
            return path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise Failure(f"cannot read {path}: {error.strerror}") from error


def all_exercises() -> list[Exercise]:
    """In the order of the course. The checks declare them, since a learner may delete a source."""
    folders = (check.parent for check in ROOT.glob("tests/exercises/*/*/check.cpp"))
    found = [Exercise(folder.parent.name, folder.name) for folder in folders]
    return sorted(
        found, key=lambda each: (each.chapter, len(each.stem.partition("_")[0]), each.stem)
    )


def select(text: str | None) -> list[Exercise]:
    """The exercises that `2`, `2/saxpy`, `vector_add/1` or a source's path means; all for None."""
    if text is None:
        return all_exercises()
    parts = [part for part in re.split(r"[/\\]", text.lower()) if part not in ("", "exercises")]
    in_path = [index for index, part in enumerate(parts) if part in chapters()]
    parts = parts[in_path[-1] :] if in_path else parts
    if not 1 <= len(parts) <= 2:
        raise Failure(f"'{text}' is not of the form CHAPTER or CHAPTER/EXERCISE, such as 2/saxpy")

    chapter = find_chapter(parts[0])
    candidates = [exercise for exercise in all_exercises() if exercise.chapter == chapter]
    if not candidates:
        raise Failure(f"{chapter} has no exercises")
    if len(parts) == 1:
        return candidates
    wanted = parts[1].removesuffix(".cu").replace("-", "_")
    for exercise in candidates:
        if wanted in (exercise.stem, *exercise.stem.split("_", 1)):
            return [exercise]
    names = ", ".join(exercise.short_name for exercise in candidates)
    raise Failure(f"{chapter} has no exercise '{parts[1]}'. It has: {names}")


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=_seed, default=1, help="chooses the checks' sizes and values (default 1)"
    )


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >= 1 << 64:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to 2^64 - 1")
    return int(text)
