"""A folder that looks like a CUDA Toolkit to make and CMake, and is the emulator."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from pathlib import Path

from lib.emulator_recipe import Recipe
from lib.locks import locked
from lib.package import work_folder

# Whichever of these a project links, it gets the emulator's one library.
LIBRARIES = [
    "cuda",
    "cudadevrt",
    "cudart",
    "cudart_static",
    "culibos",
    "cublas",
    "cublas_static",
    "cublasLt",
    "cublasLt_static",
    "curand",
    "curand_static",
    "nvToolsExt",
]

ROOT_VARIABLES = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_BIN_PATH", "CUDAToolkit_ROOT")

# make runs each command through this, as `workbook-shell -c COMMAND`.
SHELL = """#!/bin/sh
# Many Makefiles spell out where the toolkit usually is. Here that means the emulator.
flags=$1
command=$(printf '%s\\n' "$2" | sed -E {script})
if command -v bash >/dev/null; then exec bash "$flags" "$command"; fi
exec sh "$flags" "$command"
"""


def write_if_changed(path: Path, contents: bytes, mode: int = 0o644) -> None:
    """A file that keeps its date makes nothing build again. Another build may be running it."""
    if path.is_file() and path.read_bytes() == contents:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(contents)
    draft.chmod(mode)
    draft.replace(path)


def mirror(original: Path, copy: Path) -> None:
    """A link, or on Windows, where a link needs privileges, a copy."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    if sys.platform != "win32":
        if not copy.is_symlink() or copy.readlink() != original:
            copy.unlink(missing_ok=True)
            copy.symlink_to(original)
    elif original.is_dir():
        for entry in original.iterdir():
            mirror(entry, copy / entry.name)
    elif not copy.exists() or copy.stat().st_mtime_ns != original.stat().st_mtime_ns:
        shutil.copy2(original, copy)


def add_programs(recipe: Recipe, toolkit: Path) -> None:
    programs = toolkit / "bin"
    write_if_changed(programs / f"nvcc{recipe.driver.suffix}", recipe.driver.read_bytes(), 0o755)
    settings = recipe.driver.with_suffix(".cfg").read_text(encoding="utf-8")
    settings = settings.replace("=@/", f"={recipe.driver.parent.as_posix()}/")
    settings += f"toolkit={toolkit.as_posix()}\n"
    write_if_changed(programs / "workbook_nvcc.cfg", settings.encode())
    if sys.platform != "win32":
        literal = "".join(f"\\{letter}" if letter in "\\&#" else letter for letter in str(toolkit))
        usual = "(/usr/local|/opt)/cuda(-[0-9.]+)?(/targets/[a-z0-9_-]+)?"
        script = shlex.quote(f"s#{usual}([^A-Za-z0-9_.-]|$)#{literal}\\4#g")
        write_if_changed(programs / "workbook-shell", SHELL.format(script=script).encode(), 0o755)
        # Makefiles ask this for the card's compute capability.
        write_if_changed(programs / "__nvcc_device_query", b"#!/bin/sh\necho 90\n", 0o755)


def add_headers(recipe: Recipe, toolkit: Path) -> None:
    for header in Path(recipe.setting("include")[0]).iterdir():
        mirror(header, toolkit / "include" / header.name)
    for folder in map(Path, recipe.setting("system_include")):
        for library in ("cub", "cuda", "nv", "thrust"):
            if (folder / library).is_dir():
                mirror(folder / library, toolkit / "include" / library)


def add_libraries(recipe: Recipe, toolkit: Path) -> None:
    library = Path(recipe.setting("library")[0])
    for name in LIBRARIES:
        if recipe.setting("system") == ["msvc"]:
            mirror(library, toolkit / "lib" / "x64" / f"{name}.lib")
        elif sys.platform == "linux":
            # A linker script, so that a C compiler's link gets the C++ library too.
            script = f'INPUT("{library}" -lstdc++ -lm -lpthread)\n'
            write_if_changed(toolkit / "lib64" / f"lib{name}.a", script.encode())
        else:
            mirror(library, toolkit / "lib64" / f"lib{name}.a")
    if sys.platform != "win32":
        mirror(toolkit / "lib64", toolkit / "lib")


def prepare(recipe: Recipe) -> Path:
    """Its place never changes, since a project's build folder remembers its compiler."""
    toolkit = work_folder() / "toolkit"
    with locked(toolkit):
        add_programs(recipe, toolkit)
        add_headers(recipe, toolkit)
        add_libraries(recipe, toolkit)
        (toolkit / "nvvm" / "libdevice").mkdir(parents=True, exist_ok=True)  # CMake looks for it
    return toolkit


def environment(toolkit: Path, driver_options: list[str]) -> dict[str, str]:
    """This process's environment, with everything that leads to a toolkit leading to this one."""
    variables = dict(os.environ)

    def put_first(name: str, value: object, separator: str) -> None:
        variables[name] = separator.join(filter(None, [str(value), variables.get(name)]))

    variables.update(dict.fromkeys(ROOT_VARIABLES, str(toolkit)))
    variables["CUDACXX"] = str(next((toolkit / "bin").glob("nvcc*")))
    put_first("PATH", toolkit / "bin", os.pathsep)
    put_first("CPLUS_INCLUDE_PATH", toolkit / "include", os.pathsep)
    put_first("LIBRARY_PATH", toolkit / "lib64", os.pathsep)
    put_first("NVCC_APPEND_FLAGS", " ".join(driver_options), " ")
    if sys.platform != "win32":
        variables["MAKEFLAGS"] = f"{variables.get('MAKEFLAGS', '')} SHELL=workbook-shell".strip()
    return variables
