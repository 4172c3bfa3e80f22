"""The doctor on cards, drivers, toolkits and compilers."""

from doctor_machine import HUNG, DoctorTest, failure, output, success
from lib.doctor import report
from lib.doctor.driver import parse_versions
from lib.doctor.examine import examine
from lib.doctor.machine import Answer

GTX_1050_TI = output("composed/smi-gtx1050ti"), "NVIDIA GeForce GTX 1050 Ti, 6.1"
T4_WITH_DRIVER_550 = output("composed/smi-driver-550"), "Tesla T4, 7.5"
RTX_5090 = output("composed/smi-driver-610"), "NVIDIA GeForce RTX 5090, 12.0"


class HealthyMachines(DoctorTest):
    def test_h100(self):
        self.machine.add_h100()
        self.machine.add_toolkit("13.0")
        self.expect("GPU", "ok", "H100", "Hopper", "9.0")
        self.expect("driver", "ok", "580.", "13.0")
        self.expect("toolkit and GPU", "ok", "sm_90")
        self.expect("launch", "ok")
        result = report.as_json(list(examine(self.machine)))
        self.assertEqual((result["passed"], result["backend"]), (True, "cuda"))

    def test_no_gpu_is_no_failure(self):
        self.expect("GPU", "note", "emulator")
        self.expect("launch", "skipped")
        result = report.as_json(list(examine(self.machine)))
        self.assertEqual((result["passed"], result["backend"]), (True, "emulator"))

    def test_login_node_compiles_but_does_not_launch(self):
        self.machine.add_toolkit("13.0")
        self.machine.add_tool("/usr/bin/sbatch", Answer(0))
        self.expect("GPU", "note", "srun")
        self.expect("compile", "ok")
        self.expect("launch", "skipped")

    def test_driver_with_no_card(self):
        self.machine.add_tool("/usr/bin/nvidia-smi", Answer(6, "No devices were found\n"))
        self.assertEqual(self.problems(), [])

    def test_jetson_has_no_nvidia_smi(self):
        self.machine.files["/etc/nv_tegra_release"] = "# R36 (release), REVISION: 4.3, GCID: 1"
        self.machine.files["/proc/device-tree/model"] = "NVIDIA Jetson Orin Nano Developer Kit\0"
        self.machine.add_toolkit("12.6")
        self.expect("driver", "ok", "36.4.3")
        self.expect("toolkit and GPU", "ok", "sm_87")


class Drivers(DoctorTest):
    def test_old_and_new_labels(self):
        for name, expected in {
            "smi-driver-550": ("550.54.15", (12, 4)),
            "smi-driver-610": ("610.43.02", (13, 3)),
            "smi-q-driver-610": ("610.47", (13, 3)),
        }.items():
            self.assertEqual(parse_versions(output(f"composed/{name}")), expected)

    def test_banner_without_cuda_version_uses_the_table(self):
        self.machine.add_gpu(T4_WITH_DRIVER_550[0].replace("12.4", "N/A"), "Tesla T4, 7.5")
        self.expect("driver", "ok", "up to 12.4")

    def test_driver_without_compute_cap_is_judged_by_the_cards_name(self):
        self.machine.add_gpu(GTX_1050_TI[0])
        self.expect("GPU", "ok", "GTX 1050 Ti", "6.1")

    def test_module_not_loaded(self):
        self.machine.add_tool("/usr/bin/nvidia-smi", failure("composed/smi-no-module"))
        self.expect("driver", "problem", "Secure Boot", "dkms")

    def test_library_mismatch(self):
        self.machine.add_tool("/usr/bin/nvidia-smi", failure("composed/smi-mismatch"))
        self.expect("driver", "problem", "sudo reboot")

    def test_card_with_no_driver(self):
        self.machine.files["/sys/bus/pci/devices/0000:01:00.0/vendor"] = "0x10de\n"
        self.machine.files["/sys/bus/pci/devices/0000:01:00.0/class"] = "0x030000\n"
        self.expect("driver", "warning", "ubuntu-drivers")

    def test_hung_nvidia_smi_is_asked_once_and_the_rest_goes_on(self):
        self.machine.add_tool("/usr/bin/nvidia-smi", HUNG)
        self.expect("driver", "problem", "timed out")
        self.assertEqual(sum("nvidia-smi" in line[0] for line in self.machine.commands), 1)
        self.expect("CMake", "ok")

    def test_hidden_gpus(self):
        self.machine.add_h100()
        self.machine.add_toolkit("13.0")
        for value in ("", "-1"):
            self.machine.environment["CUDA_VISIBLE_DEVICES"] = value
            self.expect("GPU", "warning", "unset CUDA_VISIBLE_DEVICES")
            self.expect("launch", "skipped")


