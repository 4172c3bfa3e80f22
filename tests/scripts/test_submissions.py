"""Submissions as they really arrive, and what is written about them."""

import csv
import io
import json
import sys
import tempfile
import unicodedata
import unittest
import zipfile
from pathlib import Path

from lib import submissions
from lib.exercises import Exercise
from lib.grade_reports import Grade, write_reports
from lib.submissions import Submission, list_students, read_submission
from lib.verdict import Verdict

SAXPY = Exercise("02_vector_add", "1_saxpy")
OTHER = Exercise("02_vector_add", "2_thermometers")
PATH = "chapters/02_vector_add/exercises/1_saxpy.cu"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)

    def write(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def read_zip(self, data):
        return read_submission("student", self.write("student.zip", data), [SAXPY])


class FindingTheAnswer(InFolder):
    def test_each_layout_gives_the_answer_as_a_folder_and_as_a_zip(self):
        layouts = [
            {"1_saxpy.cu": b"mine"},
            {PATH: b"mine"},
            {f"作业 1/cuda workbook/{PATH}": b"mine"},
            {"Exercises/1_SAXPY.CU": b"mine"},
            {"1_saxpy (1).cu": b"mine"},
            {"1_saxpy.cu.txt": b"mine"},
            {"my solutions/1_saxpy.cu": b"mine"},
            {"upload/work.zip": zipped({PATH: b"mine"})},
            {PATH: b"mine", f"__MACOSX/{PATH}": b"fork", "._1_saxpy.cu": b"fork"},
            {PATH: b"mine", PATH.replace("exercises", "solutions"): b"ours"},
            {PATH: b"mine", f"old/{PATH}": b"old", "build/emulator/1_saxpy.cu": b"made"},
            {f"a/{PATH}": b"mine", f"b/{PATH}": b"mine"},
        ]
        for number, files in enumerate(layouts):
            with self.subTest(files=list(files)):
                for name, data in files.items():
                    self.write(f"{number}/{name}", data)
                as_folder = read_submission("student", self.root / str(number), [SAXPY])
                self.assertEqual(as_folder.sources[SAXPY].text, b"mine")
                self.assertEqual(self.read_zip(zipped(files)).sources[SAXPY].text, b"mine")

    def test_backslashes_in_a_zip_separate_folders(self):
        found = self.read_zip(zipped({PATH.replace("/", "\\"): b"mine"}))
        self.assertEqual(found.sources[SAXPY].path, PATH)

    def test_a_solution_or_another_chapters_file_is_no_answer(self):
        for path in (PATH.replace("exercises", "solutions"), PATH.replace("02_vec", "03_vec")):
            found = self.read_zip(zipped({path: b"ours"}))
            self.assertEqual(found.problems[SAXPY], "1_saxpy.cu is not in the submission.")

    def test_two_different_answers_are_named_and_neither_is_guessed(self):
        found = self.read_zip(zipped({"a/1_saxpy.cu": b"one", "b/1_saxpy.cu": b"two"}))
        self.assertIn("a/1_saxpy.cu and b/1_saxpy.cu differ", found.problems[SAXPY])

    def test_a_missing_file_costs_only_its_exercise(self):
        path = self.write("student.zip", zipped({PATH: b"mine"}))
        found = read_submission("student", path, [SAXPY, OTHER])
        self.assertEqual((list(found.sources), list(found.problems)), ([SAXPY], [OTHER]))


class BadSubmissions(InFolder):
    def test_nothing_is_unpacked_and_paths_that_leave_the_zip_are_ignored(self):
        found = self.read_zip(zipped({"../1_saxpy.cu": b"up", f"/{PATH}": b"root", "x": b"x"}))
        self.assertEqual(found.sources, {})
        self.assertIn("Ignored 2 path(s) that point outside the zip.", found.notes)
        self.assertEqual([path.name for path in self.root.rglob("*")], ["student.zip"])

    def test_a_file_past_the_limit_is_refused(self):
        limit = submissions.SOURCE_BYTES
        self.assertIn(SAXPY, self.read_zip(zipped({PATH: b" " * limit})).sources)
        found = self.read_zip(zipped({PATH: b" " * (limit + 1)}))
        self.assertIn("larger than the limit of 256 KB", found.problems[SAXPY])

    def test_a_method_that_unpacks_without_bound_is_refused(self):
        data = bytearray(zipped({PATH: b"mine"}))
        data[data.index(b"PK\x01\x02") + 10] = zipfile.ZIP_BZIP2
        self.assertIn("deflate", self.read_zip(data).problems[SAXPY])

    def test_a_zip_damaged_anywhere_gives_the_answer_or_a_reason(self):
        whole = zipped({PATH: b"mine" * 20})
        for index in range(0, len(whole), 3):
            for data in (whole[:index], whole[:index] + b"\xff" + whole[index + 1 :]):
                found = self.read_zip(data)
                if SAXPY in found.sources:
                    self.assertEqual(found.sources[SAXPY].text, b"mine" * 20)
                else:
                    self.assertTrue(found.problems[SAXPY])

    def test_another_kind_of_archive_is_named(self):
        found = read_submission("student", self.write("student.rar", b"Rar!"), [SAXPY])
        self.assertIn("only folders and .zip files", found.problems[SAXPY])

    @unittest.skipIf(sys.platform == "win32", "making a link needs a privilege on Windows")
    def test_a_link_is_not_followed(self):
        theirs = self.write("classmate/1_saxpy.cu", b"theirs")
        (self.root / "student").mkdir()
        (self.root / "student/1_saxpy.cu").symlink_to(theirs)
        (self.root / "student/exercises").symlink_to(theirs.parent)
        self.assertEqual(read_submission("student", self.root / "student", [SAXPY]).sources, {})


class Names(InFolder):
    def test_every_student_is_listed_once(self):
        decomposed = unicodedata.normalize("NFD", "Zoë.ZIP")
        for name in ("Ann Lee/x", "Ann Lee.zip", decomposed, "__MACOSX/x", ".DS_Store", "list.csv"):
            self.write(name, b"")
        students, strays = list_students(self.root)
        self.assertEqual(list(students), ["Ann Lee", "Ann Lee.zip", "Zoë"])
        self.assertEqual([stray.name for stray in strays], ["list.csv"])

    def test_reports_keep_names_as_text_and_apart(self):
        names = ["=1+1", "@x", '李, "明"', "a?b", "a*b", ".."]
        verdicts = {SAXPY: Verdict("passed"), OTHER: Verdict("skipped", "No counts here.")}
        grades = [Grade(Submission(name, notes=["-note"]), verdicts) for name in names]
        write_reports(self.root, grades, [SAXPY, OTHER], seed=7)

        with (self.root / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        self.assertEqual([row["student"] for row in rows], ["'=1+1", "'@x", *names[2:]])
        for name, row in zip(names, rows):
            cells = [row[key] for key in ("score", "max_score", SAXPY.name, OTHER.name, "notes")]
            self.assertEqual(cells, ["1", "2", "1", "skipped", "'-note"])
            feedback = self.root / row["feedback"]
            self.assertEqual(feedback.resolve().parents[1], (self.root / "students").resolve())
            self.assertTrue(feedback.read_text(encoding="utf-8").startswith(f"{name}: 1 of 2"))
            results = json.loads(feedback.with_name("results.json").read_text())
            self.assertEqual([test["score"] for test in results["tests"]], [1, 0])
            self.assertEqual(results["score"], 1)
