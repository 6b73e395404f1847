/* The part of OpenVINO's C interface that the adapter calls. A status is an int and an element type
 * an unsigned, as in the C ABI. tests/declarations.py holds all of this against the real headers.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *buildNumber, *description;
} vino_version;
typedef struct {
    char **devices;
    size_t size;
} vino_devices;
typedef struct {
    int64_t rank, *dims;
} vino_shape;
typedef struct {
    int64_t min, max;
} vino_dimension;
typedef struct {
    vino_dimension rank, *dims;
} vino_partial_shape;
typedef struct {
    unsigned status;
    int64_t real_time, cpu_time; /* in microseconds, as a mean over every call so far */
    const char *node_name, *exec_type, *node_type;
} vino_node_time;
typedef struct {
    vino_node_time *profiling_infos;
    size_t size;
} vino_node_times;

enum { VINO_EXECUTED = 2 };

#ifndef VINO_REAL_HEADERS
typedef vino_version ov_version_t;
typedef vino_devices ov_available_devices_t;
typedef vino_shape ov_shape_t;
typedef vino_partial_shape ov_partial_shape_t;
typedef vino_node_times ov_profiling_info_list_t;
#endif
typedef struct ov_core ov_core_t;
typedef struct ov_model ov_model_t;
typedef struct ov_compiled_model ov_compiled_model_t;
typedef struct ov_infer_request ov_infer_request_t;
typedef struct ov_tensor ov_tensor_t;
typedef struct ov_output_const_port ov_output_const_port_t;

/* clang-format off */
/* X(ours, theirs, number, bytes), as numbered today. In 2024 each was one higher. */
#define VINO_TYPES(X) \
    X(ILAP_BOOL, BOOLEAN, 1, 1) \
    X(ILAP_BFLOAT16, BF16, 2, 2) \
    X(ILAP_FLOAT16, F16, 3, 2) \
    X(ILAP_FLOAT32, F32, 4, 4) \
    X(ILAP_FLOAT64, F64, 5, 8) \
    X(ILAP_INT8, I8, 7, 1) \
    X(ILAP_INT16, I16, 8, 2) \
    X(ILAP_INT32, I32, 9, 4) \
    X(ILAP_INT64, I64, 10, 8) \
    X(ILAP_UINT8, U8, 16, 1) \
    X(ILAP_UINT16, U16, 17, 2) \
    X(ILAP_UINT32, U32, 18, 4) \
    X(ILAP_UINT64, U64, 19, 8)

#define VINO_FUNCTIONS(X) \
    X(const char *, ov_get_last_err_msg, (void)) \
    X(void, ov_free, (const char *)) \
    X(int, ov_get_openvino_version, (ov_version_t *)) \
    X(void, ov_version_free, (ov_version_t *)) \
    X(int, ov_core_create, (ov_core_t **)) \
    X(void, ov_core_free, (ov_core_t *)) \
    X(int, ov_core_get_available_devices, (const ov_core_t *, ov_available_devices_t *)) \
    X(void, ov_available_devices_free, (ov_available_devices_t *)) \
    X(int, ov_core_get_property, (const ov_core_t *, const char *, const char *, char **)) \
    X(int, ov_core_set_property, (const ov_core_t *, const char *, ...)) \
    X(int, ov_core_read_model, (const ov_core_t *, const char *, const char *, ov_model_t **)) \
    X(int, ov_core_compile_model, (const ov_core_t *, const ov_model_t *, const char *, size_t, \
                                   ov_compiled_model_t **, ...)) \
    X(void, ov_model_free, (ov_model_t *)) \
    X(int, ov_model_inputs_size, (const ov_model_t *, size_t *)) \
    X(int, ov_model_const_input_by_name, (const ov_model_t *, const char *, \
                                          ov_output_const_port_t **)) \
    X(int, ov_model_const_input_by_index, (const ov_model_t *, size_t, ov_output_const_port_t **)) \
    X(int, ov_model_reshape, (const ov_model_t *, const char **, const ov_partial_shape_t *, \
                              size_t)) \
    X(int, ov_port_get_any_name, (const ov_output_const_port_t *, char **)) \
    X(void, ov_output_const_port_free, (ov_output_const_port_t *)) \
    X(int, ov_compiled_model_get_property, (const ov_compiled_model_t *, const char *, char **)) \
    X(int, ov_compiled_model_outputs_size, (const ov_compiled_model_t *, size_t *)) \
    X(int, ov_compiled_model_output_by_index, (const ov_compiled_model_t *, size_t, \
                                               ov_output_const_port_t **)) \
    X(int, ov_compiled_model_create_infer_request, (const ov_compiled_model_t *, \
                                                    ov_infer_request_t **)) \
    X(void, ov_compiled_model_free, (ov_compiled_model_t *)) \
    X(int, ov_infer_request_get_tensor, (const ov_infer_request_t *, const char *, ov_tensor_t **)) \
    X(int, ov_infer_request_set_tensor, (ov_infer_request_t *, const char *, const ov_tensor_t *)) \
    X(int, ov_infer_request_get_output_tensor_by_index, (const ov_infer_request_t *, size_t, \
                                                         ov_tensor_t **)) \
    X(int, ov_infer_request_infer, (ov_infer_request_t *)) \
    X(int, ov_infer_request_get_profiling_info, (const ov_infer_request_t *, \
                                                 ov_profiling_info_list_t *)) \
    X(void, ov_profiling_info_list_free, (ov_profiling_info_list_t *)) \
    X(void, ov_infer_request_free, (ov_infer_request_t *)) \
    X(int, ov_tensor_create, (unsigned, ov_shape_t, ov_tensor_t **)) \
    X(int, ov_tensor_get_shape, (const ov_tensor_t *, ov_shape_t *)) \
    X(int, ov_tensor_get_element_type, (const ov_tensor_t *, unsigned *)) \
    X(int, ov_tensor_get_byte_size, (const ov_tensor_t *, size_t *)) \
    X(int, ov_tensor_data, (const ov_tensor_t *, void **)) \
    X(void, ov_tensor_free, (ov_tensor_t *)) \
    X(int, ov_shape_free, (ov_shape_t *))

/* Older versions lack it. */
#define VINO_OPTIONAL_FUNCTIONS(X) \
    X(int, ov_tensor_create_from_string_array, (const char **, size_t, ov_shape_t, ov_tensor_t **))
/* clang-format on */
