"""CPU time for real, and the other sensors on stand-ins. tests/gpu has the real ones."""

import json
import os
import shutil
import statistics
import subprocess

import pytest
from harness import BUILD, ROOT

MS, MIB = 1e6, 2**20
IDLE_WATTS = 20  # of tests/doubles/sensors.c

SPINNER = """\
    import hashlib, multiprocessing, threading, time

    def spin(ms):
        end = time.thread_time() + ms / 1000
        while time.thread_time() < end:
            hashlib.sha256(bytes(4096))

    def load(ctx):
        where = ctx.param("on", "caller")
        pool = multiprocessing.Pool(1) if where == "child" else None

        def call():
            if pool:
                pool.apply(spin, (4,))
            elif where == "thread":
                thread = threading.Thread(target=spin, args=(4,))
                thread.start()
                thread.join()
            else:
                spin(4)
            time.sleep(0.006)

        if where == "reset":
            call.reset = lambda: spin(5)
        if pool:
            call.close = pool.terminate
        return call
    """

DRAWER = """\
    import ctypes, os, time

    def load(ctx):
        joules, mib = ctx.param("joules", "2"), int(ctx.param("mib", 0))
        if ctx.param("driver", None):
            ctypes.CDLL("./libcuda.so.1")
        if mib:
            with open(f"gpu/{os.getpid()}", "w") as file:
                file.write(str(mib << 20))
        drawn = open("drawn", "a", buffering=1)

        def call():
            time.sleep(0.01)
            drawn.write(f"{time.monotonic_ns()} {joules}\\n")

        return call
    """

LAUNCHER = """\
    import ctypes

    KERNEL, COPY, FILL, FROM_HOST, WITHIN_DEVICE = 10, 1, 2, 1, 8

    def load(ctx):
        driver = ctypes.CDLL("./libcuda.so.1")

        def launch(*numbers):
            driver.launch(*map(ctypes.c_uint64, numbers))

        def call():
            launch(COPY, FROM_HOST, 0, 1000)
            launch(KERNEL, 0, 1000, 2000)
            launch(KERNEL, 0, 2000, 2000)  # half of it beside the first
            launch(COPY, WITHIN_DEVICE, 6000, 300)
            launch(FILL, 0, 7000, 200)

        call.reset = lambda: launch(KERNEL, 0, 0, 900)
        return call
    """


def value(variant, measure):
    return variant["measures"][measure]["value"]


@pytest.fixture
def machine(plain_tool):
    """With the stand-in for NVML and powercap, and a target that draws energy from both."""
    plain_tool.env["LD_PRELOAD"] = str(BUILD / "tests/sensors.so")
    plain_tool.write("t.py", DRAWER)
    (plain_tool.folder / "gpu").mkdir()
    shutil.copy(BUILD / "tests/cuda_driver.so", plain_tool.folder / "libcuda.so.1")
    return plain_tool


def add_zones(tool, **names):
    for zone, name in names.items():
        folder = f"powercap/{zone.replace('_', '-', zone.count('_') - 1).replace('_', ':')}"
        tool.write(f"{folder}/name", f"{name}\n")
        tool.write(f"{folder}/max_energy_range_uj", "200000000\n")


def windows(variant):
    return [window for launch in variant["launches"] for window in launch["sensor_windows"]]


def true_energy(variant, joules):
    call_s = statistics.mean(w["calls_ns"] / w["calls"] / 1e9 for w in windows(variant))
    return joules + IDLE_WATTS * call_s


@pytest.mark.parametrize(
    ("where", "share"), [("caller", 0.1), ("reset", 0.1), ("thread", 0.9), ("child", 0.9)]
)
def test_cpu_time_counts_all_of_a_call_and_nothing_else(plain_tool, where, share):
    """A thread's start, or a message to a child, costs time of its own, but less than the spin."""
    target = plain_tool.write("t.py", SPINNER)
    counts = ("--launches", "1", "--warmup", "2", "--runs", "30")
    outcome = plain_tool(target, "--param", f"on={where}", *counts, "--measure", "cpu_time")
    [variant] = outcome.variants
    assert 3.9 * MS <= value(variant, "cpu_time") <= 4 * MS * (1 + share)
    assert value(variant, "mean") >= 10 * MS
    assert "cpu_time: all the worker's threads and child processes" in outcome.out


