"""Build and run any CUDA program, with checks.

On the emulator it names mistakes by line and counts what a profiler would. With a GPU it builds
with nvcc and runs under compute-sanitizer.
"""

from __future__ import annotations

import argparse
import os
import subprocess
from pathlib import Path

from lib import build, emulator_options, own_program, try_on_gpu
from lib.package import work_folder
from lib.project import (
    WRONG,
    Failure,
    lost_its_reader,
    require_writable,
    say,
    write_json,
    write_whole,
)
from lib.scratch import scratch_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.cu... [options] [-- ARGUMENTS]"
    own_program.add_build_arguments(parser)
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="save findings and counts as JSON"
    )
    parser.add_argument(
        "--picture", type=Path, metavar="FILE.svg", help="draw sectors, banks and idle lanes"
    )
    parser.add_argument(
        "--keep", action="store_true", help="keep the program in build/try, for a debugger"
    )
    emulator_options.add_arguments(parser)
    build.add_backend_option(parser)
    parser.set_defaults(passed_on=[])


def emulate(arguments: argparse.Namespace, program: Path) -> int:
    options = emulator_options.driver_options(arguments)
    own_program.build_for_emulator(arguments, program, options + ["-g"] * arguments.keep)

    environment = {**os.environ, "WORKBOOK_EMULATOR_SUMMARY": "1", "PWD": str(Path.cwd())}
    environment.update(emulator_options.environment(arguments))
    outputs = {"REPORT": arguments.report, "PICTURE": arguments.picture}
    drafts = {name: program.with_name(name) for name, path in outputs.items() if path}
    for name, draft in drafts.items():
        environment[f"WORKBOOK_EMULATOR_{name}"] = str(draft)
    status = subprocess.call([str(program), *arguments.passed_on], env=environment)
    if lost_its_reader(status):
        raise BrokenPipeError
    if status != 0 and "REPORT" in drafts and not drafts["REPORT"].exists():
        message = f"the program ended with status {status} before the emulator could report"
        source = str(arguments.files[0].absolute())
        crash = {"kind": "host-crash", "message": message, "file": source, "line": 0}
        write_json(drafts["REPORT"], {"findings": [{**crash, "related": []}], "launches": []})
    for name, draft in drafts.items():
        if not draft.exists():
            raise Failure(f"the program was cut short, so {outputs[name]} was not written", WRONG)
        write_whole(outputs[name], draft.read_bytes())
    return status


def run(arguments: argparse.Namespace) -> int:
    own_program.sources(arguments)
    emulator_options.check(arguments)
    if arguments.picture and arguments.fast:
        raise Failure("--fast counts nothing, so there is nothing for --picture to draw")
    for path, suffix in ((arguments.report, ".json"), (arguments.picture, ".svg")):
        if path:
            require_writable(path, suffix)
    only_emulated = "--picture" if arguments.picture else emulator_options.first_given(arguments)
    backend = own_program.choose_backend(arguments, only_emulated)

    with scratch_folder(work_folder() / "try", arguments.keep) as folder:
        program = folder / own_program.PROGRAM
        if backend == "emulator":
            status = emulate(arguments, program)
        else:
            status, findings = try_on_gpu.run(arguments, program)
            if arguments.report:
                write_json(arguments.report, {"findings": findings, "launches": []})
        if arguments.keep:
            say(f"The program is {program}")
    if status not in (0, WRONG):
        say(f"The program ended with status {status}.")
    return 0 if status == 0 else WRONG
