"""Kernels whose length is known, on a real GPU."""

import os
import shutil
import subprocess
import sys
import time

from running import BRIEFLY, KIT, MIB, MS, Case, ask_driver, codes, kernels, value

# What launching a kernel and waiting for it may add to a call.
LAUNCH_NS = 0.1 * MS


class Timing(Case):
    def test_a_call_is_timed_to_the_end_of_its_kernel(self):
        result = self.measure(
            kernels("short", kernel_us=2000), kernels("long", kernel_us=3000), "--time", "10s"
        )
        short, long = result["variants"]
        self.assertTrue(2 * MS <= value(short, "median") <= 2 * MS + LAUNCH_NS)
        self.assert_near(long["measures"]["median"]["change"]["value"], 1.5, 0.02)
        self.assertNotIn("unfinished_on_device", codes(result))
        self.assertIn("no copy is timed", self.report)

    def test_a_target_that_does_not_wait_is_found_out(self):
        result = self.measure(
            kernels(kernel_us=200, no_wait=1), *BRIEFLY, "--limit", "median=1s", code=4
        )
        self.assertIn("unfinished_on_device", codes(result))

    def test_device_time_leaves_out_the_gaps_and_tells_copies_apart(self):
        work = {"kernel_us": 1000, "kernels": 3}
        gaps, copies, events = self.measure(
            kernels("gaps", **work, gap_us=2000),
            kernels("copies", **work, copy_mib=64),
            kernels("events", **work, copy_mib=64, events=1),
            *BRIEFLY,
            *("--measure", "device_time"),
        )["variants"]
        for variant in (gaps, copies, events):
            self.assert_near(value(variant, "device_time"), 3 * MS, 0.02)
        self.assertGreater(value(gaps, "median"), 7 * MS)
        self.assertEqual(value(gaps, "copy_time"), 0)
        self.assert_near(value(copies, "copy_time"), value(events, "copy_time"), 0.15)
        self.assert_near(value(copies, "copy_time") + 3 * MS, value(copies, "median"), 0.1)

    def test_a_wait_for_the_gpu_spins_a_core(self):
        [variant] = self.measure(kernels(), *BRIEFLY, "--measure", "cpu_time")["variants"]
        self.assert_near(value(variant, "cpu_time"), value(variant, "mean"), 0.15)


class Sensors(Case):
    def test_energy_follows_the_work_and_agrees_with_the_power_reading(self):
        log = self.folder / "watts"
        query = ["--query-gpu=power.draw", "--format=csv,noheader,nounits", "-lms", "100"]
        with open(log, "w") as file:
            smi = self.start(["nvidia-smi", "--id=0", *query], stdout=file)
        result = self.measure(
            kernels("heavy", kernel_us=2000, heavy=1),
            kernels("twice", kernel_us=4000, heavy=1),
            kernels("light", kernel_us=2000),
            *("--launches", "3", "--runs", "20", "--measure", "energy,power"),
        )
        smi.terminate()
        smi.wait()
        heavy, twice, light = result["variants"]
        self.assert_near(twice["measures"]["energy"]["change"]["value"], 2, 0.06)
        self.assertEqual(light["measures"]["energy"]["change"]["verdict"], "better")
        self.assertLess(value(heavy, "idle_power"), value(heavy, "power") / 1.2)
        watts = sorted(map(float, log.read_text().split()))
        print(f"nvidia-smi read {watts[len(watts) // 2]} W in the median, and {watts[-1]} at most")
        self.assert_near(value(heavy, "power"), watts[int(0.95 * len(watts))], 0.1)

    def test_memory_is_each_workers_own(self):
        result = self.measure(kernels("none"), kernels("some", hold_mib=1024), *BRIEFLY)
        none, some = (value(variant, "gpu_memory") for variant in result["variants"])
        self.assert_near(some - none, 1024 * MIB, 0.01)
        self.assertFalse(result["sampling"]["exclusive"])
        self.assertTrue(result["variants"][0]["launches"][0]["gpu_states"][0]["clock_mhz"] > 0)

    def test_variants_that_do_not_fit_together_run_one_at_a_time(self):
        mib = int(0.6 * ask_driver("memory.free"))
        result = self.measure(kernels("a", hold_mib=mib), kernels("b", hold_mib=mib), *BRIEFLY)
        self.assertIn("GPU's memory", result["sampling"]["exclusive_for_gpu"])

    def test_another_process_on_the_gpu_is_named(self):
        load = (
            "import ctypes as c, sys; d = c.CDLL('libcuda.so.1'); d.cuInit(0); "
            "d.cuDevicePrimaryCtxRetain(c.byref(c.c_void_p()), 0); print(flush=True); input()"
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.start([sys.executable, "-c", load], **pipes).stdout.readline()
        result = self.measure(kernels(), *BRIEFLY)
        self.assertIn("gpu_shared", codes(result))

    def test_idle_has_the_clock_after_each_pause(self):
        result = self.measure("idle", kernels(), "--pause", "0,200ms,1s", "--runs", "3")
        for point in result["variants"][0]["idle"]["points"]:
            self.assertTrue(point.get("bisects") or point["gpu"]["clock_mhz"] > 0)


class Workers(Case):
    def test_a_stopped_worker_holds_its_memory_and_takes_no_time(self):
        alone = self.measure(kernels(heavy=1), *BRIEFLY)["variants"][0]
        result = self.measure(
            kernels("a", heavy=1), kernels("b", heavy=1, kernel_us=20000, hold_mib=512), *BRIEFLY
        )
        self.assertFalse(result["sampling"]["exclusive"])
        self.assert_near(value(result["variants"][0], "median"), value(alone, "median"), 0.02)

    def test_stopped_workers_give_the_gpu_back_when_the_tool_is_killed(self):
        before = ask_driver("memory.used")
        variants = (kernels(name, hold_mib=2048) for name in "abc")
        command = self.command(*variants, "--launches", "1", "--runs", "100000")
        tool = self.start(command, stdout=subprocess.DEVNULL)
        self.wait_until(lambda: ask_driver("memory.used") > before + 3 * 2048)
        time.sleep(1)
        tool.kill()
        self.wait_until(lambda: ask_driver("memory.used") < before + 100)

    def wait_until(self, is_so):
        deadline = time.monotonic() + 30
        while not is_so():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.2)

    def test_capture_brackets_its_calls(self):
        result = self.measure(kernels(), *BRIEFLY, "--capture", "traces")
        self.assertIn("cuda", [capture["kind"] for capture in result["variants"][0]["captures"]])

    def test_a_profiler_sees_only_the_captured_calls(self):
        if not shutil.which("ncu") or os.geteuid():
            self.skipTest("it needs ncu, and root to read the GPU's counters")
        launcher = "ncu --profile-from-start off --clock-control none --metrics gpu__time_duration"
        options = ("--capture", "traces", "--capture-count", "4", "--launcher", launcher)
        self.measure(KIT / "kernels.so", *BRIEFLY, *options)
        said = "".join(f.read_text() for f in self.folder.glob("traces/*/*") if f.is_file())
        self.assertEqual(said.count("gpu__time_duration.sum"), 4, said)