def test_cpu_time_counts_a_thread_that_spins_while_the_caller_sleeps(plain_tool):
    target = """\
        import hashlib, threading, time

        def load(ctx):
            def spin(data=bytes(1 << 20)):
                while True:
                    hashlib.sha256(data)

            thread = threading.Thread(target=spin, daemon=True)
            thread.start()
            clock, spun = time.pthread_getcpuclockid(thread.ident), open("spun", "w", buffering=1)

            def call():
                before = time.clock_gettime_ns(clock)
                time.sleep(0.01)
                print(time.clock_gettime_ns(clock) - before, file=spun)

            return call
        """
    counts = ("--launches", "1", "--warmup", "0", "--runs", "30")
    [variant] = plain_tool(plain_tool.write("t.py", target), *counts).variants
    spun_ns = list(map(int, (plain_tool.folder / "spun").read_text().split()))
    assert 0.9 < value(variant, "cpu_time") / statistics.mean(spun_ns[1:31]) < 1.3


def test_cpu_time_with_streams_is_still_that_of_one_call(plain_tool):
    target = plain_tool.write("t.py", SPINNER)
    [variant] = plain_tool(target, "--streams", "2", "--launches", "1", "--runs", "20").variants
    assert 3.9 * MS <= value(variant, "cpu_time") <= 7 * MS


def test_a_call_of_microseconds_is_not_charged_for_reading_the_clock(plain_tool, encoder):
    flags = ("--threads", "1", "--dim", "sequence_length=1", "--launches", "1", "--runs", "2000")
    [variant] = plain_tool(encoder, *flags).variants
    assert 0 < value(variant, "cpu_time") < 1.1 * value(variant, "mean")


@pytest.mark.long
def test_energy_is_right_on_a_counter_that_moves_every_100_ms(machine):
    variants = (f"t.py --name {j} --param joules={j} --param mib=100" for j in (2, 3))
    measures = ("--measure", "energy,energy_per_item,power", "--items", "4")
    outcome = machine(*variants, "--launches", "2", "--runs", "5", *measures)
    for joules, variant in zip((2, 3), outcome.variants, strict=True):
        assert value(variant, "energy") == pytest.approx(true_energy(variant, joules), rel=0.02)
        assert value(variant, "energy_per_item") == pytest.approx(value(variant, "energy") / 4)
        assert value(variant, "idle_power") == pytest.approx(IDLE_WATTS, rel=0.2)
        assert all(window["span_ns"] >= 2e9 for window in windows(variant))
    assert outcome.variants[1]["measures"]["energy"]["change"]["value"] > 1.3
    assert "by GPU 0 (Stand-in), and not the CPU (there is no counter under" in outcome.out
    assert "idle_power" in outcome.out
    (machine.folder / "kept.json").write_text(json.dumps(outcome.result))
    assert machine.raw("report", "kept.json").out == outcome.out
    assert "2.2" in machine.raw("report", "kept.json", "--limit", "energy=1000 mJ", code=1).out


@pytest.mark.long
def test_energy_is_right_on_a_counter_that_wraps_and_no_zone_counts_twice(machine):
    add_zones(machine, intel_rapl_0="package-0", intel_rapl_mmio_0="package-0", intel_rapl_1="psys")
    machine.write("powercap/intel-rapl:0:0/name", "core\n")
    outcome = machine.quick("t.py", "--limit", "energy=5J")
    [variant] = outcome.variants
    assert len(windows(variant)) == 3
    assert all(window["joules"] > 200 for window in windows(variant))
    assert value(variant, "energy") == pytest.approx(true_energy(variant, 2), rel=0.02)
    assert variant["sensors"]["energy"] == {"covers": "the CPU"}


