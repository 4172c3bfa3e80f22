"""The commands that the lessons and guides show still work.

Each `workbook.py run CHAPTER` is run on the emulator, unless <!-- gpu --> stands before its block;
after <!-- fails --> it must not pass. The other commands are parsed, and what they name must exist.
"""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import workbook
from lib.book import markdown
from lib.project import ROOT, chapters, find_chapter

BIN = Path(os.environ.get("WORKBOOK_BIN", ROOT / "build" / "emulator" / "bin"))
EMULATED = os.environ.get("WORKBOOK_BACKEND", "emulator") == "emulator"


def shown_lines(page):
    for block in markdown.blocks(page):
        if block.language in ("sh", "bash", "bat", "powershell"):
            for line in block.code.replace("\\\n", " ").splitlines():
                yield block, line


def script_commands(page):
    """The words after workbook.py, up to any pipe, redirection or comment."""
    for block, line in shown_lines(page):
        found = re.search(r"scripts[/\\]workbook\.py ([^|>;&]*)", line)
        if found:
            yield block, shlex.split(found[1], comments=True)


def chapter_runs(page):
    for block, words in script_commands(page):
        if words[0] in ("run", "bench") and len(words) > 1 and not words[1].startswith("-"):
            options = words[words.index("--") + 1 :] if "--" in words else []
            needs_gpu = "gpu" in block.notes or words[0] == "bench" or "cuda" in words
            yield find_chapter(words[1]), options, needs_gpu, "fails" in block.notes


def run(chapter, options, folder=None):
    return subprocess.run([BIN / chapter, *options], cwd=folder, capture_output=True, text=True)


class ShownCommands(unittest.TestCase):
    def test_the_script_accepts_them(self):
        parser = workbook.make_parser()
        for page in markdown.pages():
            for _, words in script_commands(page):
                with self.subTest(page=page, words=words):
                    own = words[: words.index("--")] if "--" in words else words
                    try:
                        with contextlib.redirect_stdout(io.StringIO()):
                            parser.parse_args(own)
                    except SystemExit as stop:
                        self.assertEqual(stop.code, 0)

    def test_their_exercises_exist(self):
        for page in markdown.pages():
            for _, words in script_commands(page):
                if words[0] in ("check", "hint") and len(words) > 1 and words[1][0] != "-":
                    with self.subTest(page=page, words=words):
                        chapter, _, exercise = words[1].partition("/")
                        hints = (ROOT / "chapters" / find_chapter(chapter)).glob("hints/*.md")
                        names = [n for h in hints for n in (h.stem, *h.stem.split("_", 1))]
                        self.assertIn(exercise, ["", *names])

    def test_their_presets_programs_and_files_exist(self):
        presets = json.loads((ROOT / "CMakePresets.json").read_text(encoding="utf-8"))
        names = [preset["name"] for preset in presets["configurePresets"]]
        for page in markdown.pages():
            for _, line in shown_lines(page):
                with self.subTest(page=page, line=line):
                    for preset in re.findall(r"--preset[ =](\S+)", line):
                        self.assertIn(preset, names)
                    for program in re.findall(r"bin[/\\](\d\d_\w+)", line):
                        self.assertIn(program.removesuffix("_test"), chapters())
                    for path in re.findall(r"(?<!\S)(?:scripts|chapters|docs|\.ci)/[\w./-]+", line):
                        if "/exercises" not in path and "/solutions" not in path:
                            self.assertTrue((ROOT / path).exists(), path)

    def test_their_options_exist(self):
        for page in markdown.pages():
            for chapter, options, _, fails in chapter_runs(page):
                with self.subTest(page=page, options=options):
                    result = run(chapter, [*options, "--help"])
                    self.assertTrue(fails or result.returncode == 0, result.stderr)
                    for option in re.findall(r"(?<!\S)--?([a-zA-Z][\w-]*)", " ".join(options)):
                        self.assertTrue(fails or f"--{option}".lower() in result.stdout.lower())

    @unittest.skipUnless(EMULATED, "the shown sizes and pictures are the emulator's")
    def test_they_run(self):
        for page in markdown.pages():
            with tempfile.TemporaryDirectory() as folder:
                # In a copy, since some commands write files, such as a lesson's own pictures.
                ignore = shutil.ignore_patterns("exercises", "kernels", "solutions")
                shutil.copytree(ROOT / "chapters", Path(folder, "chapters"), ignore=ignore)
                for chapter, options, needs_gpu, fails in chapter_runs(page):
                    if needs_gpu or not options:  # with no options it is the test NAME.program
                        continue
                    with self.subTest(page=page, options=options):
                        result = run(chapter, options, folder)
                        if "--picture:" in result.stderr:
                            self.skipTest(result.stderr)
                        self.assertEqual(
                            result.returncode != 0, fails, result.stdout + result.stderr
                        )
