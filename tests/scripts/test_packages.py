"""The binary and source packages of this build."""

import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from lib.project import chapters

BUILD = os.environ.get("WORKBOOK_BUILD")


@unittest.skipUnless(BUILD, "needs a build: run it through CTest")
class Packages(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    @unittest.skipIf(os.environ.get("WORKBOOK_BACKEND") == "cuda", "would copy all of cuBLAS")
    def test_installed_chapters_run_after_a_move(self):
        configuration = os.environ["WORKBOOK_CONFIGURATION"]
        command = ["cmake", "--install", BUILD, "--config", configuration]
        subprocess.check_output([*command, "--prefix", self.folder / "first"])
        moved = (self.folder / "first").rename(self.folder / "moved here")
        programs = sorted((moved / "bin").glob("[0-9]*"))
        self.assertEqual([program.stem for program in programs], chapters())
        output = subprocess.check_output([programs[0]], cwd=self.folder, encoding="utf-8")
        self.assertTrue(output.endswith("Result = PASS\n"), output)

    def test_source_package_has_the_sources_and_no_build(self):
        command = ["cpack", "--config", f"{BUILD}/CPackSourceConfig.cmake", "-G", "ZIP"]
        subprocess.check_output([*command, "-B", self.folder])
        with zipfile.ZipFile(next(self.folder.glob("*-source.zip"))) as archive:
            names = {name.partition("/")[2] for name in archive.namelist()}
        needed = {"CMakePresets.json", "scripts/workbook.py", "scripts/lib/build.py", "LICENSE"}
        needed |= {f"chapters/{chapter}/main.cpp" for chapter in chapters()}
        self.assertEqual(needed - names, set())
        unwanted = {"build", ".git", "__pycache__", "CMakeCache.txt"}
        self.assertEqual([name for name in names if unwanted & set(name.split("/"))], [])
