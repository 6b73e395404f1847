#pragma once

#include <stddef.h>

typedef struct ilap_line {
    double slope, intercept;
} ilap_line;

/* Least squares on errors relative to `scale`, which is positive: noise grows with a time, and the
 * longest would otherwise decide the intercept alone. `y` itself makes a poor scale, since its low
 * readings would then weigh more, and bias the slope. Needs two different `x`. */
ilap_line ilap_fit_line(const double *x, const double *y, const double *scale, size_t count);

/* The best such line whose slope and intercept are not negative, as costs cannot be. `x` and `y`
 * are positive. */
ilap_line ilap_fit_costs(const double *x, const double *y, const double *scale, size_t count);
