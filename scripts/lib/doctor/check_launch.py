"""The proof that the tables cannot give: compile a kernel, and launch it."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lib.doctor.check_gpu import gpus_are_hidden
from lib.doctor.report import Check, Status, tool_failure
from lib.doctor.survey import Survey
from lib.doctor.toolkits import Toolkit, listed_capabilities

PROBE = Path(__file__).parent / "probes" / "launch.cu"


def check_compile_and_launch(survey: Survey) -> Iterator[Check]:
    toolkit, compiler = survey.toolkit, survey.host_compiler
    if toolkit is None or compiler is None or compiler.answer.hung:
        yield Check("compile", Status.SKIPPED, "needs a working toolkit and host compiler")
        yield Check("launch", Status.SKIPPED, "nothing was compiled")
        return
    machine = survey.machine
    options = _architecture_options(survey, toolkit)
    # nvcc itself does not read CUDAHOSTCXX, nor find cl.exe outside a developer prompt.
    if machine.windows or machine.environment.get("CUDAHOSTCXX"):
        options += ["-ccbin", compiler.path]
    by_hand = " ".join(["nvcc", *(f'"{word}"' if " " in word else word for word in options)])
    by_hand += f' "{PROBE}" -o launch'
    with tempfile.TemporaryDirectory(prefix="doctor-") as folder:
        # A copy, so that the verdict does not depend on the name of the checkout's folder.
        source = shutil.copy(PROBE, folder)
        program = str(Path(folder, "launch.exe" if machine.windows else "launch"))
        answer = machine.run([toolkit.nvcc, *options, source, "-o", program], slow=True)
        if not answer.succeeded:
            yield tool_failure(machine, "compile", "nvcc", answer, by_hand)
            yield Check("launch", Status.SKIPPED, "nothing was compiled")
            return
        yield Check("compile", Status.OK, "nvcc compiled and linked a kernel")
        yield _launch(survey, program, f"{by_hand} && {'' if machine.windows else './'}launch")


def _architecture_options(survey: Survey, toolkit: Toolkit) -> list[str]:
    """Machine code for the cards present, as in the workbook's own build."""
    present = sorted(set(survey.driver.capabilities))
    listed = listed_capabilities(survey.machine, toolkit) if len(present) > 1 else []
    chosen = [capability for capability in present if capability in listed] or present
    return [f"-gencode=arch=compute_{a}{b},code=sm_{a}{b}" for a, b in chosen]


def _launch(survey: Survey, program: str, by_hand: str) -> Check:
    if not survey.driver.gpus or gpus_are_hidden(survey):
        return Check("launch", Status.SKIPPED, "needs a visible GPU")
    answer = survey.machine.run([program], slow=True)
    if answer.succeeded and "20 + 22 = 42" in answer.output:
        return Check("launch", Status.OK, "a kernel ran on the GPU and gave the right answer")
    return tool_failure(survey.machine, "launch", "the test kernel", answer, by_hand)
