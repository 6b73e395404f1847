/* Reading a machine from a made-up /proc and /sys, and warning about what it shows. */
#include "support.h"

#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/buffer.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/platform/save.h"
#include "measures/host_warnings.h"
#include "measures/warnings.h"
#include "result/fields.h"

static void put(ilap_arena *arena, const char *root, const char *path, const char *text) {
    char *full = ilap_format(arena, "%s/%s", root, path);
    for (char *slash = full + strlen(root); (slash = strchr(slash + 1, '/'));)
        mkdir(ilap_strndup(arena, full, (size_t)(slash - full)), 0700);
    ilap_error error;
    assert_true(ilap_save(full, text, strlen(text), &error));
}

/* Eight logical CPUs: two fast cores with two threads each, then four slow cores. */
static ilap_machine read_with(ilap_arena *arena, const char *const (*files)[2], size_t count) {
    char *root = ilap_format(arena, "%s/inferlap-test-XXXXXX", ilap_temporary_folder());
    assert_non_null(mkdtemp(root));
    put(arena, root, "proc/cpuinfo",
        "model\t: 2\nmodel name\t: Some CPU\nflags\t: fpu sse2 smep sme avx2\n");
    put(arena, root, "proc/meminfo", "MemTotal: 8000 kB\nMemAvailable: 6000 kB\n");
    put(arena, root, "proc/self/status", "Cpus_allowed:\tffff\nCpus_allowed_list:\t0-15\n");
    put(arena, root, "sys/devices/system/cpu/online", "0-7\n");
    for (int cpu = 0; cpu < 8; cpu++) {
        const char *folder = ilap_format(arena, "sys/devices/system/cpu/cpu%d", cpu);
        put(arena, root, ilap_path_join(arena, folder, "topology/thread_siblings_list"),
            cpu < 4 ? ilap_format(arena, "%d-%d\n", cpu & 2, cpu | 1)
                    : ilap_format(arena, "%d\n", cpu));
        put(arena, root, ilap_path_join(arena, folder, "cpufreq/cpuinfo_max_freq"),
            cpu < 2   ? "5000000"
            : cpu < 4 ? "4800000"
                      : "3700000");
        put(arena, root, ilap_path_join(arena, folder, "cpufreq/scaling_governor"), "powersave\n");
    }
    for (size_t i = 0; i < count; i++) put(arena, root, files[i][0], files[i][1]);
    ilap_machine machine;
    ilap_read_machine(arena, root, &machine);
    ilap_remove_tree(root);
    return machine;
}

TEST(cores_are_the_fast_physical_ones) {
    ilap_machine machine = read_with(arena, NULL, 0);
    assert_string_equal(machine.cpu, "Some CPU");
    assert_string_equal(ilap_join(arena, &machine.features, " "), "sse2 avx2");
    assert_string_equal(machine.governor, "powersave");
    assert_string_equal(ilap_cpuset_format(arena, &machine.allowed), "0-7");
    assert_int_equal(machine.allowed_cores, 2);
    assert_true(machine.mixed_cores);
    ASSERT_NEAR(machine.cpu_quota, 0, 0);
    ASSERT_NEAR(machine.available_bytes, 6000 * 1024, 0);

    static const char *const slow_only[][2] = {{"proc/self/status", "Cpus_allowed_list:\t4,6-7\n"}};
    machine = read_with(arena, slow_only, 1);
    assert_int_equal(machine.allowed_cores, 3);
    assert_false(machine.mixed_cores);
}

#define ARM_CORE(number, part)                                                                     \
    "processor\t: " #number "\nmodel name\t: ARMv8 Processor rev 0 (v8l)\n"                        \
    "Features\t: fp asimd aes asimddp sme i8mm\nCPU implementer\t: 0x41\nCPU part\t: " #part       \
    "\n\n"

