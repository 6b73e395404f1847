#include "stats/student.h"

#include <math.h>

/* P(|T| <= t) at angle = atan(t / sqrt(freedom)). For whole degrees of freedom it is a finite
 * series in the angle's cosine. */
static double central_probability(double angle, size_t freedom) {
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double ilap_student_critical(double confidence, size_t freedom) {
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 52; step++) {
        double middle = (low + high) / 2;
        *(central_probability(middle, freedom) < confidence ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan((low + high) / 2);
}
