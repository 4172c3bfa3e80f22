"""What CMake chooses for each card. A script stands in for the program that asks the driver."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from lib.project import ROOT

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(choice CXX)
include("${MODULES}/backend.cmake")
include("${MODULES}/architectures.cmake")
workbook_find_toolkit()
file(COPY_FILE "${CMAKE_SOURCE_DIR}/probe" "${CMAKE_BINARY_DIR}/gpu_probe_${CUDAToolkit_VERSION}")
workbook_choose_backend(backend reason)
message(STATUS "Back end: ${backend} (${reason})")
workbook_choose_architectures(architectures)
"""


@unittest.skipIf(os.name == "nt", "the stand-in is a shell script")
@unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
class Choice(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        (cls.folder / "CMakeLists.txt").write_text(PROJECT)

    def choose(self, answer, status=0, architectures=""):
        """The back end and the architectures, each with its reason."""
        probe = self.folder / "probe"
        probe.write_text(f"#!/bin/sh\nprintf '{answer}'\nexit {status}\n")
        probe.chmod(0o755)
        command = ["cmake", "-S", self.folder, "-B", self.folder / "build"]
        command += [f"-DMODULES={ROOT}/common/cmake", f"-DCMAKE_CUDA_ARCHITECTURES={architectures}"]
        environment = {name: value for name, value in os.environ.items() if name != "CUDAARCHS"}
        output = subprocess.check_output(command, env=environment, encoding="utf-8")
        return re.findall(r"-- (?:Back end|GPU architectures): (.*)", output)

    def test_the_cards_present(self):
        backend, architectures = self.choose("75;90;90")
        self.assertRegex(backend, "^cuda")
        self.assertEqual(architectures, "75;90 (the GPU present)")

    def test_the_users_choice_comes_first(self):
        self.assertRegex(self.choose("90", architectures="80")[1], "^80 ")

    def test_no_gpu(self):
        backend, architectures = self.choose("no NVIDIA driver is installed", status=1)
        self.assertRegex(backend, "^emulator .*no NVIDIA driver")
        self.assertRegex(architectures, "75-real;80-real;90-real.*-virtual")

    def test_card_too_old_for_the_toolkit(self):
        self.assertRegex(self.choose("35")[0], "^emulator .*too new for this card, sm_35")

    def test_card_newer_than_the_toolkit_gets_ptx(self):
        backend, architectures = self.choose("990")
        self.assertRegex(backend, "^cuda")
        self.assertRegex(architectures, "-virtual .*newer than this nvcc")
