"""The next command to type, for this system and these cards."""

from __future__ import annotations

import shlex

from lib.doctor import tables
from lib.doctor.machine import Machine
from lib.doctor.survey import Survey
from lib.doctor.tables import Version
from lib.doctor.toolkits import Toolkit, folder_of

USE_EMULATOR = "python3 scripts/workbook.py run --backend emulator"


def setup_page(survey: Survey) -> str:
    machine = survey.machine
    if survey.driver.jetson:
        return "docs/setup/jetson.md"
    return f"docs/setup/{'windows' if machine.windows else 'wsl2' if machine.wsl else 'ubuntu'}.md"


def install(machine: Machine, apt: str, brew: str, winget: str) -> str:
    """The one of three commands that suits this system."""
    return {"Windows": winget, "Darwin": brew}.get(machine.system, apt)


def install_driver(survey: Survey) -> str:
    if survey.machine.windows or survey.machine.wsl:
        start = "explorer.exe" if survey.machine.wsl else "start"
        return f"{start} https://www.nvidia.com/drivers"
    cards = [card for card in map(tables.card, survey.driver.capabilities) if card]
    if last := min((card.last_driver for card in cards if card.last_driver), default=None):
        return f"sudo apt install cuda-drivers-{last}"
    # Without a driver the card's generation is not known, so Ubuntu's own tool chooses.
    return "sudo apt install nvidia-open" if cards else "sudo ubuntu-drivers install"


def select_toolkit(machine: Machine, toolkit: Toolkit) -> str:
    if machine.environment.get("CUDACXX"):
        return set_variable(machine, "CUDACXX", toolkit.nvcc)
    folder = folder_of(toolkit.nvcc)
    if machine.windows:
        return f'set "PATH={folder};%PATH%"'
    return f'export PATH={shlex.quote(folder)}:"$PATH"'


def set_variable(machine: Machine, name: str, value: str) -> str:
    return f'set "{name}={value}"' if machine.windows else f"export {name}={shlex.quote(value)}"


def unset_variable(machine: Machine, name: str) -> str:
    return f"set {name}=" if machine.windows else f"unset {name}"


def suitable_releases(survey: Survey) -> list[Version]:
    """The toolkits, oldest first, that build the workbook for every card present."""
    return [
        tables.version(release.version)
        for release in tables.workbook_releases()
        if all(release.builds_for(capability) for capability in survey.driver.capabilities)
    ]


def get_suitable_toolkit(survey: Survey) -> tuple[str, str]:
    """A fix and its command: switch to a toolkit that suits cards and driver, or install one."""
    if survey.driver.jetson:
        fix = "A Jetson's toolkit comes with JetPack; the workbook needs one with CUDA 12 or later."
        too_old = any(capability < (8, 7) for capability in survey.driver.capabilities)
        return fix, USE_EMULATOR if too_old else "sudo apt install nvidia-jetpack"
    suitable = suitable_releases(survey)
    if not suitable:
        return "No toolkit that the workbook is known to build with suits this card.", USE_EMULATOR
    limit = survey.driver.newest_cuda or suitable[-1]
    # Within one major version a toolkit may be newer than the driver.
    runnable = [release for release in suitable if release[0] <= limit[0]] or suitable
    for toolkit in survey.toolkits[1:]:
        if toolkit.version in runnable:
            fix = f"Use {toolkit}, which is already installed."
            return fix, select_toolkit(survey.machine, toolkit)
    best = max((release for release in runnable if release <= limit), default=runnable[0])
    fix = f"Install CUDA {tables.dotted(best)} and put it first on PATH ({setup_page(survey)})."
    if survey.machine.windows:
        return fix, "start https://developer.nvidia.com/cuda-toolkit-archive"
    return fix, f"sudo apt install cuda-toolkit-{best[0]}-{best[1]}"


def install_compiler(machine: Machine) -> str:
    workload = "--add Microsoft.VisualStudio.Workload.NativeDesktop --includeRecommended"
    return install(
        machine,
        apt="sudo apt install build-essential",
        brew="xcode-select --install",
        winget=f'winget install Microsoft.VisualStudio.2022.Community --override "{workload}"',
    )
