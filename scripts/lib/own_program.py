"""A user's own source files, and the options with which `try` and `profile` build them."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from lib import build
from lib.emulator_recipe import HOST_SUFFIXES, Recipe
from lib.project import Failure, say
from lib.scratch import compile_or_fail

PROGRAM = "program.exe" if sys.platform == "win32" else "program"
HEADER_SUFFIXES = (".h", ".hpp", ".cuh")


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=".cu, .cpp or .c files")
    options = parser.add_argument_group("nvcc's options")
    for flag, name, metavar, text in (
        ("-I", "includes", "DIR", "look for headers there"),
        ("-D", "macros", "NAME[=VALUE]", "define a macro"),
        ("-L", "library_folders", "DIR", "look for libraries there"),
        ("-l", "libraries", "LIB", "link a library, such as cublas"),
        ("-Xcompiler", "host_options", "OPTION", "as in -Xcompiler=-fopenmp"),
    ):
        options.add_argument(
            flag, dest=name, action="append", default=[], metavar=metavar, help=text
        )
    standards = ["c++11", "c++14", "c++17", "c++20"]
    options.add_argument("-std", "--std", choices=standards, default="c++17")
    options.add_argument("-O", dest="level", choices=list("0123"), help="optimize the host's code")
    options.add_argument(
        "-arch", default="native", help="the GPU to build for, with --backend cuda"
    )
    options.add_argument("-rdc", choices=["true", "false"], help="link device code across files")
    for switch in ("--use_fast_math", "--extended-lambda", "--expt-relaxed-constexpr"):
        options.add_argument(
            switch, dest="switches", action="append_const", const=switch, default=[]
        )


def choose_backend(arguments: argparse.Namespace, only_emulated: str) -> str:
    """`only_emulated` is an option that was given and that only the emulator has, or is empty."""
    if only_emulated and arguments.backend == "cuda":
        raise Failure(f"only the emulator has {only_emulated}; use --backend emulator")
    if only_emulated:
        return "emulator"
    if arguments.backend != "auto":
        return str(arguments.backend)
    found = build.survey()
    say(f"Back end: {found.backend} ({found.reason})")
    return found.backend


def check_source(file: Path) -> Path:
    try:
        with file.open("rb") as stream:
            start = stream.read(4096)
    except OSError as error:
        raise Failure(f"cannot read {file}: {error.strerror}") from error
    if b"\0" in start:
        raise Failure(f"{file} is UTF-16, or not text at all; save it as UTF-8")
    if not start.strip():
        raise Failure(f"{file} is empty")
    return file.absolute()


def sources(arguments: argparse.Namespace) -> list[Path]:
    """The files to compile, checked. Headers that came along with a wildcard are left out."""
    for folder in arguments.includes:
        if not Path(folder).is_dir():
            raise Failure(f"-I {folder}: there is no such folder")
    files = list(dict.fromkeys(check_source(file) for file in arguments.files))
    return [file for file in files if file.suffix.lower() not in HEADER_SUFFIXES] or files


def compile_with(
    nvcc: str, arguments: argparse.Namespace, program: Path, more: Sequence[str] = ()
) -> None:
    """Builds `program` with the real nvcc or with the emulator's. `more` are options or files."""
    files = sources(arguments)
    command = [nvcc, f"-std={arguments.std}", f"-arch={arguments.arch}", "-lineinfo"]
    command += arguments.switches
    command += [f"-I{folder}" for folder in arguments.includes]
    command += [f"-D{macro}" for macro in arguments.macros]
    command += [f"-Xcompiler={option}" for option in arguments.host_options]
    if arguments.level:
        command.append(f"-O{arguments.level}")
    if arguments.rdc:
        command.append(f"-rdc={arguments.rdc}")
    # A file that stands alone is CUDA, whatever its name.
    if len(files) == 1 or any(file.suffix not in (".cu", *HOST_SUFFIXES) for file in files):
        command += ["-x", "cu"]
    command += [*map(str, files), *more, "-o", str(program)]
    command += [f"-L{folder}" for folder in arguments.library_folders]
    command += [f"-l{library}" for library in arguments.libraries]
    compile_or_fail(command, arguments.files[0] if len(files) == 1 else "the program")


def emulator() -> Recipe:
    """Sets the emulator up, and builds it if it is not built."""
    built = build.prepare("emulator")
    built.make(["workbook_emulator"])
    if not (built.folder / "emulator-recipe.json").exists():
        raise Failure("this package was built on another system, so it cannot compile programs")
    return Recipe.load(built.folder)


def build_for_emulator(
    arguments: argparse.Namespace, program: Path, more: Sequence[str] = ()
) -> None:
    """`more` may hold --emulator-fast, --emulator-both or -G."""
    recipe = emulator()
    compile_with(str(recipe.driver), arguments, program, [f"-I{recipe.api}", *more])
