"""Every exercise has all its parts, and the commands find it by each of its names.

Nothing here reads chapters/*/exercises, which is the learner's.
"""

import re
import subprocess
import sys
import unittest

from lib.exercises import Exercise, all_exercises, select
from lib.project import ROOT, Failure, chapters

SAXPY = Exercise("02_vector_add", "1_saxpy")


def hint(*words):
    command = [sys.executable, ROOT / "scripts/workbook.py", "hint", *words]
    return subprocess.run(command, capture_output=True, text=True)


class Parts(unittest.TestCase):
    def test_every_chapter_has_exercises_numbered_from_one(self):
        for chapter in chapters():
            with self.subTest(chapter):
                numbers = [int(each.stem.partition("_")[0]) for each in select(chapter)]
                self.assertEqual(numbers, list(range(1, len(numbers) + 1)))
                self.assertGreaterEqual(len(numbers), 1 if chapter.startswith("01") else 3)

    def test_each_has_a_sort_and_two_or_three_hints(self):
        for exercise in all_exercises():
            with self.subTest(exercise.name):
                self.assertRegex(
                    exercise.title(), r"^\S.* \((write it|find the bug|make it fast)\)$"
                )
                self.assertIn(len(exercise.hints()), (2, 3))

    @unittest.skipUnless(any(ROOT.glob("chapters/*/solutions")), "the student edition has none")
    def test_each_has_a_solution_and_two_wrong_answers_with_reasons(self):
        solutions = set(ROOT.glob("chapters/*/solutions/*.cu"))
        self.assertEqual(solutions, {exercise.solution for exercise in all_exercises()})
        for exercise in all_exercises():
            with self.subTest(exercise.name):
                path = ROOT / "tests/exercises" / exercise.name / "wrong_answers.txt"
                answers = re.split(r"(?m)^\[\w+\]$", path.read_text(encoding="utf-8"))[1:]
                self.assertGreaterEqual(len(answers), 2)
                for answer in answers:
                    self.assertRegex(answer, r"(?m)^expect: \S")


class Naming(unittest.TestCase):
    def test_each_spelling_finds_the_exercise(self):
        for text in (
            "2/1",
            "02/saxpy",
            "Vector_Add/SAXPY",
            "02_vector_add/1_saxpy",
            "02_vector_add\\1_saxpy.cu",
            "./chapters/02_vector_add/exercises/1_saxpy.cu",
        ):
            with self.subTest(text):
                self.assertEqual(select(text), [SAXPY])

    def test_a_chapter_means_all_its_exercises(self):
        expected = [each for each in all_exercises() if each.chapter == SAXPY.chapter]
        for text in ("2", "2/", "chapters/02_vector_add/exercises/"):
            self.assertEqual(select(text), expected)

    def test_an_unknown_name_is_refused_with_the_choices(self):
        for text, advice in (("2/daxpy", "2/saxpy"), ("77/1", "02_vector_add"), ("", "2/saxpy")):
            with self.subTest(text), self.assertRaisesRegex(Failure, advice):
                select(text)


class Hints(unittest.TestCase):
    def test_they_come_one_at_a_time(self):
        first, second = (" ".join(text.split()[:5]) for text in SAXPY.hints()[:2])
        shown = hint("2/saxpy").stdout
        self.assertIn(first, shown)
        self.assertNotIn(second, shown)
        self.assertIn("hint 2/saxpy 2", shown)
        self.assertIn(second, hint("2/saxpy", "2").stdout)

    def test_a_hint_that_does_not_exist_is_bad_usage(self):
        for words in (["2/saxpy", "0"], ["2/saxpy", "4"], ["2"]):
            with self.subTest(words):
                self.assertEqual(hint(*words).returncode, 2)