TEST(arm_cores_are_named_by_their_numbers_and_little_ones_left_out) {
    /* The little cores have the higher clock, which does not make them the fast ones. */
    const char *files[][2] = {{"proc/cpuinfo",
                               ARM_CORE(0, 0xd05) ARM_CORE(1, 0xd05) ARM_CORE(2, 0xd05)
                                   ARM_CORE(3, 0xd05) ARM_CORE(4, 0xd0b) ARM_CORE(5, 0xd0b)
                                       ARM_CORE(6, 0xd0b) ARM_CORE(7, 0xfff)},
                              {"proc/device-tree/model", "Some Board"}};
    ilap_machine machine = read_with(arena, (const char *const(*)[2])files, 1);
    assert_string_equal(machine.cpu, "3 × Cortex-A76 + 1 × Arm core 0x41:0xfff + 4 × Cortex-A55");
    assert_string_equal(ilap_join(arena, &machine.features, " "), "asimd asimddp sme i8mm");
    assert_int_equal(machine.allowed_cores, 4);
    assert_true(machine.mixed_cores);

    files[0][1] = ARM_CORE(0, 0xd0b) ARM_CORE(1, 0xd0b) "Revision\t: d04170\nModel\t: Some Board\n";
    assert_string_equal(read_with(arena, (const char *const(*)[2])files, 2).cpu,
                        "Cortex-A76 on Some Board");
}

/* One prime core and two big ones, which differ in their clocks; and a capacity has the clock in
 * it. */
TEST(capacity_outranks_the_clock) {
    static const char *const files[][2] = {{"proc/self/status", "Cpus_allowed_list:\t0,4-7\n"},
                                           {"sys/devices/system/cpu/cpu0/cpu_capacity", "1024\n"},
                                           {"sys/devices/system/cpu/cpu4/cpu_capacity", "870\n"},
                                           {"sys/devices/system/cpu/cpu5/cpu_capacity", "870\n"},
                                           {"sys/devices/system/cpu/cpu6/cpu_capacity", "400\n"},
                                           {"sys/devices/system/cpu/cpu7/cpu_capacity", "400\n"}};
    assert_int_equal(read_with(arena, files, ILAP_COUNT(files)).allowed_cores, 3);
}

TEST(what_the_system_lacks_and_its_power_saving_are_noted) {
    static const char *const files[][2] = {{"proc/self/schedstat", "10 20 3\n"},
                                           {"sys/firmware/acpi/platform_profile", "low-power\n"}};
    ilap_machine bare = read_with(arena, NULL, 0), laptop = read_with(arena, files, 2);
    assert_true(ilap_contains(&bare.lacks, "thread_waits") && !bare.power.is_saving_power);
    assert_true(!laptop.lacks.count && laptop.power.is_saving_power);
}

TEST(the_machines_state_is_warned_of) {
    ilap_machine machine = {.arch = "x86_64",
                            .emulated_on = "arm64",
                            .clock_step_ns = 100,
                            .power = {.is_saving_power = true, .heat = 2}};
    ilap_result *result = ilap_begin_result(arena, "run", "", &machine);
    ilap_add_variant(result, "slow")->latency_ns.median.value = 5000;
    ilap_add_variant(result, "quick")->latency_ns.median.value = 4900;
    ilap_warn_of_host(result);
    static const char *const expected[] = {"steps of 100 ns, so the times of quick",
                                           "emulated on this arm64", "heavy thermal pressure",
                                           "saving power"};
    assert_int_equal(result->warnings.count, ILAP_COUNT(expected));
    for (size_t i = 0; i < ILAP_COUNT(expected); i++)
        ASSERT_MENTIONS(result->warnings.items[i].message, expected[i]);
}

