"""Build and run any single-file CUDA program, with checks.

On the emulator it names mistakes by line and counts what a profiler would. With a GPU it builds
with nvcc and runs under compute-sanitizer.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from lib import build, try_on_gpu
from lib.emulator_recipe import Recipe
from lib.project import ROOT, WRONG, Failure, require_writable, say, write_json
from lib.scratch import compile_or_fail, scratch_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.cu [options] [-- ARGUMENTS]"
    parser.add_argument("file", type=Path, metavar="FILE.cu")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="save findings and counts as JSON"
    )
    parser.add_argument(
        "--picture", type=Path, metavar="FILE.svg", help="draw sectors, banks and idle lanes"
    )
    parser.add_argument(
        "--keep", action="store_true", help="keep the program in build/try, for a debugger"
    )
    build.add_backend_option(parser)
    parser.set_defaults(passed_on=[])


def check_source(file: Path) -> Path:
    try:
        with file.open("rb") as stream:
            start = stream.read(4096)
    except OSError as error:
        raise Failure(f"cannot read {file}: {error.strerror}") from error
    if b"\0" in start:
        raise Failure(f"{file} is UTF-16, or not text at all; save it as UTF-8")
    if not start.strip():
        raise Failure(f"{file} is empty")
    return file.absolute()


def emulate(built: build.Build, source: Path, program: Path, arguments: argparse.Namespace) -> int:
    built.make(["workbook_emulator"])
    recipe = Recipe.load(built.folder)
    object_file = program.with_name("program.o")
    for command in recipe.compile_commands(source, object_file):
        compile_or_fail(command, arguments.file)
    compile_or_fail(recipe.link_command([object_file], program), arguments.file)

    environment = {**os.environ, "WORKBOOK_EMULATOR_SUMMARY": "1", "PWD": str(Path.cwd())}
    outputs = {"REPORT": arguments.report, "PICTURE": arguments.picture}
    drafts = {name: program.with_name(name) for name, path in outputs.items() if path}
    for name, draft in drafts.items():
        environment[f"WORKBOOK_EMULATOR_{name}"] = str(draft)
    status = subprocess.call([str(program), *arguments.passed_on], env=environment)
    if status != 0 and "REPORT" in drafts and not drafts["REPORT"].exists():
        message = f"the program ended with status {status} before the emulator could report"
        crash = {"kind": "host-crash", "message": message, "file": str(source), "line": 0}
        write_json(drafts["REPORT"], {"findings": [{**crash, "related": []}], "launches": []})
    for name, draft in drafts.items():
        if not draft.exists():
            raise Failure(f"the program was cut short, so {outputs[name]} was not written", WRONG)
        try:
            outputs[name].write_bytes(draft.read_bytes())
        except OSError as error:
            raise Failure(f"cannot write {outputs[name]}: {error.strerror}") from error
    return status


def run(arguments: argparse.Namespace) -> int:
    source = check_source(arguments.file)
    for path, suffix in ((arguments.report, ".json"), (arguments.picture, ".svg")):
        if path:
            require_writable(path, suffix)
    backend = arguments.backend
    if arguments.picture and backend == "cuda":
        raise Failure("only the emulator draws pictures; use --backend emulator")
    if arguments.picture:
        backend = "emulator"
    elif backend == "auto":
        found = build.survey()
        backend = found.backend
        say(f"Back end: {backend} ({found.reason})")

    with scratch_folder(ROOT / "build" / "try", arguments.keep) as folder:
        program = folder / ("program.exe" if sys.platform == "win32" else "program")
        if backend == "emulator":
            status = emulate(build.prepare(backend), source, program, arguments)
        else:
            status, findings = try_on_gpu.run(source, program, arguments.passed_on)
            if arguments.report:
                write_json(arguments.report, {"findings": findings, "launches": []})
        if arguments.keep:
            say(f"The program is {program}")
    if status not in (0, WRONG):
        say(f"The program ended with status {status}.")
    return 0 if status == 0 else WRONG
