"""Fast mode leaves work out, and that must change no result and hide no bad address."""

from test_driver import WithPrograms

LENIENT = r"""
#include <cstdio>
bool grows(int i) { return i + 1 > i; }
int overwritten(int* bits, float* number) { *bits = 0; *number = 1; return *bits; }
int main() {
  bool (*volatile first)(int) = grows;
  int (*volatile second)(int*, float*) = overwritten;
  int word;
  printf("%d %x\n", first(2147483647), second(&word, reinterpret_cast<float*>(&word)));
}
"""


class FastMode(WithPrograms):
    def test_it_leaves_out_only_launches_that_repeat_another(self):
        printed, said = self.output_of("repeats.cu", "--emulator-fast")
        self.assertEqual(printed, "......OK\n")
        self.assertRegex(said, r"^emulator: hash<<<1, 1024>>> has run on these same bytes.*\n$")

    def test_it_leaves_out_only_products_that_repeat_another(self):
        printed, said = self.output_of("repeated_products.cu", "--emulator-fast", "-lcublas")
        self.assertEqual(printed, "OK\n")
        self.assertRegex(said, r"^emulator: cublasSgemm\w* has run on these same bytes.*\n$")

    def test_it_leaves_out_only_blocks_that_can_do_nothing(self):
        self.assertEqual(self.output_of("idle_blocks.cu", "--emulator-fast"), (".....OK\n", ""))

    def test_optimized_host_code_lets_an_int_overflow_and_a_float_be_read_as_an_int(self):
        for name in ("lenient.cu", "lenient.cpp"):
            (self.folder / name).write_text(LENIENT)
            for option in ("--emulator-fast", "-O2"):
                with self.subTest(name=name, option=option):
                    self.assertEqual(self.output_of(self.folder / name, option)[0], "0 3f800000\n")

    def test_shortcuts_move_the_right_bytes_and_let_no_lane_stray(self):
        self.passes("shortcuts.cu", "--emulator-fast")
        strays = [
            (31, 4, "out-of-bounds"),  # one lane past the end
            (0, 4, "out-of-bounds"),  # the whole warp, in its old layout
            (0, -4, "out-of-bounds"),
            (31, -128, "out-of-bounds"),
            (31, -2, "misaligned"),
            (31, 1 << 32, "4294967296 bytes past the end"),  # only the high word differs
            (0, 1 << 32, "4294967172 bytes past the end"),
        ]
        for space in ("global", "shared"):
            self.assertEqual(self.call(self.folder / "program.exe", space, "0", "0").stdout, "OK\n")
            for first, jump, words in strays:
                with self.subTest(space=space, first=first, jump=jump):
                    ran = self.call(self.folder / "program.exe", space, str(first), str(jump))
                    self.assertIn("FAILED", ran.stdout)
                    self.assertIn(words, ran.stderr)
                    self.assertIn("shortcuts.cu:", ran.stderr)
