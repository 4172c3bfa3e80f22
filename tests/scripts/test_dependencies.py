"""Getting the libraries: by download, from gathered archives, and through a package manager."""

import contextlib
import hashlib
import io
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from lib import libraries
from lib.project import ROOT

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(user NONE)
include(common/cmake/dependencies.cmake)
workbook_require(Tiny)
if(TARGET tiny)
  message(STATUS "tiny is there")
endif()
"""


class Archives(unittest.TestCase):
    """The real CMake files, with a table whose one library is an archive on this disk."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.source = self.folder / "upstream" / "tiny-1.0"
        self.source.mkdir(parents=True)
        (self.source / "CMakeLists.txt").write_text("add_library(tiny INTERFACE)\n")
        self.archive = Path(shutil.make_archive(self.folder / "v1", "gztar", self.source.parent))
        self.project = self.folder / "my project"
        shutil.copytree(ROOT / "common" / "cmake", self.project / "common" / "cmake")
        emulator = Path("common", "emulator", "cmake")
        shutil.copytree(ROOT / emulator, self.project / emulator)
        (self.project / "CMakeLists.txt").write_text(PROJECT)
        entry = {
            "title": "Tiny",
            "find": "NoSuchPackage CONFIG",
            "target": "tiny",
            "apt": "libtiny-dev",
            "brew": "tiny",
            "source": "tiny",
            "url": self.archive.as_uri(),
            "sha256": hashlib.sha256(self.archive.read_bytes()).hexdigest(),
        }
        (self.project / "common/cmake/libraries.json").write_text(json.dumps({"Tiny": entry}))
        self.environment = {**os.environ, "WORKBOOK_DEPENDENCIES": ""}

    def cmake(self, *arguments, status=0):
        result = subprocess.run(
            ["cmake", *arguments],
            cwd=self.project,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return " ".join((result.stdout + result.stderr).split())

    def configure(self, *options, status=0):
        return self.cmake("-S", ".", "-B", "build", *options, status=status)

    def gather(self, status=0):
        only_tiny = ["-DWORKBOOK_CLANG_FOR=none", "-DWORKBOOK_CCCL=OFF"]
        return self.cmake(*only_tiny, "-P", "common/cmake/gather_dependencies.cmake", status=status)

    def test_download_happens_once(self):
        self.assertIn("tiny is there", self.configure())
        self.archive.unlink()
        self.assertIn("tiny is there", self.configure())

    def test_failed_download_says_what_to_do(self):
        self.archive.unlink()
        message = self.configure(status=1)
        for advice in ("sudo apt install libtiny-dev", "brew install tiny", "gather_dependencies"):
            self.assertIn(advice, message)
        self.assertEqual(message.count("CMake Error"), 1)
        self.assertIn("tiny-v1.tar.gz", self.gather(status=1))

    def test_wrong_checksum_is_refused_and_not_kept(self):
        self.archive.write_bytes(b"a proxy's login page")
        self.assertIn("checksum is wrong", self.configure(status=1))
        self.assertEqual(list((self.project / "build" / "downloads").iterdir()), [])

    def test_gathered_archives_serve_with_no_network(self):
        self.gather()
        self.archive.unlink()
        self.assertIn("tiny is there", self.configure())

    def test_gathered_archives_may_be_shared(self):
        self.environment["WORKBOOK_DEPENDENCIES"] = str(self.folder / "for the class")
        self.gather()
        self.archive.unlink()
        self.assertIn("tiny is there", self.configure())
        self.assertFalse((self.project / "dependencies").exists())

    def test_damaged_archive_is_named_and_gathered_again(self):
        self.gather()
        (self.project / "dependencies" / "tiny-v1.tar.gz").write_bytes(b"half a copy")
        self.assertIn("damaged", self.configure(status=1))
        self.gather()
        self.assertIn("tiny is there", self.configure())

    def offer_cccl(self):
        """An archive laid out as CCCL's sources are, and a project that asks for it."""
        for name in (
            "LICENSE",
            "cub/cub/cub.cuh",
            "thrust/thrust/a.h",
            "libcudacxx/include/b",
            "c",
        ):
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).touch()
        shutil.make_archive(self.folder / "v1", "gztar", self.source.parent, self.source.name)
        digest = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        table = {"cccl": {"source": "cccl", "url": self.archive.as_uri(), "sha256": digest}}
        (self.project / "common/cmake/emulator_archives.json").write_text(json.dumps(table))
        (self.project / "CMakeLists.txt").write_text(
            PROJECT[: PROJECT.index("include")] + "include(common/emulator/cmake/cccl.cmake)\n"
            'emulator_find_cccl(folders)\nmessage(STATUS "CCCL is in ${folders}.")\n'
        )
        return self.project / "build" / "emulator"

    def test_only_the_wanted_parts_of_an_archive_are_kept(self):
        folder = self.offer_cccl()
        self.assertIn("libcudacxx/include.", self.configure())
        kept = sorted(each.name for each in folder.rglob("*") if each.is_file())
        self.assertEqual(kept, ["LICENSE", "a.h", "b", "cub.cuh"])

    @unittest.skipIf(os.name == "nt", "the stand-in for conda is a shell script")
    def test_a_package_manager_serves_where_the_makers_are_out_of_reach(self):
        folder = self.offer_cccl()
        self.archive.unlink()
        conda = self.folder / "micromamba"
        conda.write_text('#!/bin/sh\nmkdir -p "$6/include/cub"\nexit 1\n')
        conda.chmod(0o755)
        self.environment["PATH"] = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        self.assertIn("no Thrust, CUB or libcu++", self.configure())
        self.assertEqual(list(folder.iterdir()), [])
        conda.write_text(conda.read_text().replace("exit 1", 'touch "$6/include/cub/cub.cuh"'))
        self.assertIn("cccl-2.8.5/include.", self.configure())

    def test_a_library_of_headers_is_found_or_else_downloaded(self):
        table = self.project / "common/cmake/libraries.json"
        entry = json.loads(table.read_text())["Tiny"]
        entry.update(find="no_such_header.h", target="tiny::tiny")
        table.write_text(json.dumps({"Tiny": entry}))
        with (self.project / "CMakeLists.txt").open("a") as rules:
            rules.write("get_target_property(at tiny::tiny INTERFACE_INCLUDE_DIRECTORIES)\n")
            rules.write('message(STATUS "headers in ${at}.")\n')
        self.assertIn("tiny-src.", self.configure())

        installed = self.folder / "prefix" / "include" / "tiny"
        installed.mkdir(parents=True)
        (installed / "no_such_header.h").touch()
        message = self.configure(f"-DCMAKE_PREFIX_PATH={self.folder.as_posix()}/prefix")
        self.assertIn("prefix/include/tiny", message)

    def test_own_source_folder(self):
        self.archive.unlink()
        option = f"-DFETCHCONTENT_SOURCE_DIR_TINY={self.source.as_posix()}"
        self.assertIn("tiny is there", self.configure(option))


