"""Say how long each kernel takes, what holds it back, and what to try.

On the emulator it runs the optimized code and estimates the times from a model of a card. With a
GPU it measures them.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from lib import build, own_program
from lib.package import work_folder
from lib.profile import on_gpu, page, text
from lib.profile.launches import Profile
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

CARDS = ("h100", "t4", "rtx3060", "rtx4090", "a100")


def card(typed: str) -> str:
    """`RTX 4090`, `rtx-4090` and `4090` are one card."""
    key = re.sub(r"[^a-z0-9]|nvidia|geforce|tesla", "", typed.lower())
    for known in CARDS:
        if key in (known, known.removeprefix("rtx")):
            return known
    raise argparse.ArgumentTypeError(f"'{typed}' is not one of {', '.join(CARDS)}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.cu... [options] [-- ARGUMENTS]"
    own_program.add_build_arguments(parser)
    parser.add_argument(
        "--card", type=card, metavar="NAME", help=f"the card to model: {', '.join(CARDS)}"
    )
    parser.add_argument("--report", type=Path, metavar="FILE", help="save the results as JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="save them as one web page")
    parser.add_argument(
        "--whole",
        action="store_true",
        help="run even the launches that are so large that they would only be sampled",
    )
    build.add_backend_option(parser)
    parser.set_defaults(passed_on=[])


def estimate(arguments: argparse.Namespace, program: Path) -> tuple[int, dict[str, Any]]:
    own_program.build_for_emulator(arguments, program, ["--emulator-fast"])
    draft = program.with_name("report.json")
    environment = {
        **os.environ,
        "PWD": str(Path.cwd()),
        "WORKBOOK_EMULATOR_PROFILE": "inf" if arguments.whole else "on",
        "WORKBOOK_EMULATOR_REPORT": str(draft),
    }
    if arguments.html:
        environment["WORKBOOK_EMULATOR_REPORT_PICTURES"] = "1"
    if arguments.card:
        environment["WORKBOOK_EMULATOR_CARD"] = arguments.card
    status = subprocess.call([str(program), *arguments.passed_on], env=environment)
    if lost_its_reader(status):
        raise BrokenPipeError
    if not draft.exists():
        raise Failure(
            f"the program ended with status {status} before the emulator could report; "
            "`try` may say why",
            WRONG,
        )
    return status, json.loads(draft.read_text(encoding="utf-8"))


def run(arguments: argparse.Namespace) -> int:
    own_program.sources(arguments)
    for path, suffix in ((arguments.report, ".json"), (arguments.html, ".html")):
        if path:
            require_writable(path, suffix)
    only_emulated = "--card" if arguments.card else "--whole" if arguments.whole else ""
    backend = own_program.choose_backend(arguments, only_emulated)
    find_times = estimate if backend == "emulator" else on_gpu.measure
    with scratch_folder(work_folder() / "profile", keep=False) as folder:
        status, report = find_times(arguments, folder / own_program.PROGRAM)

    profile = Profile(report)
    if arguments.html:
        write_whole(arguments.html, page.render(profile, arguments.files[0].name))
    if arguments.report:
        for launch in report["launches"]:
            launch.pop("picture", None)
        write_json(arguments.report, report)
    print(text.render(profile))

    if report["findings"] and profile.has_left_out_launches:
        say("What went wrong above may be for want of a sampled launch's results. Try --whole.")
        return WRONG
    if report["findings"]:
        say("The program has a mistake, so its times mean little. `try` checks it fully.")
        return WRONG
    if status != 0 and profile.has_left_out_launches:
        say(f"The program ended with status {status}, as it may when a launch is only sampled.")
        return 0
    if status != 0:
        say(f"The program ended with status {status}.")
    return 0 if status == 0 else WRONG
