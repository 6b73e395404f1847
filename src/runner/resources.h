/* Which CPUs a worker gets, and whether there is memory for it. */
#pragma once

#include "runner/runner.h"

/* The core that the variants share in this launch; -1 for none. */
int ilap_choose_shared_cpu(const ilap_plan *plan);

/* False if the variant runs on any CPU. */
bool ilap_choose_cpus(const ilap_variant *variant, int shared_cpu, ilap_cpuset *cpus);

/* The CPU that a variant's calling thread starts each turn on, plus one; or 0. */
size_t ilap_choose_home(const ilap_plan *plan, const ilap_variant *variant, int shared_cpu);

/* Whether `next` may be loaded while the loaded contenders stay. */
bool ilap_fits_beside_loaded(const ilap_runner *runner, const ilap_contender *next);

/* How many variants may load at once in the launch that is about to start. */
size_t ilap_loads_at_once(const ilap_runner *runner, int shared_cpu);