@pytest.mark.long
def test_energy_is_right_with_streams_and_can_be_tuned_for(machine):
    flags = ("--sweep", "param.joules=3,1", "--param", "mib=1", "--streams", "2")
    outcome = machine("tune", "t.py", *flags, "--goal", "energy", "--launches", "2", "--runs", "4")
    assert "joules=1" in outcome.result["tune"]["best"]
    best = outcome.variants[-1]
    assert value(best, "energy") == pytest.approx(true_energy(best, 1), rel=0.03)


@pytest.mark.long
def test_each_window_meets_further_requests_and_few_cannot_clear_a_limit(machine):
    target = """\
        import os, time

        def load(ctx):
            open(f"gpu/{os.getpid()}", "w").write("1")
            drawn = open("drawn", "a", buffering=1)

            def call():
                time.sleep(0.3)
                print(time.monotonic_ns(), float(ctx.inputs["x"]), file=drawn)

            return call
        """
    machine.write("r.jsonl", "".join(f'{{"x": {100 + i}}}\n' for i in range(60)))
    flags = ("--requests", "r.jsonl", "--launches", "1", "--warmup", "0", "--runs", "1")
    outcome = machine(machine.write("r.py", target), *flags, "--limit", "energy=1kJ", code=4)
    [variant] = outcome.variants
    calls = int(sum(window["calls"] for window in windows(variant)))
    met = [float(line.split()[1]) for line in (machine.folder / "drawn").read_text().splitlines()]
    assert len(set(met)) >= calls >= 6
    assert 100 < value(variant, "energy") < 180
    assert outcome.result["gate"]["checks"][0]["detail"] == "the sensor met too few of the requests"
    assert f"from {calls} calls, so only a part of the requests" in outcome.out


@pytest.mark.long
def test_windows_fit_a_given_time_and_runs_with_other_counters_are_not_compared(machine):
    flags = ("t.py", "--param", "mib=1", "--measure", "energy", "--launches", "1", "--runs", "2")
    assert "takes 3.40 s, and --time is 2.00 s" in machine.refuses(*flags, "--time", "2s")
    for name in ("gpu", "both"):
        outcome = machine(*flags, "--time", "6s")
        assert len(windows(outcome.variants[0])) == 1
        (machine.folder / f"{name}.json").write_text(json.dumps(outcome.result))
        add_zones(machine, intel_rapl_0="package-0")
    outcome = machine("diff", "gpu.json", "both.json", "--limit", "energy=+5%", code=4)
    assert "covered different parts" in outcome.out


def test_a_cuda_variant_that_nvml_does_not_show_is_not_charged_for_the_cpu_alone(machine):
    add_zones(machine, intel_rapl_0="package-0")
    outcome = machine.quick("t.py", "--param", "driver=1", "--limit", "energy=1kJ", code=2)
    assert "it uses CUDA, and NVML does not show on which GPU" in outcome.warnings["no_sensor"]
    assert outcome.variants[0]["notes"]["cuda_driver"] == "99.1"


def test_profile_takes_the_sensors_too(tool, encoder):
    outcome = tool.quick("profile", encoder, "--measure", "device_time")
    assert "does not use CUDA" in outcome.warnings["no_sensor"]


@pytest.mark.parametrize(
    ("counter", "mib", "reason"),
    [
        ("closed", 0, "only root may read /sys/class/powercap/*/energy_uj, and it is on no NVIDIA"),
        ("none", 1, "GPU 0 (Stand-in) counts no energy"),
        pytest.param("stuck", 0, "the counter of the CPU stands still", marks=pytest.mark.long),
    ],
)
def test_a_counter_that_cannot_be_used_gives_no_figure(machine, counter, mib, reason):
    add_zones(machine, intel_rapl_0="package-0")
    flags = ("--param", f"mib={mib}", "--measure", "energy")
    outcome = machine.quick("t.py", *flags, env={"COUNTER": counter})
    assert "energy" not in outcome.variants[0]["measures"]
    assert reason in outcome.warnings["no_sensor"]


