#include "measures/host_warnings.h"

#include "result/fields.h"

/* Below this many steps of the clock, rounding alone can move a median by more than 1%. */
enum { FEWEST_STEPS = 50 };

static void check_clock(ilap_result *result) {
    double step_ns = result->host.clock_step_ns;
    ILAP_EACH (variant, &result->variants) {
        if (!(variant->latency_ns.median.value < FEWEST_STEPS * step_ns)) continue;
        ilap_warn(result, "coarse_clock",
                  "this system's clock moves in steps of %.3g ns, so the times of %s are no finer "
                  "than that, whatever their intervals say.",
                  step_ns, variant->name);
        return;
    }
}

void ilap_warn_of_host(ilap_result *result) {
    const ilap_host_record *host = &result->host;
    bool is_all_remote = true;
    ILAP_EACH (variant, &result->variants) is_all_remote &= variant->model.address != NULL;
    if (is_all_remote) return;
    check_clock(result);
    if (host->emulated_on)
        ilap_warn(result, "emulated",
                  "this inferlap is for %s, so it and the runtimes that it loads are emulated on "
                  "this %s CPU. The CPU's times are not those of native code.",
                  host->arch, host->emulated_on);
    if (host->thermal_pressure)
        ilap_warn(result, "hot",
                  "the system reported %s thermal pressure, under which it slows the CPU and GPU. "
                  "Let it cool, unless that is how the model will run.",
                  host->thermal_pressure);
    if (host->low_power)
        ilap_warn(result, "low_power",
                  "the system is saving power, which lowers its clocks. Turn that off, unless it "
                  "is how the model will run.");
}
