"""Moved and read-only checkouts, a changed compiler, commands at once, closed pipes, full disks.

The script under test is a copy of the real one, in a checkout whose only chapter is three lines.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from lib import developer_prompt
from lib.build_folder import BuildFolder
from lib.project import ROOT, Failure, write_whole

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(small CXX)
option(WORKBOOK_CHOICE "" OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/bin>")
add_executable(01_small chapters/01_small/main.cpp)
"""
PROBE = """cmake_minimum_required(VERSION 3.25)
project(probe CXX)
file(WRITE "${CMAKE_BINARY_DIR}/answer.txt" "emulator\\nasked for\\n\\n")
"""
PROGRAM = """#include <stdio.h>
#ifndef WORD
#define WORD "first"
#endif
int main(int count, char**) { do puts(WORD); while (count > 1); }
"""
NOBODY = 65534
posix_only = unittest.skipIf(os.name == "nt", "it needs a POSIX shell, signals or permissions")


class SmallCheckout(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve() / "one"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        shutil.copy(ROOT / "CMakePresets.json", self.root)
        for name, text in {
            "CMakeLists.txt": PROJECT,
            "common/cmake/probe/CMakeLists.txt": PROBE,
            "chapters/01_small/CMakeLists.txt": "",
            "chapters/01_small/main.cpp": PROGRAM,
        }.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def start(self, *words, user=None, **variables):
        return subprocess.Popen(
            [sys.executable, self.root / "scripts" / "workbook.py", *(words or ["run", "1"])],
            env={**os.environ, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            user=user,
        )

    def expect(self, process, status, output):
        """Returns standard error."""
        printed, errors = process.communicate()
        self.assertEqual((process.returncode, printed), (status, output), errors)
        self.assertNotIn("Traceback", errors)
        return errors

    def test_first_builds_at_once_take_turns(self):
        errors = [self.expect(each, 0, "first\n") for each in [self.start() for _ in range(3)]]
        self.assertEqual("".join(errors).count("Setting up"), 1)

    def test_a_copy_builds_its_own_sources_and_a_move_keeps_options_and_files(self):
        self.expect(self.start(), 0, "first\n")
        command = ["cmake", "-DWORKBOOK_CHOICE=ON", self.root / "build" / "emulator"]
        subprocess.run(command, check=True, capture_output=True)
        (self.root / "build/emulator/bin/mine.csv").write_text("work")

        self.root = shutil.copytree(self.root, self.root.with_name("a copy"))
        (self.root / "chapters/01_small/main.cpp").write_text(PROGRAM.replace("first", "copy"))
        self.assertIn("moved or copied", self.expect(self.start(), 0, "copy\n"))

        self.root = self.root.rename(self.root.with_name("moved"))
        self.expect(self.start(), 0, "copy\n")
        self.assertNotIn("Setting up", self.expect(self.start(), 0, "copy\n"))
        self.assertEqual((self.root / "build/emulator/bin/mine.csv").read_text(), "work")
        self.assertIn("CHOICE:BOOL=ON", (self.root / "build/emulator/CMakeCache.txt").read_text())

    @posix_only
    def test_a_changed_compiler_is_used_and_a_broken_one_costs_nothing(self):
        other = self.root / "other++"
        other.write_text('#!/bin/sh\nexec c++ -DWORD=\\"other\\" "$@"\n')
        other.chmod(0o755)
        self.expect(self.start(), 0, "first\n")
        self.assertIn("CXX names", self.expect(self.start(CXX=str(other)), 0, "other\n"))
        self.expect(self.start(CXX="no-such-compiler"), 1, "")
        self.assertNotIn("Setting up", self.expect(self.start(CXX=""), 0, "other\n"))
        other.unlink()
        self.assertIn("which is gone", self.expect(self.start(CXX=""), 0, "first\n"))

    def test_a_host_compiler_that_plain_cmake_took_from_the_variable_is_no_change(self):
        folder, compiler = self.root / "build" / "cuda", Path(sys.executable).as_posix()
        (folder / "CMakeFiles" / "3.25.1").mkdir(parents=True)
        (folder / "CMakeCache.txt").write_text(f"CMAKE_CACHEFILE_DIR:INTERNAL={folder}\n")
        found = folder / "CMakeFiles" / "3.25.1" / "CMakeCUDACompiler.cmake"
        found.write_text(f'set(CMAKE_CUDA_HOST_COMPILER "{compiler}")\n')
        self.assertEqual(BuildFolder(folder, {"CUDAHOSTCXX": compiler}).why_stale(), "")
        self.assertIn(compiler, BuildFolder(folder, {"CUDAHOSTCXX": "other++"}).why_stale())

    @posix_only
    def test_a_closed_pipe_ends_it_quietly(self):
        for words, status in ((["run", "1", "--", "forever"], 141), (["run", "--help"], 0)):
            with self.start(*words) as process:
                process.stdout.close()
                errors = process.stderr.read()
            self.assertNotRegex(errors, "Traceback|Exception|crashed")
            self.assertIn(process.returncode, (status, 141))

    def test_a_build_folder_that_cannot_be_made_is_explained(self):
        (self.root / "build").write_text("in the way")
        self.assertIn("build", self.expect(self.start(), 2, ""))

    @posix_only
    def test_a_read_only_checkout_is_explained(self):
        self.root.chmod(0o555)
        self.addCleanup(self.root.chmod, 0o755)
        self.root.parent.chmod(0o755)
        try:
            process = self.start(user=NOBODY if os.geteuid() == 0 else None)
        except PermissionError:
            self.skipTest("root may write anywhere, and no other user may run this Python")
        self.assertIn("copy the workbook", self.expect(process, 2, ""))


class WholeFiles(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "old").write_text("old")

    @posix_only
    def test_a_failed_write_names_its_cause_and_leaves_things_as_they_were(self):
        import resource

        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        for name in ("old", "new"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
            try:
                with self.assertRaisesRegex(Failure, f"{name}: File too large"):
                    write_whole(self.folder / name, "x" * 1000)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], ["old"])

    @posix_only
    def test_links_and_permissions_stay(self):
        (self.folder / "old").chmod(0o600)
        (self.folder / "link").symlink_to("old")
        write_whole(self.folder / "link", "new")
        self.assertEqual((self.folder / "old").read_text(), "new")
        self.assertEqual((self.folder / "old").stat().st_mode & 0o777, 0o600)


class DeveloperPrompt(unittest.TestCase):
    """With stand-ins for Microsoft's programs."""

    def variables(self, **environment):
        listing = "INCLUDE=C:\\Zoë\\include\r\nA=b=c\r\n".encode("utf-16-le")
        answers = [mock.Mock(stdout=b"C:\\VS 2022\r\n"), mock.Mock(stdout=listing)]
        with mock.patch("subprocess.run", side_effect=answers) as self.run_program:
            return developer_prompt.missing_variables(environment)

    def test_an_ordinary_or_32_bit_prompt_gets_the_64_bit_tools(self):
        for environment in ({}, {"VSCMD_ARG_TGT_ARCH": "x86"}, {"CXX": "C:\\bin\\CL.exe"}):
            found = self.variables(**environment)
            self.assertEqual(found, {"INCLUDE": "C:\\Zoë\\include", "A": "b=c"})
            script = '"C:\\VS 2022\\VC\\Auxiliary\\Build\\vcvars64.bat"'
            self.assertIn(script, self.run_program.call_args[0][0])

    def test_the_right_prompt_and_other_compilers_are_left_alone(self):
        self.assertEqual(self.variables(VSCMD_ARG_TGT_ARCH="x64"), {})
        self.assertEqual(self.variables(CXX="g++"), {})