@pytest.mark.parametrize("limit", ["energy=1J", "gpu_memory=1GiB", "device_time=+5%"])
def test_a_limit_on_an_absent_sensor_exits_2_and_the_times_stand(machine, limit):
    outcome = machine.quick("t.py --name a", "t.py --name b", "--limit", limit, code=2)
    measure = limit.partition("=")[0]
    assert all(value(v, "median") > 0 and measure not in v["measures"] for v in outcome.variants)
    [said] = [w["message"] for w in outcome.result["warnings"] if w["code"] == "no_sensor"]
    assert said.startswith(f"for each variant: it has no {measure}: ")


def test_a_variant_without_the_sensor_does_not_slip_past_a_limit(machine):
    variants = ("t.py --name gpu --param mib=100", "t.py --name cpu")
    outcome = machine.quick(*variants, "--limit", "gpu_memory=1GiB", code=2)
    assert [check["verdict"] for check in outcome.result["gate"]["checks"]] == ["pass", "unchecked"]


def test_what_cannot_be_measured_is_refused_before_measuring(tool):
    assert "does not measure energy" in tool.refuses("idle", tool.puppet(), "--measure", "energy")
    assert "250mJ" in tool.refuses(tool.puppet(), "--limit", "energy=3")
    assert "only a language model" in tool.refuses(tool.puppet(), "--measure", "energy_per_token")


@pytest.mark.parametrize("offset", ["0", "5000000"])
def test_gpu_memory_is_each_workers_own_even_in_a_container(machine, offset):
    variants = (f"t.py --name {mib} --param mib={mib} --param driver=1" for mib in (100, 300))
    outcome = machine.quick(
        *variants, "--limit", "gpu_memory=+10%", env={"GPU_PID_OFFSET": offset}, code=1
    )
    assert [value(v, "gpu_memory") for v in outcome.variants] == [100 * MIB, 300 * MIB]
    assert "GPU memory" in outcome.out
    assert not outcome.result["sampling"]["exclusive"]
    assert not any(code.startswith("gpu_") for code in outcome.warnings)


@pytest.mark.parametrize(
    ("env", "reason"),
    [
        ({"GPU_MIB": "1000"}, "would not fit in the GPU's"),
        ({"GPU_MODE": "3"}, "admits one process"),
    ],
)
def test_variants_that_cannot_share_the_gpu_run_one_at_a_time(machine, env, reason):
    variants = [f"t.py --name {name} --param mib=600" for name in "ab"]
    outcome = machine.quick(*variants, env=env)
    assert outcome.result["sampling"]["exclusive"]
    assert reason in outcome.warnings["exclusive"]
    assert not machine.quick(*variants, "--no-exclusive", env=env).result["sampling"]["exclusive"]


def test_throttling_heat_and_other_processes_are_warned_of(machine):
    machine.write(f"gpu/{os.getpid()}", "1")
    outcome = machine.quick("t.py", "--param", "mib=1", env={"GPU_REASONS": "36", "GPU_C": "88"})
    assert "slowed by heat" in outcome.warnings["gpu_throttled"]
    assert "reached 88 °C" in outcome.warnings["gpu_hot"]
    assert outcome.warnings["gpu_shared"].startswith("1 other process had")
    assert value(outcome.variants[0], "gpu_memory") == MIB
    assert not any(code.startswith("gpu_") for code in machine.quick("t.py").warnings)


@pytest.mark.long
def test_idle_shows_the_clock_after_each_pause(machine):
    flags = ("--param", "mib=1", "--pause", "0,1500ms", "--runs", "1")
    outcome = machine("idle", "t.py", *flags, env={"GPU_SLEEPS_MS": "1000"})
    points = outcome.variants[0]["idle"]["points"]
    assert [point["gpu"]["clock_mhz"] for point in points] == [1500, 300]
    assert "300 MHz" in outcome.out
    assert "gpu_clock_varies" not in outcome.warnings