class PackageManagers(unittest.TestCase):
    def offer(self, tools, root=False, agrees=False, status=0):
        """The commands that were run, and what the user was told."""
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch("shutil.which", lambda tool: tool in tools))
            stack.enter_context(mock.patch("lib.libraries.is_root", lambda: root))
            stack.enter_context(mock.patch("lib.libraries.user_agrees", lambda: agrees))
            call = stack.enter_context(mock.patch("subprocess.call", return_value=status))
            told = stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
            libraries.offer_to_install(["CLI11"])
        return [" ".join(each.args[0]) for each in call.call_args_list], told.getvalue()

    def test_root_installs(self):
        commands, told = self.offer(["apt-get"], root=True)
        self.assertEqual(commands, ["apt-get update", "apt-get install -y libcli11-dev"])
        self.assertNotIn("download", told)

    def test_others_are_asked(self):
        commands, told = self.offer(["apt-get", "sudo"])
        self.assertEqual(commands, [])
        self.assertIn("sudo apt-get install -y libcli11-dev", told)
        self.assertEqual(self.offer(["brew"], agrees=True)[0], ["brew install cli11"])

    def test_what_cannot_be_installed_is_downloaded(self):
        self.assertIn("download", self.offer([])[1])
        self.assertIn("download", self.offer(["apt-get"], root=True, status=100)[1])
