/* Integers that stand for real numbers: real = scale * (integer - zero_point). */
#pragma once

#include "core/tensor/tensor.h"

typedef struct ilap_quantization {
    double scale; /* 0 for a tensor that is not quantized */
    double zero_point;
} ilap_quantization;

typedef struct ilap_range {
    double low, high;
} ilap_range;

/* The real numbers that an integer type can stand for. */
ilap_range ilap_quantized_range(int32_t type, ilap_quantization quantization);

/* To the nearest integer that the type holds. NaN becomes the least. */
ilap_tensor ilap_quantize(ilap_arena *arena, const ilap_tensor *reals, int32_t type,
                          ilap_quantization quantization);
/* As float32. */
ilap_tensor ilap_dequantize(ilap_arena *arena, const ilap_tensor *integers,
                            ilap_quantization quantization);