@pytest.fixture
def cuda(python):
    """With the stand-in for the driver, and the same file as CUPTI in a toolkit."""
    shutil.copy(python.build / "tests/cuda_driver.so", python.folder / "libcuda.so.1")
    (python.folder / "toolkit/lib").mkdir(parents=True)
    (python.folder / "toolkit/lib/libcupti.so.99").symlink_to("../../libcuda.so.1")
    python.env["CUDA_HOME"] = str(python.folder / "toolkit")
    return python


def test_device_time_counts_overlapping_kernels_once_and_tells_copies_apart(cuda):
    outcome = cuda.quick(cuda.write("t.py", LAUNCHER), "--measure", "device_time")
    [variant] = outcome.variants
    assert value(variant, "device_time") == pytest.approx(3.5 * MS)
    assert value(variant, "copy_time") == pytest.approx(1 * MS)
    assert value(variant, "median") >= 7.2 * MS, "the call is waited for, with no PyTorch in it"
    assert variant["placement"] == [{"device": "cuda"}]
    assert "copy_time" in outcome.out


def test_a_lost_record_leaves_no_device_time(cuda):
    target = LAUNCHER.replace(
        "launch(FILL, 0, 7000, 200)", "[launch(2, 0, 0, 1) for _ in range(99)]"
    )
    outcome = cuda.quick(cuda.write("t.py", target), "--measure", "device_time")
    assert "the times of some calls are missing" in outcome.warnings["no_sensor"]


def test_a_c_target_that_does_not_wait_for_cuda_cannot_clear_a_limit(cuda):
    source = """\
        #include <inferlap/adapter.h>
        void launch(unsigned, unsigned, uint64_t, uint64_t);
        static int load(const ilap_host *host, const char *path, void **state) { return 0; }
        static int run(void *state) { launch(10, 0, 0, 300000); return 0; }
        static const ilap_adapter adapter = {sizeof adapter, load, run};
        const ilap_adapter *ilap_adapter_entry(void) { return &adapter; }
        """
    command = ["cc", "-shared", "-fPIC", f"-I{ROOT}/include", cuda.write("t.c", source), "-ot.so"]
    subprocess.run([*command, "libcuda.so.1", "-Wl,-rpath,$ORIGIN"], cwd=cuda.folder, check=True)
    outcome = cuda.quick("./t.so", "--limit", "median=10ms", code=4)
    assert "while the GPU is still at work" in outcome.warnings["unfinished_on_device"]
    assert "did not wait for its GPU" in outcome.out


@pytest.mark.parametrize(
    ("answer", "work_ns", "copy_ns"), [("0.002", 2 * MS, None), ("(0.002, 0)", 2 * MS, 0)]
)
def test_a_target_reports_its_own_device_time(python, answer, work_ns, copy_ns):
    target = f"""\
        def load(ctx):
            call = lambda: None
            call.device_time = lambda: {answer}
            ctx.note("copies", "inputs")
            return call
        """
    outcome = python.quick(python.write("t.py", target), "--measure", "device_time")
    measures = outcome.variants[0]["measures"]
    assert measures["device_time"]["value"] == pytest.approx(work_ns)
    assert measures.get("copy_time", {}).get("value") == copy_ns
    assert ("0 ns [0, 0]" in outcome.out) == (copy_ns == 0)
    assert "copies: inputs cross to the device within each timed call" in outcome.out


@pytest.mark.parametrize("answer", ["-1", "float('nan')", "'2ms'", "(1, 2, 3)"])
def test_a_device_time_that_is_no_time_is_refused(python, answer):
    target = (
        f"def load(ctx):\n    f = lambda: 0\n    f.device_time = lambda: {answer}\n    return f"
    )
    outcome = python.quick(python.write("t.py", target), "--measure", "device_time", code=3)
    assert "device_time() returned" in outcome.variants[0]["error"]


def test_a_saved_result_says_what_was_not_measured(tool):
    tool.raw(tool.puppet(), "--launches", "2", "--runs", "5", "--json", "kept.json")
    outcome = tool("report", "kept.json", "--limit", "energy=1J", code=2)
    assert "it was not measured with --measure energy" in outcome.warnings["no_sensor"]
