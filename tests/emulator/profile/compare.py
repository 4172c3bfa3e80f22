#!/usr/bin/env python3
"""Prints a table of the emulator's counters beside Nsight Compute's; see docs/accuracy.md.

usage: compare.py EMULATED_PROGRAM NCU_CSV     set the two side by side
       compare.py --metrics                    the list to give to Nsight Compute
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

METRICS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_requests": "smsp__inst_executed_op_shared_ld.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_requests": "smsp__inst_executed_op_shared_st.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
}


def emulated_launches(program):
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        environment = {**os.environ, "WORKBOOK_EMULATOR_REPORT": str(report)}
        names = subprocess.check_output([program], env=environment, text=True).splitlines()
        return names, json.loads(report.read_text(encoding="utf-8"))["launches"]


def profiled_launches(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    launches = {}
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        value = int(row["Metric Value"].replace(",", ""))
        launches.setdefault(row["ID"], {})[row["Metric Name"]] = value
    return list(launches.values())


def main():
    if sys.argv[1:] == ["--metrics"]:
        print(",".join(METRICS.values()))
        return
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    names, emulated = emulated_launches(sys.argv[1])
    profiled = profiled_launches(sys.argv[2])
    if not len(names) == len(emulated) == len(profiled):
        sys.exit("the two runs did not launch the same kernels")
    print("| Kernel | " + " | ".join(key.replace("_", " ").capitalize() for key in METRICS) + " |")
    print("|---" + "|---:" * len(METRICS) + "|")
    for name, ours, theirs in zip(names, emulated, profiled):
        pairs = [(ours[key], theirs[metric]) for key, metric in METRICS.items()]
        cells = [f"{a}" if a == b else f"**{a}** ({b})" for a, b in pairs]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
