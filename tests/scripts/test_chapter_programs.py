"""What every chapter's program promises: its options, its refusals and its JSON."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from lib.project import ROOT, chapters

BIN = Path(os.environ.get("WORKBOOK_BIN", ROOT / "build" / "emulator" / "bin"))
EMULATED = os.environ.get("WORKBOOK_BACKEND", "emulator") == "emulator"


def run(chapter, *options):
    return subprocess.run([BIN / chapter, *options], capture_output=True, text=True, timeout=300)


def chapters_with(option):
    return [chapter for chapter in chapters() if option in run(chapter, "--help").stdout]


class Programs(unittest.TestCase):
    def assert_refused(self, chapter, *options, saying):
        with self.subTest(chapter=chapter, options=options):
            result = run(chapter, *options)
            self.assertEqual(result.returncode, 2, result.stdout + result.stderr)
            self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
            self.assertIn(saying, result.stderr)

    def test_bad_options_get_one_message(self):
        for chapter in chapters():
            self.assert_refused(chapter, "--nonsense", saying="--nonsense")
        for chapter in chapters_with("--size"):
            for size in ("-5", "abc", "1.5", "0", "99999999999999999999999"):
                self.assert_refused(chapter, "--size", size, saying=size)
        for chapter in chapters_with("--kernel"):
            self.assert_refused(chapter, "--kernel", "nonsense", saying="takes one of")

    @unittest.skipUnless(EMULATED, "the limits tried are the emulator's")
    def test_a_size_past_the_limits_is_refused_with_one_that_works(self):
        for chapter in chapters_with("--size"):
            for size in (2**32 + 1, 2**62, 2**64 - 1):
                self.assert_refused(chapter, "--size", str(size), saying="would work")

    @unittest.skipUnless(EMULATED, "about the emulator's output")
    def test_each_rung_runs_alone_and_the_emulator_shows_no_speed(self):
        for chapter in chapters_with("--kernel"):
            size = ["--size", "33"] if chapter in chapters_with("--size") else []
            for line in run(chapter, "--list").stdout.splitlines():
                kernel = line.split()[0]
                with (
                    self.subTest(chapter=chapter, kernel=kernel),
                    tempfile.TemporaryDirectory() as to,
                ):
                    file = Path(to, "report.json")
                    result = run(chapter, "--kernel", kernel, *size, "--json", str(file))
                    self.assertEqual(result.stdout.splitlines()[-1], "Result = PASS", result.stderr)
                    self.assertIn(kernel, result.stdout)
                    self.assertIsNone(re.search(r"\d (GB|TFLOP)/s", result.stdout))
                    report = json.loads(file.read_text(encoding="utf-8"))
                    self.assertEqual((report["format"], report["result"]), (1, "PASS"))
                    gpu_rows = [row for row in report["rows"] if "cpu" not in row["kernel"].lower()]
                    self.assertFalse([row for row in gpu_rows if "rate" in row])

    @unittest.skipIf(EMULATED, "about a CUDA build")
    def test_without_a_gpu_the_way_to_the_emulator_is_shown(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}
        for chapter in chapters():
            with self.subTest(chapter):
                result = subprocess.run([BIN / chapter], env=hidden, capture_output=True, text=True)
                self.assertEqual(result.returncode, 3)
                self.assertIn("--backend emulator", result.stderr)
                self.assertEqual(result.stdout.splitlines()[-1], "Result = FAIL")
