"""Builds one answer with its exercise's check, and runs it.

CMake builds the checks. On the emulator an answer is then compiled and linked without CMake, so
that many can be built at once, each within limits, and none can disturb another's build.
"""

from __future__ import annotations

import hashlib
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lib import build
from lib.emulator_recipe import Recipe
from lib.exercises import Exercise, all_exercises
from lib.limited_process import Limits, run_limited, scratch_folder
from lib.project import ROOT
from lib.verdict import Verdict, build_failure, run_check

_COMPILER_LIMITS = Limits(cpu_seconds=60)
_HEADERS = (".cuh", ".h", ".hpp")
_CHATTER = re.compile(r"\[|FAILED: |ninja: |g?make(\[\d+\])?: |-- |.* -o \S")  # of build tools
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAUNCH = re.compile(rb"<\s*<\s*<|cudaLaunch\w*Kernel")
_INCLUDE = re.compile(rb"^[ \t]*#[ \t]*(?:include\w*|import|embed)[ \t]*(.*)", re.MULTILINE)
_PLAIN_HEADER = re.compile(rb'[<"]\w[\w+-]*(?:[./][\w+-]+)*[>"]')


class Judge:
    """Gives verdicts on one back end. Several threads may use it at once."""

    def __init__(self, built: build.Build, seed: int, limits: Limits | None = None) -> None:
        self.built = built
        self.seed = seed
        self.limits = limits or Limits()
        self.recipe = Recipe.load(built.folder) if built.backend == "emulator" else None
        if self.recipe is None:  # The driver maps far more than it uses.
            self.limits = replace(self.limits, memory_bytes=None)
        self._build_folder_lock = threading.Lock()

    @classmethod
    def prepare(
        cls, backend: str, chosen: Sequence[Exercise], seed: int, limits: Limits | None = None
    ) -> Judge:
        """Builds the checks of the chosen exercises first."""
        built = build.prepare(backend)
        whole_course = len(chosen) == len(all_exercises())
        chapters = sorted({exercise.chapter for exercise in chosen})
        built.make(["checks"] if whole_course else [f"checks_{chapter}" for chapter in chapters])
        return cls(built, seed, limits)

    def learners_answer(self, exercise: Exercise) -> Verdict:
        """The verdict on the file in exercises/, which is compiled only if it has changed."""
        if not exercise.source.is_file():
            path = exercise.path
            cure = f"`git restore {path}` brings it back."
            if not (ROOT / ".git").exists():
                cure = "Copy it from a fresh download of the workbook."
            return Verdict("failed", f"{path} is missing. {cure}")
        folder = self._learner_folder(exercise)
        folder.mkdir(parents=True, exist_ok=True)
        stamp = folder / "built_from.txt"
        try:
            fingerprint = self._fingerprint(exercise)
        except OSError as error:
            return Verdict("failed", f"{error.filename} cannot be read: {error.strerror}")
        changed = not stamp.is_file() or stamp.read_text(encoding="ascii") != fingerprint
        stamp.unlink(missing_ok=True)

        failure = None
        if self.recipe is None:
            program = self.built.program(f"exercises/learner_{exercise.identifier}")
            failure = self._build_with_cmake(exercise, program, changed) or _no_launch(exercise)
        else:
            program = _program_in(folder)
            if changed or not program.is_file():
                failure = self._build_directly(exercise, exercise.source, program)
        if failure is None:
            stamp.write_text(fingerprint, encoding="ascii")
        return _without_folders(failure or run_check(program, self.seed, self.limits), ROOT)

    def submitted_answer(self, exercise: Exercise, text: bytes) -> Verdict:
        """The verdict on a student's file. Nothing in it can make this raise."""
        for line in _INCLUDE.findall(text.removeprefix(b"\xef\xbb\xbf")):
            if not _PLAIN_HEADER.match(line):
                message = "It includes a file from elsewhere. An answer is one file, which may "
                return Verdict("failed", message + "include only the usual headers, by name.")
        with scratch_folder() as folder:
            source = folder / exercise.source.name
            source.write_bytes(text)
            program = _program_in(folder)
            failure = self._build_directly(exercise, source, program)
            verdict = failure or run_check(program, self.seed, self.limits)
        return _without_folders(verdict, folder, ROOT)

    def _learner_folder(self, exercise: Exercise) -> Path:
        return self.built.folder / "learner" / exercise.identifier

    def _check_files(self, exercise: Exercise) -> list[Path]:
        listing = self.built.folder / "bin" / "exercises" / f"{exercise.identifier}.txt"
        return [Path(line) for line in listing.read_text(encoding="utf-8").splitlines() if line]

    def _fingerprint(self, exercise: Exercise) -> str:
        """Of the learner's text, not its date: a file copied into place can bring an old date."""
        headers = [path for path in exercise.source.parent.iterdir() if path.suffix in _HEADERS]
        facts: list[object] = [path.read_bytes() for path in [exercise.source, *sorted(headers)]]
        if self.recipe:
            linked = self.recipe.link_command(self._check_files(exercise), Path("-"))
            facts += [
                (word, Path(word).stat().st_mtime_ns) for word in linked if Path(word).is_file()
            ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def _build_directly(self, exercise: Exercise, source: Path, program: Path) -> Verdict | None:
        assert self.recipe is not None
        answer = program.with_suffix(".o")
        commands = self.recipe.compile_commands(source, answer, [ROOT / "common" / "include"])
        commands.append(self.recipe.link_command([answer, *self._check_files(exercise)], program))
        for command in commands:
            outcome = run_limited(command, program.parent, _COMPILER_LIMITS)
            if outcome.broken_limit == "time":
                return Verdict("failed", "It does not compile: the compiler ran out of time.")
            if outcome.status != 0:
                return build_failure(outcome.output)
        return None

    def _build_with_cmake(self, exercise: Exercise, program: Path, changed: bool) -> Verdict | None:
        built_at = program.stat().st_mtime if program.is_file() else 0
        if changed and exercise.source.stat().st_mtime <= built_at:
            os.utime(exercise.source)  # or the build tool would not see the change
        with self._build_folder_lock:
            result = build.cmake(
                "--build", self.built.folder, "--config", "Release", "--target", program.stem
            )
        if result.returncode == 0:
            return None
        lines = (result.stdout + result.stderr).splitlines()
        return build_failure("\n".join(line for line in lines if not _CHATTER.match(line)))


def _no_launch(exercise: Exercise) -> Verdict | None:
    """On a GPU the check cannot see where the work is done, so the source has to show a launch."""
    if _LAUNCH.search(_COMMENT.sub(b"", exercise.source.read_bytes())):
        return None
    return Verdict("failed", "It launches no kernel, and a kernel must compute the results.")


def _program_in(folder: Path) -> Path:
    return folder / "answer.exe"  # Windows needs the ending, and no other system minds it.


def _without_folders(verdict: Verdict, *folders: Path) -> Verdict:
    message = verdict.message
    for folder in folders:
        message = message.replace(f"{folder}{os.sep}", "").replace(f"{folder.as_posix()}/", "")
    return replace(verdict, message=message)