TEST(the_tightest_control_group_limit_binds) {
    static const char *const version2[][2] = {
        {"proc/self/cgroup", "0::/jobs/one\n"},
        {"sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n"},
        {"sys/fs/cgroup/jobs/cpu.max", "150000 100000\n"},
        {"sys/fs/cgroup/jobs/one/memory.max", "500000\n"},
        {"sys/fs/cgroup/jobs/one/memory.stat", "anon_thp 7\nanon 100000\nfile 300000\n"},
        {"sys/fs/cgroup/jobs/memory.max", "max\n"}};
    ilap_machine machine = read_with(arena, version2, ILAP_COUNT(version2));
    ASSERT_NEAR(machine.cpu_quota, 1.5, 0);
    ASSERT_NEAR(machine.available_bytes, 400000, 0);

    static const char *const version1_container[][2] = {
        {"proc/self/cgroup", "4:memory:/docker/x\n3:cpu,cpuacct:/docker/x\n"},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"}};
    machine = read_with(arena, version1_container, ILAP_COUNT(version1_container));
    ASSERT_NEAR(machine.cpu_quota, 0.5, 0);
    ASSERT_NEAR(machine.available_bytes, 6000 * 1024, 0);
}

static ilap_cpu_times times_in(ilap_arena *arena, const char *stat, const char *list) {
    char *root = ilap_format(arena, "%s/inferlap-test-XXXXXX", ilap_temporary_folder());
    ilap_cpuset cpus;
    ilap_error error;
    assert_non_null(mkdtemp(root));
    assert_true(ilap_cpuset_parse(list, &cpus, &error));
    put(arena, root, "proc/stat", stat);
    ilap_cpu_times times = ilap_read_cpu_times(root, &cpus);
    ilap_remove_tree(root);
    return times;
}

TEST(cpu_times_are_those_of_the_cpus_in_use) {
    const char *stat = "cpu  31 0 5 301 21 0 2 8 9 0\ncpu0 10 0 2 100 10 0 1 3 4 0\n"
                       "cpu1 20 0 2 200 10 0 1 4 4 0\nintr 7 7\n";
    ilap_cpu_times both = times_in(arena, stat, "0-1"), second = times_in(arena, stat, "1");
    assert_true(both.busy_ns == 46e7 && both.idle_ns == 322e7 && both.step_ns == 1e7);
    assert_true(second.busy_ns == 27e7 && second.idle_ns == 210e7 && second.step_ns == 1e7);
    assert_true(
        isnan(times_in(arena, "cpu  0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0\n", "0").idle_ns));
}

TEST(cpu_lists_read_back) {
    ilap_random random = {1};
    for (int i = 0; i < 200; i++) {
        ilap_cpuset set = {0}, back;
        for (int n = 0; n <= i; n++)
            ilap_cpuset_add(&set, ilap_random_below(&random, i % 2 ? 64 : ILAP_MAX_CPUS));
        assert_true(ilap_cpuset_parse(ilap_cpuset_format(arena, &set), &back, error));
        assert_memory_equal(&set, &back, sizeof set);
    }
    ilap_strings bad = ilap_split(arena, "|a|1,|3-1|1-|-1|1024|1 2", '|');
    ILAP_EACH (text, &bad) assert_false(ilap_cpuset_parse(*text, &(ilap_cpuset){0}, error));
}

static const char *warnings_for(ilap_arena *arena, const char *affinity, double quota, int threads,
                                double load) {
    ilap_result *result = ilap_new_result(arena, "run");
    ilap_variant_result *variant = ilap_add_variant(result, "m");
    result->host = (ilap_host_record){.affinity = affinity, .logical_cpus = 64, .cpu_quota = quota};
    result->sampling.other_load_cpus = load;
    ILAP_PUSH(arena, &variant->settings,
              {"threads", .effective = {ilap_format(arena, "%d", threads)}});
    ILAP_PUSH(arena, &variant->launches, {.growth = {NAN, NAN}});
    ilap_add_warnings(result, true);
    ilap_buffer text = {.arena = arena};
    ILAP_EACH (warning, &result->warnings) ilap_buffer_puts(&text, warning->message);
    return ilap_buffer_text(&text);
}

TEST(warnings_name_the_limit_and_the_remedy) {
    ASSERT_MENTIONS(warnings_for(arena, "0-63", 2.5, 4, 0),
                    "CPU quota allows 2.5 CPUs, so they wait for each other. Use --threads 2.");
    ASSERT_MENTIONS(warnings_for(arena, "0-1", NAN, 4, 0), "CPU affinity allows 2 CPUs");
    ASSERT_MENTIONS(warnings_for(arena, "0-1", NAN, 2, 0.4),
                    "other work kept 0.4 of the 2 usable CPUs busy");
    assert_string_equal(warnings_for(arena, "0-1", NAN, 2, 0.1), "");
    assert_string_equal(warnings_for(arena, "0-63", NAN, 4, 2), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_are_the_fast_physical_ones),
        cmocka_unit_test(arm_cores_are_named_by_their_numbers_and_little_ones_left_out),
        cmocka_unit_test(capacity_outranks_the_clock),
        cmocka_unit_test(what_the_system_lacks_and_its_power_saving_are_noted),
        cmocka_unit_test(the_machines_state_is_warned_of),
        cmocka_unit_test(the_tightest_control_group_limit_binds),
        cmocka_unit_test(cpu_times_are_those_of_the_cpus_in_use),
        cmocka_unit_test(cpu_lists_read_back),
        cmocka_unit_test(warnings_name_the_limit_and_the_remedy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
