#include "core/stats/line.h"

#include <stdbool.h>

ilap_line ilap_fit_line(const double *x, const double *y, const double *scale, size_t count) {
    double total = 0, mean_x = 0, mean_y = 0, covariance = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = 1 / (scale[i] * scale[i]);
        total += weight;
        mean_x += weight * x[i];
        mean_y += weight * y[i];
    }
    mean_x /= total;
    mean_y /= total;
    for (size_t i = 0; i < count; i++) {
        double weight = 1 / (scale[i] * scale[i]);
        covariance += weight * (x[i] - mean_x) * (y[i] - mean_y);
        variance += weight * (x[i] - mean_x) * (x[i] - mean_x);
    }
    return (ilap_line){covariance / variance, mean_y - covariance / variance * mean_x};
}

/* If the free line breaks a bound, the best allowed one lies on that bound. */
ilap_line ilap_fit_costs(const double *x, const double *y, const double *scale, size_t count) {
    ilap_line line = ilap_fit_line(x, y, scale, count);
    if (line.slope >= 0 && line.intercept >= 0) return line;
    bool is_flat = line.slope < 0;
    double products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double term = is_flat ? 1 : x[i], weight = 1 / (scale[i] * scale[i]);
        products += weight * term * y[i];
        squares += weight * term * term;
    }
    return is_flat ? (ilap_line){0, products / squares} : (ilap_line){products / squares, 0};
}
