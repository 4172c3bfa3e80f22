"""The student edition has everything but the answers, and overwrites nothing."""

import argparse
import contextlib
import io
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from commands import handout
from lib import exercises
from lib.project import ROOT, Failure

SAXPY = exercises.Exercise("02_vector_add", "1_saxpy")


def write_handout(folder):
    # The files in exercises/ are the learner's, and no test may depend on them.
    stand_in = mock.patch.object(handout, "starter", lambda exercise: exercise.name.encode())
    with stand_in, contextlib.redirect_stdout(io.StringIO()):
        return handout.run(argparse.Namespace(folder=folder))


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve() / "student edition"


class Contents(InFolder):
    def test_it_has_starters_hints_and_checks_but_no_answers(self):
        self.assertEqual(write_handout(self.folder), 0)
        for exercise in exercises.all_exercises():
            chapter = self.folder / "chapters" / exercise.chapter
            self.assertEqual((chapter / f"exercises/{exercise.stem}.cu").read_text(), exercise.name)
            self.assertTrue((chapter / f"hints/{exercise.stem}.md").is_file())
            self.assertTrue((self.folder / f"tests/exercises/{exercise.name}/check.cpp").is_file())
        names = {path.name for path in self.folder.rglob("*")}
        self.assertFalse(names & {"solutions", "wrong_answers.txt", ".git", "build"})
        for page in self.folder.rglob("*.md"):
            self.assertNotRegex(page.read_text(encoding="utf-8"), r"\]\([^)]*solutions")

    def test_it_has_every_file_that_the_build_and_the_scripts_need(self):
        write_handout(self.folder)
        for pattern in ("CMake*s.*", "common/**/*.cmake", "common/**/*.h", "scripts/**/*.py"):
            needed = {path.relative_to(ROOT) for path in ROOT.glob(pattern)}
            needed.discard(Path("CMakeUserPresets.json"))
            self.assertEqual([path for path in needed if not (self.folder / path).is_file()], [])

    def test_a_folder_in_use_is_left_alone(self):
        self.folder.mkdir()
        (self.folder / "README.md").write_text("mine")
        with self.assertRaisesRegex(Failure, "not empty"):
            write_handout(self.folder)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["mine"])

    def test_it_cannot_be_put_among_its_own_files(self):
        with self.assertRaisesRegex(Failure, "among the files"):
            write_handout(ROOT / "docs" / "handout")


class Starters(InFolder):
    def setUp(self):
        super().setUp()
        for module in (exercises, handout):
            patch = mock.patch.object(module, "ROOT", self.folder)
            patch.start()
            self.addCleanup(patch.stop)
        for path, text in ((SAXPY.source, "starter"), (SAXPY.solution, "solution")):
            path.parent.mkdir(parents=True)
            path.write_text(text)

    def test_a_starter_that_holds_the_solution_is_refused(self):
        self.assertEqual(handout.starter(SAXPY), b"starter")
        SAXPY.source.write_text("solution\r\n")
        with self.assertRaisesRegex(Failure, "holds the solution"):
            handout.starter(SAXPY)

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_the_instructors_own_answer_stays_behind(self):
        git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Start"]):
            subprocess.run([*git, *words], cwd=self.folder, check=True, capture_output=True)
        SAXPY.source.write_text("my answer")
        with contextlib.redirect_stderr(io.StringIO()) as said:
            self.assertEqual(handout.starter(SAXPY), b"starter")
        self.assertIn("committed version", said.getvalue())
        self.assertEqual(SAXPY.source.read_text(), "my answer")
