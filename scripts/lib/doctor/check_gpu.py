"""The GPU, the driver and the toolkit, each by itself."""

from __future__ import annotations

from collections import Counter

from lib.doctor import advice, tables
from lib.doctor.report import Check, Status, tool_failure
from lib.doctor.survey import Survey


def gpus_are_hidden(survey: Survey) -> bool:
    visible = survey.machine.environment.get("CUDA_VISIBLE_DEVICES")
    return visible is not None and (not visible.strip() or visible.startswith("-"))


def check_gpu(survey: Survey) -> Check:
    name, driver, machine = "GPU", survey.driver, survey.machine
    if not driver.gpus:
        if driver.card_on_bus:
            return Check(name, Status.NOTE, "an NVIDIA card is fitted, but no driver reports it")
        if driver.answer and not driver.answer.succeeded:
            return Check(name, Status.NOTE, "no GPU can be seen while nvidia-smi fails")
        summary = "no NVIDIA GPU; the emulator runs the same code on the CPU"
        if machine.which("sbatch"):
            fix = "This looks like a cluster's login node, where GPUs come with a job."
            command = "srun --gres=gpu:1 python3 scripts/workbook.py doctor"
            return Check(name, Status.NOTE, summary, fix=fix, command=command)
        return Check(name, Status.NOTE, summary)
    counts = Counter(str(gpu) for gpu in driver.gpus)
    summary = "; ".join(gpu if count == 1 else f"{count} x {gpu}" for gpu, count in counts.items())
    if gpus_are_hidden(survey):
        return Check(
            name,
            Status.WARNING,
            summary,
            "CUDA_VISIBLE_DEVICES is empty or negative, which hides every GPU from CUDA programs.",
            "Unset it, unless a cluster set it: then ask for a GPU in your job.",
            advice.unset_variable(machine, "CUDA_VISIBLE_DEVICES"),
        )
    known = all(gpu.capability and tables.card(gpu.capability) for gpu in driver.gpus)
    return Check(name, Status.OK if known else Status.NOT_KNOWN, summary)


def check_driver(survey: Survey) -> Check:
    name, driver = "driver", survey.driver
    if driver.jetson:
        return Check(name, Status.OK, f"part of {driver.version}")
    if driver.answer is None:
        if not driver.card_on_bus:
            return Check(name, Status.NOTE, "not installed, and not needed without a GPU")
        return Check(
            name,
            Status.WARNING,
            "nvidia-smi was not found, so only the emulator can be used",
            "NVIDIA's driver is not installed, or this container was started without the GPU.",
            f"Install the driver and reboot ({advice.setup_page(survey)}).",
            advice.install_driver(survey),
        )
    if "No devices were found" in driver.answer.output and not driver.card_on_bus:
        return Check(name, Status.NOTE, "installed, but it finds no GPU")
    if not driver.answer.succeeded:
        return tool_failure(survey.machine, name, "nvidia-smi", driver.answer, "nvidia-smi")
    if not driver.version:
        return Check(name, Status.NOT_KNOWN, "nvidia-smi runs, but its labels are not known")
    if driver.newest_cuda is None:
        return Check(name, Status.NOT_KNOWN, f"{driver.version}; its newest CUDA is not known")
    cuda = tables.dotted(driver.newest_cuda)
    return Check(name, Status.OK, f"{driver.version}, which runs CUDA up to {cuda}")


def check_toolkit(survey: Survey) -> Check:
    name, machine = "toolkit", survey.machine
    if not survey.toolkits:
        if not survey.driver.gpus:
            return Check(name, Status.NOTE, "not installed, and not needed by the emulator")
        return Check(
            name,
            Status.WARNING,
            "nvcc was not found, so only the emulator can be used",
            "The driver alone cannot compile. The CUDA version that nvidia-smi shows is the "
            "newest that the driver runs, not an installed toolkit.",
            *advice.get_suitable_toolkit(survey),
        )
    toolkit, others = survey.toolkits[0], survey.toolkits[1:]
    if not toolkit.version:
        return tool_failure(machine, name, toolkit.nvcc, toolkit.answer, "nvcc --version")
    summary = str(toolkit)
    if others:
        summary += f"; also installed: {', '.join(str(other) for other in others)}"
    if toolkit.version < tables.OLDEST_TOOLKIT:
        cause = f"The workbook needs CUDA {tables.dotted(tables.OLDEST_TOOLKIT)} or later."
        status = Status.PROBLEM if survey.driver.gpus else Status.WARNING
        return Check(name, status, summary, cause, *advice.get_suitable_toolkit(survey))
    if not toolkit.selected:
        return Check(
            name,
            Status.WARNING,
            f"{summary}; nvcc is not on PATH",
            "The toolkit's installer does not change PATH, so your shell will not find nvcc.",
            "Put its folder first on PATH, now and in your shell's start-up file.",
            advice.select_toolkit(machine, toolkit),
        )
    if tables.release(toolkit.version) is None:
        return Check(name, Status.NOT_KNOWN, f"{summary}; this release is not in the tables")
    return Check(name, Status.OK, summary)
