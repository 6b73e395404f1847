#include "core/stats/line.h"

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
