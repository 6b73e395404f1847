#include "measures/sensed.h"

#include <math.h>

#include "core/base/text.h"

/* With fewer, and only a part of a set, rare large requests are easily missed. */
enum { ENOUGH_REQUESTS = 30 };

double ilap_count_sensed_calls(const ilap_variant_result *variant, const char *sensor) {
    bool is_energy = ilap_equal(sensor, ILAP_ENERGY_SENSOR);
    double calls = 0;
    if (!is_energy && !ilap_equal(sensor, ILAP_DEVICE_SENSOR)) return 0;
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (window, &launch->sensor_windows)
            calls += (is_energy ? window->joules : window->device_ns) > 0 ? window->calls : 0;
    return calls;
}

bool ilap_met_only_some_requests(const ilap_variant_result *variant, double calls) {
    return calls > 0 && calls * fmax(variant->requests.batch, 1) < variant->requests.count;
}

const char *ilap_doubt_of_sensor(const ilap_variant_result *variant, const ilap_measure *measure) {
    const ilap_sensor_record *sensor =
        variant ? ilap_find_sensor(&variant->sensors, measure->sensor) : NULL;
    if (!sensor) return NULL;
    if (sensor->may_miss) return "the sensor may not cover its device";
    double calls = ilap_count_sensed_calls(variant, sensor->name);
    return calls < ENOUGH_REQUESTS && ilap_met_only_some_requests(variant, calls)
               ? "the sensor met too few of the requests"
               : NULL;
}

bool ilap_covers_other_parts(const ilap_subject *subject, const ilap_measure *measure) {
    if (subject->paired || !subject->variant || !subject->baseline ||
        !ilap_equal(measure->sensor, ILAP_ENERGY_SENSOR))
        return false;
    const ilap_sensor_record *own = ilap_find_sensor(&subject->variant->sensors, measure->sensor),
                             *theirs =
                                 ilap_find_sensor(&subject->baseline->sensors, measure->sensor);
    return own && theirs && !ilap_equal(own->covers, theirs->covers);
}
