"""Compiling and linking single .cu files for the emulator, with no CMake run."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Recipe:
    """The commands that CMake chose; common/emulator/cmake/emulate.cmake writes them down."""

    compiler: list[str]
    preprocess: list[str]
    translator: list[str]
    compile: list[str]
    libraries: list[str]
    preprocessed_flag: str
    object_flag: str
    program_flag: str
    instrumented: bool

    @staticmethod
    def load(build_folder: Path) -> Recipe:
        """The target `workbook_emulator` must be built before the commands run."""
        fields = json.loads((build_folder / "emulator-recipe.json").read_text(encoding="utf-8"))
        del fields["format"]
        return Recipe(**fields)

    def compile_commands(
        self,
        source: Path,
        object_file: Path,
        include_dirs: Iterable[Path] = (),
        definitions: Iterable[str] = (),
    ) -> list[list[str]]:
        """To be run in order. They leave two scratch files beside `object_file`."""
        preprocessed, translated = f"{object_file}.i", f"{object_file}.cpp"
        options = [f"-I{folder}" for folder in include_dirs] + [f"-D{name}" for name in definitions]
        return [
            [*self.compiler, *self.preprocess, *options, str(source)]
            + [self.preprocessed_flag + preprocessed],
            [*self.translator, preprocessed, translated],
            [*self.compiler, *self.compile, "-c", translated, f"{self.object_flag}{object_file}"],
        ]

    def link_command(self, inputs: Iterable[Path], executable: Path) -> list[str]:
        """List the .cu files' objects first, so that shared inline functions keep their checks."""
        output = f"{self.program_flag}{executable}"
        return [*self.compiler, *map(str, inputs), output, *self.libraries]
