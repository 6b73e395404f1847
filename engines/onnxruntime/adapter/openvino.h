/* OpenVINO's options. The built-in provider takes them one by one, or as JSON in "load_config".
 * Its plugin takes only that JSON, and runs on the devices that are appended.
 *
 * The tool reads the JSON, and gives these settings:
 *
 *     openvino_fault     why it cannot be read
 *     openvino_given     OPTION=VALUE, for the threads and the cache that it names
 *     openvino_section   DEVICE=JSON: all the plugin's properties on that device, but for the
 * cache. "AUTO:CPU" is for an AUTO that may choose the CPU openvino_option    an option that those
 * properties stand for */
#pragma once

#include "plugin.h"

/* Copies the threads and the cache from "load_config" to their own options, which it outranks. */
bool ort_read_load_config(ort_options *options);

/* For the plugin. Keeps the devices that "device_type" names, and takes that option out.
 * `hardware` becomes OpenVINO's name for them, such as "GPU.1" or "AUTO:GPU,CPU". */
bool ort_choose_openvino_devices(ort_options *options, ort_devices *devices, ort_name *hardware);

/* For the plugin. Moves the options that it would ignore into "load_config". */
void ort_write_load_config(const char *hardware, ort_options *options);
