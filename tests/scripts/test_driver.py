"""The emulator's stand-in for nvcc accepts what nvcc accepts, and refuses what it refuses."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from lib.emulator_recipe import Recipe

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WORKBOOK_BUILD", ROOT / "build" / "emulator"))
PROGRAMS = ROOT / "tests" / "emulator" / "driver"


def load_recipe():
    recipe = Recipe.load(BUILD) if (BUILD / "emulator-recipe.json").exists() else None
    return recipe if recipe and recipe.driver.exists() else None


RECIPE = load_recipe()
needs_cccl = unittest.skipUnless(
    RECIPE and any(Path(folder, "cub").is_dir() for folder in RECIPE.setting("system_include")),
    "needs an emulator's build that has CCCL",
)


@unittest.skipUnless(RECIPE, "needs the emulator back end")
class WithDriver(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="my 课 ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def call(self, *command):
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", errors="replace"
        )

    def compile(self, text, *options):
        (self.folder / "a.cu").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.call(RECIPE.driver, "-c", "a.cu", *options)


class WithPrograms(WithDriver):
    def output_of(self, name, *options):
        if not RECIPE.native:
            self.skipTest("this build is for another system")
        built = self.call(RECIPE.driver, PROGRAMS / name, "-o", "program.exe", *options)
        self.assertEqual(built.returncode, 0, built.stderr)
        ran = self.call(self.folder / "program.exe")
        return ran.stdout, ran.stderr

    def passes(self, name, *options):
        self.assertEqual(self.output_of(name, *options), ("OK\n", ""))


class Acceptances(WithPrograms):
    def test_the_dialect_of_nvcc(self):
        self.passes("dialect.cu")
        self.passes("dialect.cu", "--emulator-fast")

    def test_the_standard_library_in_each_standard(self):
        headers = ["algorithm", "chrono", "iostream", "map", "memory", "new", "random", "vector"]
        source = "".join(f"#include <{name}>\n" for name in headers)
        source += "__global__ void k(int* p) { delete new int(*new (p) int(3)); }\n"
        source += 'int main() { std::cout << std::vector<std::string>{"a"}[0]; }\n'
        for standard in ("-std=c++17", "-std=c++20"):
            result = self.compile(source, standard, "--emulator-both")
            self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_parts_of_the_runtime_header_may_be_included_by_name(self):
        names = ["sm_20_atomic_functions", "sm_61_intrinsics", "texture_types", "curand_normal"]
        kernel = "__global__ void k(int* x, curandState* s) { *x = __dp4a(*x, *x, 0); curand(s); }"
        result = self.compile("".join(f"#include <{name}.h>\n" for name in names) + kernel)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_cooperative_groups(self):
        self.passes("groups.cu")

    def test_launches_from_a_kernel(self):
        self.passes("launches.cu", "-rdc=true")

    def test_division_of_32_bit_integers(self):
        self.passes("division.cu")

    def test_what_an_endless_loop_prints_is_cut_short(self):
        source = self.folder / "endless.cu"
        source.write_text(
            '__global__ void k() { for (;;) printf("again\\n"); }\n'
            "int main() { k<<<1, 32>>>(); cudaDeviceSynchronize(); }\n"
        )
        with mock.patch.dict(os.environ, WORKBOOK_EMULATOR_STEP_LIMIT="3e7"):
            printed, said = self.output_of(source)
        self.assertIn("[endless-loop]", said)
        self.assertRegex(printed, r"^(again\n){100,1000}\(the rest .* is left out\)\n$")

    @needs_cccl
    def test_thrust_cub_and_libcudacxx(self):
        self.passes("cccl.cu")

    def test_a_struct_moves_whole_or_as_vectors(self):
        if not RECIPE.instrumented:
            self.skipTest("the emulator is in fast mode")
        text = "__global__ void move(float4* p) { p[threadIdx.x] = p[threadIdx.x + 32]; }"
        self.assertEqual(self.compile(text, "-ptx", "--emulator-both").returncode, 0)
        checked, optimized = (self.folder / "a.ptx").read_text().split("// emulator: optimized")
        self.assertRegex(checked, r"emulator\.copy .*, 16;")
        self.assertRegex(optimized, r"(?s)ld\.global\.v[24]\.\w\d\d.*st\.global\.v[24]")

    def test_make_learns_of_headers(self):
        (self.folder / "sizes.h").write_text("")
        self.assertEqual(self.compile('#include "sizes.h"', "-MMD", "-o", "b.o").returncode, 0)
        self.assertRegex((self.folder / "b.d").read_text(), r"(?s)^b\.o:.*sizes\.h")


class Refusals(WithDriver):
    def refused(self, text, *messages):
        result = self.compile(text)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertFalse(list(self.folder.glob("a.o*")))
        for message in messages:
            self.assertRegex(result.stderr, message)

    def test_constexpr_host_functions_need_the_flag(self):
        text = (
            "#include <algorithm>\n#include <limits>\n"
            "constexpr int twice(int x) { return 2 * x; }\n"
            "__global__ void k(int* p) {\n"
            "  p[0] = std::min(p[1], 3);\n"
            "  p[1] = std::numeric_limits<int>::max();\n"
            "  p[2] = twice(p[3]);\n}\n"
        )
        self.refused(text, r"a\.cu:5:.*std::min", r"a\.cu:6:.*numeric_limits", r"a\.cu:7:.*'twice'")
        self.assertEqual(self.compile(text, "--expt-relaxed-constexpr").returncode, 0)

    def test_functions_of_the_other_side(self):
        self.refused(
            "int f() { return 1; }\n__global__ void k(int* p) { *p = f() + rand(); }\n"
            "void g() { __syncwarp(); }\n",
            r"a\.cu:2:.*host function 'f'; put __device__ before its definition on line 1",
            r"a\.cu:2:.*host function 'rand'\n",
            r"a\.cu:3:.*host code cannot call the device function",
        )

    def test_only_a_kernel_is_launched_and_a_kernel_is_only_launched(self):
        self.refused(
            "void plain() {}\n__global__ void kernel() {}\n"
            "void f() { plain<<<1, 1>>>(); }\nvoid g() { kernel(); }\n",
            r"a\.cu:3:.*put __global__ before its definition",
            r"a\.cu:4:.*launched with <<<blocks, threads>>>",
        )

    def test_a_device_function_of_another_file_needs_relocatable_code(self):
        self.refused("__device__ int f();\n__global__ void k(int* p) { *p = f(); }", r"cu:2:.*-rdc")

    def test_shared_memory_adds_up_across_functions(self):
        text = (
            "__device__ void f() { __shared__ char a[SIZE]; a[threadIdx.x] = 1; }\n"
            "__global__ void k() { __shared__ double b[3072]; b[threadIdx.x] = 1; f(); }\n"
        )
        self.refused(text.replace("SIZE", "24577"), r"a\.cu:2: error: .* 49153 bytes")
        self.assertEqual(self.compile(text, "-DSIZE=24576").returncode, 0)

    def test_a_shared_variable_takes_no_initializer(self):
        self.refused(
            "__global__ void k() {\n  __shared__ int count = 0;\n}", r"a\.cu:2:.*__shared__"
        )

    def test_a_missing_library_is_named_with_or_without_a_toolkit(self):
        self.refused("\n#include <cufft.h>\n", r"a\.cu:2:.*does not support <cufft\.h>")

    def test_what_is_not_emulated_says_so_where_it_is_used(self):
        self.refused(
            "void f() {\n  cuModuleLoad(0, 0);\n  cudaGraphicsMapResources(1, 0);\n}\n",
            r"a\.cu:2:.*does not support the driver API",
            r"a\.cu:3:.*does not support graphics",
        )

    def test_a_rare_call_of_the_runtime_is_told_from_a_misspelling(self):
        self.refused(
            "void f() {\n  cudaUserObjectRetain(0);\n  cudaMemcopy(0, 0, 0, {});\n}\n",
            r"a\.cu:2:.*the emulator lacks it",
            r"a\.cu:3:.*did you mean 'cudaMemcpy'\?\r?\n",
        )

    def test_pasted_characters_are_named(self):
        self.refused(
            "\ufeff// “fine”\nint a\uff0cb;\n\u00a0int c;\nint d\u200b;\nauto e = “x”;\n",
            r"a\.cu:2:6: .*full-width comma",
            r"a\.cu:3:1: .*no-break space",
            r"a\.cu:4:6: .*zero-width space",
            r"a\.cu:5:10: .*smart quote",
        )

    def test_warnings_name_a_swallowed_line_and_a_removed_call(self):
        text = "// 機能\nint lost;\nvoid f() { cudaThreadSynchronize(); }\n".encode("shift_jis")
        result = self.compile(text)
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stderr, r"a\.cu:1: warning: this comment swallows line 2")
        self.assertRegex(result.stderr, r"a\.cu:3:.*CUDA 13 has removed this")

    def test_bad_command_lines(self):
        for options, message in [
            (["--fast-maths"], "unknown option '--fast-maths'"),
            (["-I"], "needs a value"),
            (["-std=c++71"], "not 'c++71'"),
            (["gone.cu"], "no file 'gone.cu'"),
            (["-o", "a.cu"], "would overwrite"),
        ]:
            result = self.compile("int kept;", *options)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
        self.assertEqual((self.folder / "a.cu").read_text(), "int kept;")