class Toolkits(DoctorTest):
    def test_missing_toolkit_is_chosen_for_card_and_driver(self):
        for gpu, package in ((GTX_1050_TI, "12-9"), (T4_WITH_DRIVER_550, "12-4")):
            self.machine.add_gpu(*gpu)
            self.expect("toolkit", "warning", f"sudo apt install cuda-toolkit-{package}")

    def test_off_path(self):
        self.machine.add_toolkit("13.0", on_path=False)
        self.expect("toolkit", "warning", 'export PATH=/usr/local/cuda-13.0/bin:"$PATH"')

    def test_several_installed_and_cudacxx_wins(self):
        self.machine.add_toolkit("13.0")
        self.machine.add_toolkit("12.9", on_path=False)
        self.expect("toolkit", "ok", "also installed: CUDA 12.9")
        self.machine.environment["CUDACXX"] = "/usr/local/cuda-12.9/bin/nvcc"
        self.expect("toolkit", "ok", "also installed: CUDA 13.0")

    def test_too_old_for_the_workbook(self):
        self.machine.add_gpu(*T4_WITH_DRIVER_550)
        self.machine.add_toolkit("11.5")
        self.expect("toolkit", "problem", "12.0 or later", "cuda-toolkit-12-4")

    def test_hung_nvcc(self):
        self.machine.add_tool("/usr/bin/nvcc", HUNG)
        self.expect("toolkit", "problem", "timed out")
        self.expect("compile", "skipped")

    def test_everything_newer_than_the_tables_is_not_known(self):
        self.machine.add_gpu(RTX_5090[0].replace("13.3", "15.1"), "NVIDIA Future, 14.0")
        self.machine.add_toolkit("15.0")
        self.machine.set_gcc("19.1")
        for name in ("GPU", "toolkit", "toolkit and GPU", "compiler and toolkit"):
            self.expect(name, "not known")
        self.assertEqual(self.problems(), [])


class Pairs(DoctorTest):
    def test_gtx_1050_ti_with_cuda_13(self):
        self.machine.add_gpu(*GTX_1050_TI)
        self.machine.add_toolkit("13.0", compiles=failure("recorded/compile-unsupported-card"))
        self.expect("driver and toolkit", "ok")
        self.expect("toolkit and GPU", "problem", "7.5", "sudo apt install cuda-toolkit-12-9")
        self.expect("compile", "problem", "Unsupported gpu architecture", "12.9")

    def test_gtx_1050_ti_is_sent_to_an_installed_cuda_12(self):
        self.machine.add_gpu(*GTX_1050_TI)
        self.machine.add_toolkit("13.0")
        self.machine.add_toolkit("12.9", on_path=False)
        self.expect("toolkit and GPU", "problem", "export PATH=/usr/local/cuda-12.9/bin")

    def test_gtx_1050_ti_with_cuda_12_first_is_in_order(self):
        self.machine.add_gpu(*GTX_1050_TI)
        self.machine.add_toolkit("12.9")
        self.machine.add_toolkit("13.0")
        self.expect("toolkit and GPU", "ok", "sm_61")
        self.expect("PATH", "ok")

    def test_kepler_is_sent_to_the_emulator(self):
        self.machine.add_gpu(GTX_1050_TI[0], "Tesla K80, 3.7")
        self.machine.add_toolkit("12.9")
        self.expect("toolkit and GPU", "problem", "--backend emulator")

    def test_one_old_card_beside_a_new_one(self):
        self.machine.add_gpu(*RTX_5090, GTX_1050_TI[1])
        self.machine.add_toolkit("13.0")
        self.expect("toolkit and GPU", "warning", "GTX 1050 Ti")
        compile_line = next(" ".join(line) for line in self.machine.commands if "-o" in line)
        self.assertIn("sm_120", compile_line)
        self.assertNotIn("sm_61", compile_line)

    def test_card_newer_than_toolkit(self):
        self.machine.add_gpu(*RTX_5090)
        self.machine.add_toolkit("12.4")
        self.expect("toolkit and GPU", "problem", "newer than CUDA 12.4", "cuda-toolkit-13-3")

    def test_toolkit_a_major_version_newer_than_its_driver(self):
        self.machine.add_gpu(*T4_WITH_DRIVER_550)
        self.machine.add_toolkit("13.0")
        self.machine.launch = failure("recorded/launch-no-driver")
        self.expect("driver and toolkit", "problem", "580", "cuda-toolkit-12-4", "nvidia-open")
        self.expect("launch", "problem", "error 35", "older than the toolkit")

    def test_toolkit_a_minor_version_newer_than_its_driver(self):
        self.machine.add_gpu(*T4_WITH_DRIVER_550)
        self.machine.add_toolkit("12.9")
        self.expect("driver and toolkit", "warning", "PTX", "575.51.03")
        self.assertEqual(self.problems(), [])

    def test_gcc_too_new(self):
        self.machine.add_toolkit("13.0", compiles=failure("recorded/compile-unsupported-gcc"))
        self.machine.set_gcc("16.1")
        self.expect("compiler and toolkit", "problem", "GCC 16.1", "up to 15", "install g++-15")
        self.expect("compile", "problem", "unsupported GNU version", "CUDAHOSTCXX")

    def test_gcc_too_new_with_an_older_one_installed(self):
        self.machine.add_toolkit("12.4")
        self.machine.set_gcc("14.2")
        self.machine.add_tool("/usr/bin/g++-12", success("recorded/gcc-12"))
        self.expect("compiler and toolkit", "problem", "CUDAHOSTCXX=/usr/bin/g++-12", "CUDA 12.8")
        self.machine.environment["CUDAHOSTCXX"] = "g++-12"
        self.expect("compiler and toolkit", "ok", "GCC 12.2")

    def test_clang_as_host_compiler(self):
        self.machine.add_toolkit("12.0")
        self.machine.environment["CUDAHOSTCXX"] = "clang++"
        for version, status in (("14.0", "ok"), ("15.0", "problem")):
            banner = output("recorded/clang-14").replace("14.0", version)
            self.machine.add_tool("/usr/bin/clang++", Answer(0, banner))
            self.expect("compiler and toolkit", status, f"Clang {version}")


class Launches(DoctorTest):
    def test_failures(self):
        self.machine.add_h100()
        self.machine.add_toolkit("13.0")
        for answer, words in (
            (failure("recorded/launch-stub"), "stubs"),
            (Answer(0, "20 + 22 = 0\n"), "20 + 22 = 0"),
            (HUNG, "timed out"),
        ):
            self.machine.launch = answer
            self.expect("launch", "problem", words)
