#pragma once

#include <stddef.h>

typedef struct ilap_line {
    double slope, intercept;
} ilap_line;

/* Least squares on errors relative to `y`, which is positive: noise grows with a time, and the
 * longest would otherwise decide the intercept alone. Needs two different `x`. */
ilap_line ilap_fit_line(const double *x, const double *y, size_t count);
