/* The energy of a contender's calls, from counters that move only now and then.
 * docs/reference/sensors.md has the method. */
#pragma once

#include "measuring/runner/runner.h"

/* What a window takes beyond its calls: resting, and waiting for the counters. */
#define ILAP_ENERGY_OVERHEAD_NS (1.4 * ILAP_S)

/* Has it make calls for about that long, while nothing else runs. False if that gave no reading:
 * `sensor` then says why, unless the contender failed or was suspended. */
bool ilap_read_energy(const ilap_runner *runner, ilap_contender *contender, double calls_ns,
                      ilap_sensor_window *window, ilap_sensor_record *sensor);
