"""`workbook.py profile`, and the estimates that `try` and events give."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from commands import profile as command
from lib.profile import on_gpu, page, text
from lib.profile.launches import Profile
from lib.project import Failure
from test_driver import needs_cccl
from test_try import DRIVER, ROOT

PROGRAMS = ROOT / "tests/emulator/estimates"
on_emulator = unittest.skipUnless(
    os.environ.get("WORKBOOK_BACKEND", "emulator") == "emulator", "needs the emulator's build"
)


def workbook(*words):
    """Returns what it printed, the launches by kernel, and the page if there is one."""
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--backend", "emulator", "--report", "report.json"]
        call = [sys.executable, "-c", DRIVER, *map(str, words), *options]
        result = subprocess.run(call, cwd=scratch, capture_output=True, text=True)
        if result.returncode != 0:
            raise AssertionError(result.stdout + result.stderr)
        report = json.loads(Path(scratch, "report.json").read_text(encoding="utf-8"))
        html = "".join(file.read_text(encoding="utf-8") for file in Path(scratch).glob("*.html"))
    return result.stdout + result.stderr, {x["kernel"]: x for x in report["launches"]}, html


def times_in(said):
    return {name: float(time) for name, time in re.findall(r"time (\w+) (\S+)", said)}


@on_emulator
class Bottlenecks(unittest.TestCase):
    source = PROGRAMS / "bottlenecks.cu"

    @classmethod
    def setUpClass(cls):
        cls.said, cls.launches, cls.html = workbook("profile", cls.source, "--html", "page.html")

    def test_each_marked_line_is_blamed_for_what_it_says(self):
        blamed = {
            (launch["estimate"]["lines"][0]["line"], launch["bottleneck"])
            for launch in self.launches.values()
            if not launch["estimate"]["has_nothing_to_gain"]
        }
        lines = enumerate(self.source.read_text().splitlines(), 1)
        marked = {
            (number, line.partition(";  // ")[2]) for number, line in lines if ";  // " in line
        }
        self.assertEqual(blamed, marked)

    def test_a_flawless_kernel_and_a_tiny_one_have_nothing_to_gain(self):
        self.assertRegex(self.said, r"flawless<<<.*memory bandwidth \(nothing to gain\)")
        self.assertRegex(self.said, r"tiny<<<.*launch \(nothing to gain\)")
        self.assertNotIn("sum[thread_index()]", self.said)

    def test_the_counts_are_those_of_the_whole_launch(self):
        flawless = self.launches["flawless"]
        self.assertEqual(flawless["global_load_sectors"], 1 << 20)
        self.assertEqual(flawless["estimate"]["operations"], {"fp32": 1 << 22})
        self.assertEqual(flawless["estimate"]["dram_read_bytes"], 1 << 25)
        self.assertEqual(flawless["estimate"]["occupancy"], 1)
        self.assertEqual(self.launches["serial"]["estimate"]["l1_hit_rate"], 7 / 8)
        self.assertEqual(self.launches["one_address"]["estimate"]["atomic_contention"], 1)
        self.assertEqual(self.launches["doubles"]["estimate"]["operations"]["fp64"], 400 << 18)
        self.assertEqual(self.launches["indexed_array"]["estimate"]["local_bytes"], 33 * 4 << 18)
        self.assertLess(self.launches["one_lane"]["estimate"]["active_lanes_in_arithmetic"], 2)
        self.assertIn("Estimated from 256 of its 16,384 blocks.", self.said)

    def test_only_a_kernel_with_too_few_registers_spills(self):
        spills, fits = (self.launches[name]["estimate"] for name in ("spills", "fits"))
        self.assertEqual(spills["registers"], 32)
        self.assertGreater(spills["spilled_bytes"], 132 * 256 * 10 * 32 * 4)
        self.assertEqual(fits["spilled_bytes"], 0)

    def test_a_remainder_by_a_doubling_stride_is_a_division(self):
        slow, quick = (self.launches[name]["estimate"] for name in ("by_remainder", "by_mask"))
        self.assertGreater(slow["instructions"]["integer"], quick["instructions"]["integer"] + 60)

    def test_another_card_has_its_own_speeds_and_properties(self):
        said, launches, _ = workbook("profile", self.source, "--card", "Tesla T4")
        self.assertIn("132 multiprocessors", self.said)
        self.assertIn("40 multiprocessors", said)
        self.assertIn("unchecked", said)
        self.assertNotIn("unchecked", self.said)
        for kernel, slower in (("flawless", 8), ("doubles", 50)):
            times = [each[kernel]["estimated_microseconds"] for each in (launches, self.launches)]
            self.assertGreater(times[0], slower * times[1])

    def test_the_page_stands_alone_and_keeps_source_as_text(self):
        self.assertEqual(re.findall(r'(?:src|href)="(?!#|data:)[^"]*', self.html), [])
        self.assertIn("i &lt; 4096", self.html)
        self.assertIn("data:image/svg+xml", self.html)
        self.assertIn('aria-label="Roofline"', self.html)
        self.assertNotIn("picture", self.launches["strided"])

    @unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
    def test_in_chromium_the_pictures_load_and_nothing_overflows(self):
        probe = """<script>onload = () => document.title = JSON.stringify([
            [...document.images].every(image => image.naturalWidth > 0),
            document.documentElement.scrollWidth <= innerWidth,
            document.querySelectorAll('section').length])</script>"""
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "page.html")
            file.write_text(self.html + probe, encoding="utf-8")
            options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={scratch}"]
            browser = ["chromium", *options, "--window-size=600,800", "--dump-dom", file.as_uri()]
            shown = subprocess.run(browser, capture_output=True, text=True, timeout=300).stdout
        self.assertIn(f"<title>[true,true,{len(self.launches) + 1}]</title>", shown)


@on_emulator
class Sampling(unittest.TestCase):
    def test_events_follow_the_model_and_rehearsals_leave_no_trace(self):
        said, launches, _ = workbook("try", PROGRAMS / "awkward.cu")
        self.assertEqual(re.findall(r"launch (\d)\n", said), ["1", "2"])
        times = times_in(said)
        self.assertGreater(times["one_block"], 20 * times["many_blocks"])
        self.assertLess(times["queue"], 3 * times["many_blocks"])
        self.assertAlmostEqual(times["relay"], launches["relay"]["estimated_microseconds"], delta=5)
        self.assertIn("Most to gain: fixed_shares, whose bottleneck is too few threads.", said)

    def test_events_overlap_work_as_a_card_does(self):
        said, _, _ = workbook("profile", PROGRAMS / "queues.cu")
        times = times_in(said)
        for quick, slow, least, most in (
            ("uploads_in_four", "uploads_in_one", 0.9, 1),
            ("round_trips_in_four", "round_trips_in_one", 0.6, 0.8),
            ("small_in_four", "small_in_one", 0.25, 0.45),
            ("large_in_four", "large_in_one", 0.9, 1),
            ("queued", "waiting", 0.3, 0.5),
            ("graph", "queued", 0.2, 0.45),
            ("prefetched", "faulting", 0.1, 0.3),
            ("resident", "prefetched", 0, 0.3),
        ):
            self.assertTrue(least <= times[quick] / times[slow] <= most, (quick, slow, times))

    @needs_cccl
    def test_the_libraries_are_priced_by_the_code_that_a_card_would_run(self):
        said, launches, _ = workbook("try", PROGRAMS / "libraries.cu", "-l", "cublas")
        reduce = launches["DeviceReduceKernel"]
        self.assertTrue(reduce["estimate"]["is_from_optimized_code"])
        self.assertEqual(reduce["bottleneck"], "memory bandwidth")
        times = times_in(said)
        self.assertLess(times["cub_sum"], 2 * times["one_vector"])
        self.assertLess(times["one_vector"], 0.75 * times["two_vectors"])
        self.assertEqual(launches["draw"]["estimate"]["local_bytes"], 0)

    def test_a_huge_launch_is_only_sampled_and_says_so(self):
        said, launches, _ = workbook("profile", PROGRAMS / "huge.cu")
        self.assertIn("too large to run whole", " ".join(said.split()))
        self.assertEqual(launches["iterate"]["global_load_requests"], 8 << 16)
        at_peak = 2 * 4096 * 256 * 65536 / 66.9e6
        self.assertTrue(at_peak < launches["iterate"]["estimated_microseconds"] < 1.3 * at_peak)


class Options(unittest.TestCase):
    def test_cards_are_known_by_their_usual_names(self):
        for typed in ("rtx4090", "RTX 4090", "4090", "NVIDIA GeForce RTX-4090"):
            self.assertEqual(command.card(typed), "rtx4090")
        with self.assertRaisesRegex(argparse.ArgumentTypeError, "h100, t4"):
            command.card("gtx 970")

    def test_the_command_and_the_emulator_know_the_same_cards(self):
        table = (ROOT / "common/emulator/profile/cards.cpp").read_text(encoding="utf-8")
        self.assertEqual(tuple(re.findall(r'\{"(\w+)", "', table)), command.CARDS)


class Measured(unittest.TestCase):
    LAUNCH = (
        '{"symbol": "%s", "start": %d, "nanoseconds": %d, "blocks": 4, "threads_per_block": 64, '
        '"registers": 16, "shared_bytes": 0}\n'
    )

    @unittest.skipUnless(shutil.which("c++filt"), "needs c++filt")
    def test_a_log_gives_the_same_table_with_measured_times(self):
        launches = [("_Z4fillILi2EEvPf", 20, 3000), ("_Z3addPKfPf", 10, 11520)]
        log = '{"device": "Tesla T4"}\n' + "".join(self.LAUNCH % each for each in launches)
        profile = Profile(on_gpu.read_log(log + '{"symbol": "cut sho', Path("nvcc")))
        shown = text.render(profile)
        self.assertRegex(shown, r"(?s)Measured on Tesla T4.*add<<<4, 64>>> +1 +11.5 us.*fill<2>")
        self.assertIn("fill&lt;2&gt;", page.render(profile, "a.cu"))
        self.assertNotIn("stimate", shown)

    def test_a_refusal_to_trace_is_reported(self):
        with self.assertRaisesRegex(Failure, "CUPTI_ERROR_NOT_SUPPORTED"):
            on_gpu.read_log('{"problem": "CUPTI_ERROR_NOT_SUPPORTED"}\n', Path("nvcc"))
