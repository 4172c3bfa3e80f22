"""`workbook.py try`, as a learner uses it."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import workbook
from lib.emulator_recipe import Recipe
from lib.try_on_gpu import read_findings

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WORKBOOK_BUILD", ROOT / "build" / "emulator"))

# Runs the command on the build under test, which is built already and need not be build/emulator.
DRIVER = f"""
import pathlib, sys
sys.path.insert(0, {str(ROOT / "scripts")!r})
import workbook
from lib import build
build.prepare = lambda backend: build.Build(backend, pathlib.Path({str(BUILD)!r}))
build.Build.make = lambda self, targets: None
sys.exit(workbook.main(sys.argv[1:]))
"""

STRIDED = """#include "sizes.cuh"
__global__ void spread(int* out) {
  if (threadIdx.x < 24 && STRIDE > 0) out[threadIdx.x * STRIDE] = 1;  // <b>caf\xe9</b>
}
int main(int, char** arguments) {
  int* out;
  cudaMalloc(&out, atoi(arguments[1]));
  spread << <1, 32 >> > (out);
  puts("launched");
}
"""


class Folder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="my 课 ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.source = self.folder / "my program.cu"


@unittest.skipUnless((BUILD / "emulator-recipe.json").exists(), "needs the emulator back end")
class OnTheEmulator(Folder):
    def attempt(self, text, *options):
        self.source.write_bytes(text if isinstance(text, bytes) else text.encode("latin-1"))
        (self.folder / "sizes.cuh").write_text("#define STRIDE 8\n")
        return self.call(self.source.name, "--report", "report.json", *options)

    def call(self, *words):
        return subprocess.run(
            [sys.executable, "-c", DRIVER, "try", "--backend", "emulator", *words],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def report(self):
        return json.loads((self.folder / "report.json").read_text(encoding="utf-8"))

    def need_hooks(self):
        if not Recipe.load(BUILD).instrumented:
            self.skipTest("the emulator is in fast mode")

    def test_a_windows_file_gets_counts_a_picture_and_a_leak_warning(self):
        self.need_hooks()
        text = b"\xef\xbb\xbf" + STRIDED.replace("\n", "\r\n").encode("latin-1")
        result = self.attempt(text, "--picture", "lanes.svg", "--", "1024")
        self.assertEqual((result.returncode, result.stdout), (0, "launched\n"), result.stderr)
        self.assertIn(
            "Most to gain: spread, whose bottleneck is launch.\n  my program.cu:3", result.stderr
        )
        report = self.report()
        self.assertEqual(report["findings"], [])
        self.assertEqual([(w["kind"], w["line"]) for w in report["warnings"]], [("leak", 7)])
        (launch,) = report["launches"]
        self.assertEqual((launch["kernel"], launch["global_store_sectors"]), ("spread", 24))
        self.assertEqual(launch["active_lanes_per_request"], 24)
        self.assertEqual([line["line"] for line in launch["lines"]], [3])
        words = " ".join(ElementTree.parse(self.folder / "lanes.svg").getroot().itertext())
        for expected in ("<b>caf?</b>", "24 sectors, where 3 would do", "Idle lanes"):
            self.assertIn(expected, words)

    def test_a_mistake_is_reported_though_the_program_never_waits_or_checks(self):
        self.need_hooks()
        result = self.attempt(STRIDED, "--", "100")
        self.assertEqual(result.returncode, 1)
        (finding,) = self.report()["findings"]
        self.assertEqual(finding["kind"], "global-out-of-bounds")
        self.assertEqual((Path(finding["file"]), finding["line"]), (self.source, 3))
        self.assertEqual([place["line"] for place in finding["related"]], [7, 8])
        for expected in ("block 0, thread 4, and 19 more", "32 bytes past the end", "100 bytes"):
            self.assertIn(expected, result.stderr)

    def test_counts_equal_those_of_an_h100(self):
        self.need_hooks()
        profile = ROOT / "tests" / "emulator" / "profile"
        self.assertEqual(self.attempt((profile / "patterns.cu").read_bytes()).returncode, 0)
        launches = {launch["kernel"]: launch for launch in self.report()["launches"]}
        for kernel, counts in json.loads((profile / "patterns_h100.json").read_text()).items():
            self.assertEqual({key: launches[kernel][key] for key in counts}, counts, kernel)

    def test_a_cast_to_float4_makes_one_wide_access(self):
        result = self.attempt((ROOT / "tests/emulator/profile/casts.cu").read_bytes())
        self.assertEqual((result.returncode, result.stdout), (0, "got 125 253 254\n"))
        kinds = ("global_load", "shared_store", "shared_load", "global_store")
        counts = [[x[f"{kind}_requests"] for kind in kinds] for x in self.report()["launches"]]
        self.assertEqual(counts, [[2, 3, 3, 3], [2, 0, 0, 1], [0, 1, 4, 4]])

    def test_the_guide_shows_the_real_finding(self):
        self.need_hooks()
        self.attempt((ROOT / "docs" / "examples" / "missing_barrier.cu").read_bytes())
        (finding,) = self.report()["findings"]
        shown = finding["message"].replace(self.source.name, "docs/examples/missing_barrier.cu")
        self.assertIn(shown, (ROOT / "docs" / "debugging.md").read_text(encoding="utf-8"))

    def test_fast_says_what_is_off_and_still_catches_a_small_overflow(self):
        result = self.attempt(STRIDED, "--fast", "--", "720")
        self.assertEqual(result.returncode, 1)
        self.assertIn("Races, uninitialized reads", result.stderr)
        self.assertEqual(self.report()["findings"][0]["kind"], "global-out-of-bounds")

    def test_several_files_with_the_options_of_nvcc(self):
        project = ROOT / "tests" / "emulator" / "driver" / "project"
        files = map(str, (project / "src").iterdir())
        options = [f"-I{project / 'include'}", "-D", "FACTOR=5", "-std=c++20", "-rdc=true", "-lm"]
        result = self.call(*files, *options)
        self.assertEqual((result.returncode, result.stdout), (0, "10080\n"), result.stderr)

    def test_a_known_race_may_be_allowed(self):
        self.need_hooks()
        text = (
            "__device__ int last;\n__global__ void race() { last = threadIdx.x; }\n"
            "int main() { race<<<1, 64>>>(); cudaDeviceSynchronize(); }\n"
        )
        self.assertEqual(self.attempt(text, "--allow", "shared-race").returncode, 1)
        self.assertEqual(self.attempt(text, "--allow", "global-race").returncode, 0)

    def test_a_crash_on_the_host_is_the_programs_own(self):
        result = self.attempt('int main() {\n  puts("before");\n  throw 1;\n}\n')
        self.assertEqual((result.returncode, result.stdout), (1, "before\n"))
        self.assertEqual(self.report()["findings"][0]["kind"], "host-crash")

    def test_a_failed_assert_in_a_kernel_sticks(self):
        result = self.attempt(
            "__global__ void check() { assert(threadIdx.x < 5); }\n"
            "int main() { check<<<1, 8>>>(); puts(cudaGetErrorName(cudaDeviceSynchronize())); }\n"
        )
        self.assertEqual((result.returncode, result.stdout), (1, "cudaErrorAssert\n"))
        self.assertEqual(self.report()["findings"][0]["kind"], "kernel-assert")

    def test_errors_point_at_the_learners_line(self):
        for text, expected in [
            ("__global__ void k() {\n  __shared__ int s[4];\n  s[0] = oops;\n}\n", "oops"),
            ("\n\n#include <cudnn.h>\n", "does not support <cudnn.h>"),
        ]:
            result = self.attempt(text)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, r"my program\.cu[:(]3")
            self.assertIn(expected, result.stderr)


class BadUsage(Folder):
    def refusal(self, *words):
        with contextlib.redirect_stderr(io.StringIO()) as output:
            self.assertEqual(workbook.main(["try", *map(str, words)]), 2)
        return output.getvalue()

    def test_files_that_are_no_source(self):
        self.assertIn("cannot read", self.refusal(self.source))
        self.assertIn("cannot read", self.refusal(self.folder))
        self.source.write_text("\n")
        self.assertIn("is empty", self.refusal(self.source))
        self.source.write_text("int main() {}", encoding="utf-16")
        self.assertIn("UTF-16", self.refusal(self.source))

    def test_options_that_make_no_sense_together(self):
        self.source.write_text("int main() {}")
        self.assertIn("need --break", self.refusal(self.source, "--warp", "0"))
        self.assertIn("leave one out", self.refusal(self.source, "--fast", "--break", "a.cu:1"))
        self.assertIn("only the emulator", self.refusal(self.source, "--fast", "--backend", "cuda"))
        self.assertIn("no such folder", self.refusal(self.source, "-I", self.folder / "gone"))

    def test_the_source_is_never_overwritten(self):
        self.source.write_text("int main() {}")
        for option in ("--report", "--picture"):
            self.assertIn("stays", self.refusal(self.source, option, self.source))
        self.assertEqual(self.source.read_text(), "int main() {}")


class SanitizerLogs(unittest.TestCase):
    """These were recorded with CUDA 13.0."""

    def findings_in(self, name):
        log = (Path(__file__).parent / "sanitizer_logs" / name).read_text(encoding="utf-8")
        return [
            (found["kind"], [place["line"] for place in [found, *found["related"]]])
            for found in read_findings(log)
        ]

    def test_one_mistake_is_one_finding(self):
        self.assertEqual(self.findings_in("overflow.txt"), [("global-out-of-bounds", [3, 11])])
        self.assertEqual(self.findings_in("race.txt"), [("shared-race", [5, 6])])

    def test_a_summary_of_no_hazards_is_no_finding(self):
        self.assertEqual(self.findings_in("clean.txt"), [])
