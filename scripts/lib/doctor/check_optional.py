"""cuDNN, TensorFlow and PyTorch. The workbook needs none of them, so none is ever a problem."""

from __future__ import annotations

import glob
import re
import sys
from dataclasses import dataclass

from lib.doctor.report import Check, Status
from lib.doctor.survey import Survey

NOT_INSTALLED = "not installed (optional)"


def check_cudnn(survey: Survey) -> Check:
    machine = survey.machine
    folders = [f"{glob.escape(toolkit.root)}/include" for toolkit in survey.toolkits]
    if prefix := machine.environment.get("CONDA_PREFIX"):
        folders.append(f"{glob.escape(prefix)}/include")
    if machine.windows:
        cudnn = f"{machine.environment.get('PROGRAMFILES', 'C:/Program Files')}/NVIDIA/CUDNN"
        folders += [f"{cudnn}/v*/include", f"{cudnn}/v*/include/*"]
    else:
        folders += ["/usr/include", "/usr/include/*-linux-gnu", "/usr/local/cuda/include"]
    # The wheel that pip installs beside TensorFlow or PyTorch.
    folders += [f"{glob.escape(folder)}/nvidia/cudnn/include" for folder in sys.path if folder]
    for folder in folders:
        # cuDNN 8 moved the version out of cudnn.h.
        for header in machine.glob(f"{folder}/cudnn_version*.h") + machine.glob(
            f"{folder}/cudnn.h"
        ):
            pattern = r"#define CUDNN_(?:MAJOR|MINOR|PATCHLEVEL)\s+(\d+)"
            if numbers := re.findall(pattern, machine.read(header)):
                return Check("cuDNN", Status.OK, f"{'.'.join(numbers)}, by {header}")
    return Check("cuDNN", Status.NOTE, NOT_INSTALLED)


@dataclass(frozen=True)
class Framework:
    name: str
    module: str
    count_gpus: str  # Python expressions, in which the module is called `framework`.
    built_with_cuda: str
    install: str


TENSORFLOW = Framework(
    "TensorFlow",
    "tensorflow",
    "len(framework.config.list_physical_devices('GPU'))",
    "framework.test.is_built_with_cuda()",
    'python3 -m pip install "tensorflow[and-cuda]"',
)
PYTORCH = Framework(
    "PyTorch",
    "torch",
    "framework.cuda.device_count() if framework.cuda.is_available() else 0",
    "bool(framework.version.cuda)",
    "python3 -m webbrowser https://pytorch.org/get-started/locally/",
)

# Run in a process of its own: importing a framework is slow, noisy and able to crash.
QUESTION = """
import importlib.util
if importlib.util.find_spec('{0.module}') is None:
    print('doctor: absent')
else:
    import {0.module} as framework
    gpus = {0.count_gpus}
    print('doctor:', framework.__version__, gpus, {0.built_with_cuda})
"""


def check_framework(survey: Survey, framework: Framework) -> Check:
    name, machine = framework.name, survey.machine
    answer = machine.run([sys.executable, "-B", "-c", QUESTION.format(framework)], slow=True)
    if "doctor: absent" in answer.output:
        return Check(name, Status.NOTE, NOT_INSTALLED)
    found = re.search(r"^doctor: (\S+) (\d+) (True|False)", answer.output, re.MULTILINE)
    if found is None:
        return Check(
            name,
            Status.WARNING,
            f"installed, but it could not be asked: {answer.gist()}",
            "Its installation is broken, or it is very slow to start.",
            "Import it to see the whole message.",
            f'python3 -c "import {framework.module}"',
        )
    version, gpus, built_with_cuda = found[1], int(found[2]), found[3] == "True"
    if gpus:
        return Check(name, Status.OK, f"{version} sees {gpus} GPU{'s' if gpus > 1 else ''}")
    summary = f"{version} sees no GPU"
    if not survey.driver.gpus:
        return Check(name, Status.NOTE, summary)
    if framework is TENSORFLOW and machine.windows and not built_with_cuda:
        cause = "TensorFlow 2.10 was the last to use a GPU on native Windows."
        return Check(name, Status.WARNING, summary, cause, "Use it under WSL2.", "wsl --install")
    cause = (
        "Its own CUDA libraries are missing, or do not suit the driver."
        if built_with_cuda
        else "This build is for the CPU only."
    )
    fix = "Install a build with CUDA that the driver can run."
    return Check(name, Status.WARNING, summary, cause, fix, framework.install)
