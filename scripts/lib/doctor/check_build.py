"""What every build needs: CMake, a C++17 compiler with a build tool, and the libraries."""

from __future__ import annotations

import re
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lib import libraries
from lib.doctor import advice, tables
from lib.doctor.machine import Answer, Machine
from lib.doctor.report import Check, Status, tool_failure
from lib.doctor.survey import Survey
from lib.project import ROOT

PROBE = Path(__file__).parent / "probes"
CUDA_CACHE = ROOT / "build" / "cuda" / "CMakeCache.txt"
DRIVER_SETTINGS = ROOT / "build" / "emulator" / "emulator" / "Release" / "workbook_nvcc.cfg"
CLANG = "emulator's Clang"


def check_build(survey: Survey) -> Iterator[Check]:
    machine = survey.machine
    cmake = check_cmake(machine)
    yield cmake
    if cmake.status is not Status.OK:
        yield Check("C++ build", Status.SKIPPED, "needs CMake")
        yield Check("libraries", Status.SKIPPED, "needs CMake")
        yield Check(CLANG, Status.SKIPPED, "needs CMake")
        return
    generator = []
    if not machine.windows and not machine.which("make") and machine.which("ninja"):
        generator = ["-G", "Ninja"]
    with tempfile.TemporaryDirectory(prefix="doctor-") as folder:
        answer = machine.run(["cmake", "-S", str(PROBE), "-B", folder, *generator], slow=True)
    facts = dict(re.findall(r"^-- doctor: (\S+?)=(.*?)\s*$", answer.output, re.MULTILINE))
    yield _check_compiler(machine, answer, facts)
    if answer.succeeded:
        yield _check_libraries(machine, facts)
        yield _check_clang(machine, facts)
    else:
        yield Check("libraries", Status.SKIPPED, "needs a working C++ build")
        yield Check(CLANG, Status.SKIPPED, "needs a working C++ build")


def check_checkout(survey: Survey) -> Check:
    name, machine = "checkout", survey.machine
    folders = [ROOT / "build" / each for each in ("probe", "emulator", "cuda")]
    if not all(machine.may_write(folder) for folder in folders):
        copy = f"cp -R --no-preserve=mode {shlex.quote(str(ROOT))} ~/my-workbook"
        if machine.system != "Linux":
            copy = f'git clone "{ROOT}" my-workbook'
        return Check(
            name,
            Status.PROBLEM,
            f"{ROOT / 'build'} cannot be written",
            "The workbook's folder is read-only, or another user built in it. Builds go there.",
            "Work in a copy of your own.",
            copy,
        )
    for folder in folders[1:]:
        if stale := machine.why_stale(folder):
            return Check(
                name,
                Status.WARNING,
                f"build/{folder.name} {stale}",
                "CMake remembers the paths and compilers that it first found.",
                "Any command of workbook.py sets it up afresh; plain CMake does not.",
                f"python3 scripts/workbook.py run --backend {folder.name}",
            )
    return Check(name, Status.OK, "it can be written, and no build folder is stale")


def check_build_folder(survey: Survey) -> Check:
    """A build folder keeps the toolkit that it was first configured with."""
    name, machine, toolkit = "build folder", survey.machine, survey.toolkit
    cache = machine.read(str(CUDA_CACHE))
    found = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.+?)\s*$", cache, re.MULTILINE)
    if found is None or toolkit is None:
        return Check(name, Status.SKIPPED, "needs a toolkit, and a build in build/cuda")
    if machine.run([found[1], "--version"]).output == toolkit.answer.output:
        return Check(name, Status.OK, "build/cuda uses this toolkit")
    return Check(
        name,
        Status.WARNING,
        f"build/cuda uses {found[1]}, not {toolkit}",
        "CMake remembers the toolkit that it first found.",
        "Configure afresh, unless you chose that toolkit.",
        "cmake --preset cuda --fresh",
    )


