#pragma once

#include <stddef.h>

/* The t for which P(|T| <= t) is `confidence`, in (0, 1), with at least one degree of freedom. */
double ilap_student_critical(double confidence, size_t freedom);
