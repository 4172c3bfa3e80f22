"""Finds the installed CUDA Toolkits."""

from __future__ import annotations

import ntpath
import re
from dataclasses import dataclass

from lib.doctor import tables
from lib.doctor.machine import Answer, Machine
from lib.doctor.tables import Version


@dataclass(frozen=True)
class Toolkit:
    nvcc: str
    root: str
    answer: Answer  # To `nvcc --version`.
    version: Version  # Empty if nvcc did not tell.
    selected: bool  # By CUDACXX or PATH, as opposed to merely lying on the disk.

    def __str__(self) -> str:
        return f"CUDA {tables.dotted(self.version) or '(no version)'} at {self.nvcc}"


def folder_of(path: str) -> str:
    """A path's folder, whichever kind of slash it is written with."""
    return ntpath.dirname(path)


def find_toolkits(machine: Machine) -> list[Toolkit]:
    """Each toolkit once, in the order in which the build looks: it would take the first."""
    selected = [machine.environment.get("CUDACXX", ""), "nvcc"]
    on_path = [f"{folder}/nvcc" for folder in machine.folders("PATH") if folder]
    elsewhere = [f"{root}/bin/nvcc" for root in _usual_roots(machine)]
    toolkits: dict[str, Toolkit] = {}
    asked = set()
    for candidate in selected + on_path + elsewhere:
        nvcc = machine.which(candidate) if candidate else None
        if nvcc is None or (real := machine.resolve(nvcc)) in asked:
            continue
        asked.add(real)
        answer = machine.run([nvcc, "--version"])
        found = re.search(r"release (\d+\.\d+)", answer.output) if answer.succeeded else None
        version = tables.version(found[1]) if found else ()
        root = folder_of(folder_of(real))
        # A script that only starts another nvcc is the same toolkit, and prints the same.
        toolkit = Toolkit(nvcc, root, answer, version, candidate in selected)
        toolkits.setdefault(answer.output if version else real, toolkit)
    return list(toolkits.values())


def _usual_roots(machine: Machine) -> list[str]:
    roots = [machine.environment.get(name, "") for name in ("CUDA_PATH", "CUDA_HOME")]
    if machine.windows:
        programs = machine.environment.get("PROGRAMFILES", "C:/Program Files")
        roots += reversed(machine.glob(f"{programs}/NVIDIA GPU Computing Toolkit/CUDA/v*"))
    else:
        roots += ["/usr/local/cuda", "/opt/cuda", *reversed(machine.glob("/usr/local/cuda-*"))]
    return [root for root in roots if root]


def listed_capabilities(machine: Machine, toolkit: Toolkit) -> list[Version]:
    """The compute capabilities that nvcc itself says it builds for; none if it cannot say."""
    output = machine.run([toolkit.nvcc, "--list-gpu-arch"]).output
    return sorted(divmod(int(number), 10) for number in re.findall(r"compute_(\d+)", output))