def check_cmake(machine: Machine) -> Check:
    name, oldest = "CMake", tables.dotted(tables.OLDEST_CMAKE)
    cause = f"The workbook needs CMake {oldest} or later."
    command = advice.install(
        machine,
        apt='python3 -m pip install --user --upgrade cmake && export PATH="$HOME/.local/bin:$PATH"',
        brew="brew install cmake",
        winget="winget install Kitware.CMake",
    )
    if not machine.which("cmake"):
        fix = "Install it."
        if machine.windows:
            fix = "Install it, or use Visual Studio's in the x64 Native Tools Command Prompt."
        elif machine.system == "Linux":
            fix = "Install it. On Ubuntu 22.04 that package is too old: use pip's."
            command = "sudo apt install cmake"
        return Check(name, Status.PROBLEM, "not found", cause, fix, command)
    answer = machine.run(["cmake", "--version"])
    found = re.search(r"version (\d[\d.]*)", answer.output)
    if not answer.succeeded or not found:
        return tool_failure(machine, name, "cmake", answer, "cmake --version")
    if tables.version(found[1]) < tables.OLDEST_CMAKE:
        fix = "Install a newer one; this needs no root."
        return Check(name, Status.PROBLEM, f"{found[1]} is too old", cause, fix, command)
    return Check(name, Status.OK, found[1])


def _check_compiler(machine: Machine, answer: Answer, facts: dict[str, str]) -> Check:
    name, install = "C++ build", advice.install_compiler(machine)
    if answer.hung:
        return tool_failure(machine, name, "CMake's test of the compiler", answer, "c++ --version")
    if not answer.succeeded:
        detail = re.search(r"CMake Error(?: at .*)?:\s+(.*)", answer.output)
        summary = f"CMake cannot build C++: {detail[1] if detail else answer.gist()}"
        if named := machine.environment.get("CXX"):
            cause = f"The variable CXX names {named}, which does not work as a compiler."
            command = advice.unset_variable(machine, "CXX")
            return Check(name, Status.PROBLEM, summary, cause, "Unset or correct it.", command)
        cause = "No C++ compiler is installed, or no build tool such as make."
        return Check(name, Status.PROBLEM, summary, cause, "Install both.", install)
    compiler = facts.get("compiler", "the compiler").replace("GNU", "GCC")
    if facts.get("c++17") != "1":
        cause = "The workbook needs C++17 and its standard library."
        fix = "Install a newer compiler and name it in CXX; on a cluster, load its module."
        return Check(name, Status.PROBLEM, f"{compiler} is too old", cause, fix, install)
    return Check(name, Status.OK, f"{compiler} builds C++17, with {facts.get('generator')}")


def _check_libraries(machine: Machine, facts: dict[str, str]) -> Check:
    table = libraries.table()
    missing = [row for name, row in table.items() if not facts.get(name)]
    if not missing:
        found = (f"{row['title']} ({facts[name]})" for name, row in table.items())
        return Check("libraries", Status.OK, ", ".join(found))
    formulae = " ".join(row["brew"] for row in missing if row["brew"])
    gather = "cmake -P common/cmake/gather_dependencies.cmake"
    return Check(
        "libraries",
        Status.WARNING,
        f"not installed: {', '.join(row['title'] for row in missing)}",
        "CMake finds no recent package for them, so the first build will download them.",
        "Let it, or install them. With no network, see docs/setup/cluster.md.",
        advice.install(
            machine,
            apt=f"sudo apt install {' '.join(row['apt'] for row in missing)}",
            brew=f"brew install {formulae}" if formulae else gather,
            winget=gather,
        ),
    )


def _check_clang(machine: Machine, facts: dict[str, str]) -> Check:
    """A build folder's own comes first, since it may be a downloaded one, or one the user named."""
    used = re.search(r"^clang=(.+?)\s*$", machine.read(str(DRIVER_SETTINGS)), re.MULTILINE)
    if used and machine.exists(used[1]):
        return Check(CLANG, Status.OK, f"build/emulator uses {used[1]}")
    if "clang" in facts:
        return Check(CLANG, Status.OK, facts["clang"])
    cause = (
        "The emulator compiles kernels with Clang 14 or later, which must have the NVPTX target."
    )
    if machine.system == "Darwin":
        cause += " Apple's own Clang does not."
    return Check(
        CLANG,
        Status.WARNING,
        "no suitable Clang is installed, so the first build will download one (50 to 80 MB)",
        cause,
        "Let it, or install one. With no network, see docs/setup/cluster.md.",
        advice.install(
            machine,
            apt=f"sudo apt install {libraries.CLANG['apt']}",
            brew=f"brew install {libraries.CLANG['brew']}",
            winget="winget install LLVM.LLVM",
        ),
    )
