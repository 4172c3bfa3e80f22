"""Whether a build folder still suits this checkout and these compilers, and renewing it if not.

CMake keeps the paths and compilers that it saw first. After a move it refuses to work, after a copy
it builds the original's sources, and it never looks at CXX a second time.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from lib.project import write_whole

# Each variable that names a compiler, and the entry in which CMake remembers it.
COMPILERS = {
    "CXX": "CMAKE_CXX_COMPILER",
    "CUDACXX": "CMAKE_CUDA_COMPILER",
    "CUDAHOSTCXX": "CMAKE_CUDA_HOST_COMPILER",
}
_RECORD = "workbook-compilers.json"
_ENTRY = re.compile(r"^([\w.+-]+):(\w+)=(.*?)\r?$", re.MULTILINE)
_FOUND_COMPILER = re.compile(r'^set\((CMAKE_\w+_COMPILER) "(.+)"\)', re.MULTILINE)
_USERS_OPTION = re.compile(
    r"WORKBOOK_.*|FETCHCONTENT_SOURCE_DIR_.*|CMAKE_(BUILD_TYPE|CUDA_ARCHITECTURES|(CXX|CUDA)_FLAGS"
    r"|EXE_LINKER_FLAGS|INSTALL_PREFIX|PREFIX_PATH|TOOLCHAIN_FILE)"
)
_CMAKES_OWN = ("CMakeCache.txt", "CMakeFiles", "cmake_install.cmake", ".ninja_deps", ".ninja_log")


def is_configured(folder: Path) -> bool:
    """A failed configuration leaves a cache too, but not this file."""
    return (folder / "cmake_install.cmake").exists()


class BuildFolder:
    """A folder as it is now. One that CMake has never seen has an empty cache."""

    def __init__(self, path: Path, environment: Mapping[str, str] = os.environ) -> None:
        self.path = path
        entries = _ENTRY.findall(_text_of(path / "CMakeCache.txt"))
        self.cache = {name: value for name, _, value in entries}
        # A compiler that comes from CUDAHOSTCXX or a toolchain file is remembered only in these.
        for file in path.glob("CMakeFiles/*/CMake*Compiler.cmake") if self.cache else ():
            self.cache = {**dict(_FOUND_COMPILER.findall(_text_of(file))), **self.cache}
        self._internal = {name for name, kind, _ in entries if kind in ("INTERNAL", "STATIC")}
        self._recorded = json.loads(_text_of(path / _RECORD) or "{}")
        # CUDA's variables mean nothing to the emulator's folder.
        variables = ["CXX"] if self.cache.get("WORKBOOK_BACKEND") == "emulator" else COMPILERS
        self._wanted = {
            variable: shutil.which(value, path=environment.get("PATH")) or value
            for variable in variables
            if (value := environment.get(variable))
        }

    def why_stale(self) -> str:
        """Completes "This folder ...". Empty if the folder can be used as it is."""
        if not self.cache:
            return ""
        home = self.cache.get("CMAKE_CACHEFILE_DIR", "")
        if not _same_folder(Path(home), self.path):
            return f"was set up at {home}, and has been moved or copied"
        for variable, entry in COMPILERS.items():
            if self._has_changed(variable):
                before = self.cache.get(entry) or "another compiler"
                return f"was set up for {before}, but {variable} names {self._wanted[variable]}"
        for entry in (*COMPILERS.values(), "CMAKE_MAKE_PROGRAM"):
            if self._is_gone(entry):
                return f"was set up for {self.cache[entry]}, which is gone"
        if not is_configured(self.path) and self._recorded.keys() - self._wanted.keys():
            return "could not be set up with the compiler that was named before"
        return ""

    def options_to_keep(self) -> list[str]:
        """CMake's options that give a new cache the choices which the user made in this one."""
        names = {name for name in self.cache if _USERS_OPTION.fullmatch(name)} - self._internal
        if self.cache.get("CMAKE_CUDA_ARCHITECTURES") == self.cache.get(
            "WORKBOOK_OWN_ARCHITECTURES"
        ):
            names.discard("CMAKE_CUDA_ARCHITECTURES")  # The workbook chose it, and will again.
        options = []
        if is_configured(self.path):
            for variable, entry in COMPILERS.items():
                if variable not in self._wanted and not self._is_gone(entry):
                    names |= {entry, f"{entry}_ARG1"}
            if "CMAKE_GENERATOR" in self.cache and not self._is_gone("CMAKE_MAKE_PROGRAM"):
                options = ["-G", self.cache["CMAKE_GENERATOR"]]
        # A path into the old checkout becomes the same path into this one.
        old_root = Path(self.cache.get("CMAKE_CACHEFILE_DIR", self.path)).parent.parent.as_posix()
        new_root = self.path.parent.parent.as_posix()
        for name in sorted(names):
            if value := self.cache.get(name):
                options.append(f"-D{name}={value.replace(f'{old_root}/', f'{new_root}/')}")
        return options

    def forget(self) -> None:
        """Removes CMake's caches and objects. Downloads stay, as does whatever a user saved."""
        for name in _CMAKES_OWN:
            for path in list(self.path.rglob(name)):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink(missing_ok=True)

    def record_compilers(self) -> None:
        """Call it before CMake makes a new cache, which may spell a compiler's path otherwise."""
        write_whole(self.path / _RECORD, json.dumps(self._wanted))

    def _has_changed(self, variable: str) -> bool:
        """A variable that is not set asks for nothing, so the folder keeps its compiler."""
        wanted = self._wanted.get(variable)
        known = (self._recorded.get(variable), self.cache.get(COMPILERS[variable]))
        return wanted is not None and wanted not in known

    def _is_gone(self, entry: str) -> bool:
        path = Path(self.cache.get(entry, ""))
        return path.is_absolute() and not path.exists()


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="surrogateescape") if file.is_file() else ""


def _same_folder(one: Path, other: Path) -> bool:
    return one.exists() and one.samefile(other)
