"""What was found on the machine, gathered once for all checks."""

from __future__ import annotations

from dataclasses import dataclass

from lib.doctor.compilers import Compiler, VisualStudio, find_host_compiler, find_visual_studio
from lib.doctor.driver import Driver, find_driver
from lib.doctor.machine import Machine
from lib.doctor.toolkits import Toolkit, find_toolkits


@dataclass(frozen=True)
class Survey:
    machine: Machine
    driver: Driver
    toolkits: list[Toolkit]
    studio: VisualStudio | None
    host_compiler: Compiler | None

    @property
    def toolkit(self) -> Toolkit | None:
        """The toolkit that a build would use, if its nvcc works."""
        return self.toolkits[0] if self.toolkits and self.toolkits[0].version else None


def take_survey(machine: Machine) -> Survey:
    toolkits = find_toolkits(machine)
    studio = find_visual_studio(machine)
    compiler = find_host_compiler(machine, toolkits[0] if toolkits else None, studio)
    return Survey(machine, find_driver(machine), toolkits, studio, compiler)
