"""The front end: naming chapters, passing options on, and what bench makes of the reports."""

import contextlib
import io
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import workbook
from commands import bench, run
from lib import build
from lib.project import Failure, chapters, find_chapter, require_writable


def call(*words):
    """The exit status and standard error of workbook.py."""
    errors = io.StringIO()
    with contextlib.redirect_stderr(errors), contextlib.redirect_stdout(io.StringIO()):
        try:
            return workbook.main(list(words)), errors.getvalue()
        except SystemExit as stop:
            return stop.code, errors.getvalue()


class Names(unittest.TestCase):
    def test_a_chapter_has_many_spellings(self):
        for text in ("4", "04", "matmul", "04_matmul", "MatMul", "chapters/04_matmul/"):
            self.assertEqual(find_chapter(text), "04_matmul")
        self.assertEqual(find_chapter("10"), "10_tensor_cores")
        self.assertEqual(find_chapter("vector-add"), "02_vector_add")

    def test_an_unknown_chapter_gets_the_list(self):
        for text in ("0", "", "99", "mat"):
            status, errors = call("run", text)
            self.assertEqual(status, 2)
            self.assertIn("01_device_query, 02_vector_add", errors)

    def test_a_programs_option_before_the_dashes_is_explained(self):
        status, errors = call("run", "4", "--size", "64")
        self.assertEqual(status, 2)
        self.assertIn("go after --", errors)

    def test_an_output_never_replaces_a_source_file(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("mine.cu", "old.JSON"):
                Path(folder, name).write_text("work")
            require_writable(Path(folder, "old.JSON"), ".json")
            for path in (Path(folder, "mine.cu"), Path(folder), Path(folder, "no", "new.json")):
                self.assertRaises(Failure, require_writable, path, ".json")


class Tour(unittest.TestCase):
    def tour(self, statuses):
        output = io.StringIO()
        self.steps = mock.Mock(**{"run.side_effect": statuses})
        with (
            mock.patch("subprocess.call", self.steps.run),
            mock.patch.object(build.Build, "make", self.steps.make),
            contextlib.redirect_stdout(output),
        ):
            return run.tour(build.Build("emulator", Path()), []), output.getvalue().splitlines()

    def test_it_passes_if_every_chapter_does(self):
        status, lines = self.tour([0] * len(chapters()))
        self.assertEqual((status, lines[-1]), (0, "Result = PASS"))

    def test_the_first_chapter_runs_before_the_others_are_built(self):
        self.tour([0] * len(chapters()))
        self.assertEqual([step[0] for step in self.steps.mock_calls[:4]], ["make", "run"] * 2)
        self.assertEqual(
            self.steps.make.mock_calls, [mock.call(chapters()[:1]), mock.call(["chapters"])]
        )

    def test_a_wrong_or_crashed_chapter_is_named_and_the_rest_still_run(self):
        status, lines = self.tour([1, -11] + [0] * (len(chapters()) - 2))
        self.assertEqual(status, 1)
        self.assertEqual(lines[-2:], ["Failed: 01_device_query, 02_vector_add", "Result = FAIL"])

    def test_it_stops_at_once_without_a_gpu(self):
        self.assertEqual(self.tour([3])[0], 3)


class Bench(unittest.TestCase):
    def test_it_refuses_the_emulator(self):
        with mock.patch.object(build, "survey", return_value=build.Survey("emulator", "why", [])):
            status, errors = call("bench")
        self.assertEqual(status, 3)
        self.assertIn("needs a GPU", errors)

    def test_a_chapter_that_stops_fails_the_run_and_keeps_the_others_rows(self):
        good = {"chapter": "a", "device": "card", "result": "PASS", "rows": [{"rate": 1}]}
        with mock.patch("subprocess.call", return_value=1):
            merged = bench.merge([bench.measure(Path("b"), []), good])
        self.assertEqual((merged["result"], merged["device"]), ("FAIL", "card"))
        self.assertEqual(merged["rows"], [{"rate": 1}])
        self.assertEqual(
            merged["failed"], [{"chapter": "b", "reason": "stopped with exit status 1"}]
        )
