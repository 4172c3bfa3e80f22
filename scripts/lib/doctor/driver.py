"""Finds the NVIDIA driver and the cards."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lib.doctor import tables
from lib.doctor.machine import Answer, Machine
from lib.doctor.tables import Version

WSL_LIBRARIES = "/usr/lib/wsl/lib"
NVIDIA_PCI_VENDOR = "0x10de"
DISPLAY_PCI_CLASS = "0x03"


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: Version | None

    def __str__(self) -> str:
        if self.capability is None:
            return f"{self.name} (compute capability not known)"
        card = tables.card(self.capability)
        family = f"{card.architecture}, " if card else ""
        return f"{self.name} ({family}compute capability {tables.dotted(self.capability)})"


@dataclass
class Driver:
    answer: Answer | None = None  # nvidia-smi's; None if that is not installed.
    version: str = ""
    newest_cuda: Version | None = None
    gpus: list[Gpu] = field(default_factory=list)
    jetson: bool = False
    card_on_bus: bool = False  # Seen without the driver's help.

    @property
    def capabilities(self) -> list[Version]:
        return [gpu.capability for gpu in self.gpus if gpu.capability]


def find_driver(machine: Machine) -> Driver:
    if release := machine.read("/etc/nv_tegra_release"):
        return _jetson(machine, release)
    driver = Driver()
    smi = machine.which("nvidia-smi") or machine.which(f"{WSL_LIBRARIES}/nvidia-smi")
    if smi:
        driver.answer = machine.run([smi])
        if driver.answer.succeeded:
            driver.version, driver.newest_cuda = parse_versions(driver.answer.output)
            driver.newest_cuda = driver.newest_cuda or _cuda_of_driver(machine, driver.version)
            driver.gpus = _gpus(machine, smi, driver.answer.output)
    driver.card_on_bus = bool(driver.gpus) or _card_on_bus(machine)
    return driver


def parse_versions(output: str) -> tuple[str, Version | None]:
    """The driver's version and the newest CUDA that it runs. Driver 610 renamed both labels."""
    driver = re.search(r"(?:Driver|KMD) Version\s*:\s*(\d[\d.]*)", output)
    cuda = re.search(r"CUDA (?:UMD )?Version\s*:\s*(\d+\.\d+)", output)
    return driver[1] if driver else "", tables.version(cuda[1]) if cuda else None


def _cuda_of_driver(machine: Machine, driver: str) -> Version | None:
    """For a banner with no CUDA version, as old drivers and some containers print."""
    windows = machine.windows or machine.wsl
    rows = [(tables.version(row.version), row.driver(windows)) for row in tables.RELEASES]
    rows += [((row.major, 0), row.driver(windows)) for row in tables.DRIVER_FLOORS]
    installed = tables.version(driver)
    met = [cuda for cuda, needed in rows if needed and tables.version(needed) <= installed]
    return max(met, default=None)


def _gpus(machine: Machine, smi: str, banner: str) -> list[Gpu]:
    query = machine.run([smi, "--query-gpu=name,compute_cap", "--format=csv,noheader"])
    rows = re.findall(r"^(.+), *(\d+\.\d+)\s*$", query.output, re.MULTILINE)
    if query.succeeded and rows:
        return [Gpu(name, tables.version(capability)) for name, capability in rows]
    # Older drivers lack compute_cap. Their list has whole names, which the banner may cut short.
    listing = "" if query.hung else machine.run([smi, "-L"]).output
    names = re.findall(r"^GPU \d+: (.+?)(?: \(UUID.*)?\s*$", listing, re.MULTILINE)
    names = names or re.findall(r"^\| +\d+ +(\S.*?) +(?:On|Off|WDDM|TCC) +\|", banner, re.MULTILINE)
    return [Gpu(name, tables.capability_by_name(name)) for name in names]


def _jetson(machine: Machine, release: str) -> Driver:
    """A Jetson's driver is part of its system image, and older ones have no nvidia-smi."""
    name = machine.read("/proc/device-tree/model").strip("\0\n ") or "Jetson"
    found = re.search(r"R(\d+).*?REVISION: ([\d.]+)", release)
    return Driver(
        version=f"Jetson Linux {found[1]}.{found[2]}" if found else "Jetson Linux",
        gpus=[Gpu(name, tables.capability_by_name(name))],
        jetson=True,
        card_on_bus=True,
    )


def _card_on_bus(machine: Machine) -> bool:
    if machine.windows:
        query = "(Get-CimInstance Win32_VideoController).PNPDeviceID"
        return "VEN_10DE" in machine.run(["powershell", "-NoProfile", "-Command", query]).output
    return any(
        machine.read(vendor).strip() == NVIDIA_PCI_VENDOR
        and machine.read(vendor.removesuffix("vendor") + "class").startswith(DISPLAY_PCI_CLASS)
        for vendor in machine.glob("/sys/bus/pci/devices/*/vendor")
    )
