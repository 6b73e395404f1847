#include "result/sensors.h"

#include "core/base/text.h"

#define F ILAP_FIELD

static const ilap_form sensor_form = ILAP_RECORD(
    ilap_sensor_record, "sensor", "What it covers, or else why it is absent.",
    F(ilap_sensor_record, covers, &ilap_text), F(ilap_sensor_record, absence, &ilap_text),
    F(ilap_sensor_record, leaves_out, &ilap_text), F(ilap_sensor_record, may_miss, &ilap_text));

const ilap_form ilap_sensors_form = {ILAP_FORM_MAP, sizeof(ilap_sensor_records),
                                     .item = &sensor_form,
                                     .entry_size = sizeof(ilap_sensor_record)};

const ilap_form ilap_sensor_window_form = ILAP_RECORD(
    ilap_sensor_window, "sensor_window", "Calls that were made for one sensor, and not timed.",
    F(ilap_sensor_window, calls, &ilap_amount, ILAP_REQUIRED),
    F(ilap_sensor_window, items, &ilap_positive), F(ilap_sensor_window, tokens, &ilap_positive),
    F(ilap_sensor_window, calls_ns, &ilap_amount), F(ilap_sensor_window, span_ns, &ilap_amount),
    F(ilap_sensor_window, joules, &ilap_amount), F(ilap_sensor_window, idle_watts, &ilap_amount),
    F(ilap_sensor_window, device_ns, &ilap_amount), F(ilap_sensor_window, copy_ns, &ilap_amount));

const ilap_form ilap_gpu_state_form = ILAP_RECORD(
    ilap_gpu_state, "gpu_state", NULL, F(ilap_gpu_state, gpu, &ilap_text, ILAP_REQUIRED),
    F(ilap_gpu_state, pause_ns, &ilap_amount), F(ilap_gpu_state, clock_mhz, &ilap_amount),
    F(ilap_gpu_state, temperature_c, &ilap_real), F(ilap_gpu_state, slowdown_c, &ilap_real),
    F(ilap_gpu_state, throttled_by, &ilap_text));

ilap_sensor_record *ilap_find_sensor(const ilap_sensor_records *sensors, const char *name) {
    ILAP_EACH (sensor, sensors)
        if (ilap_equal(sensor->name, name)) return sensor;
    return NULL;
}
