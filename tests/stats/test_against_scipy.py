import ctypes

import numpy as np
import pytest
from harness import BUILD
from scipy import stats

DOUBLE, SIZE = ctypes.c_double, ctypes.c_size_t
VALUES = np.ctypeslib.ndpointer(np.float64, flags="C")


class Estimate(ctypes.Structure):
    _fields_ = (("value", DOUBLE), ("low", DOUBLE), ("high", DOUBLE))


def function(name, result, *arguments):
    loaded = getattr(ctypes.CDLL(BUILD / "tests" / "libstats.so"), f"ilap_{name}")
    loaded.restype, loaded.argtypes = result, arguments
    return loaded


@pytest.mark.parametrize("confidence", [0.5, 0.9, 0.95, 0.99, 1 - 0.05 / 256])
def test_student_critical_values(confidence):
    critical = function("student_critical", DOUBLE, DOUBLE, SIZE)
    for freedom in [*range(1, 40), 99, 1000, 9999]:
        expected = stats.t.ppf((1 + confidence) / 2, freedom)
        assert critical(confidence, freedom) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("count", [2, 3, 4, 7, 30, 1001])
def test_summaries_and_intervals(count):
    values = np.random.default_rng(count).lognormal(16, 0.5, count)
    for name, expected in [("mean", stats.tmean), ("stddev", stats.tstd), ("median", np.median)]:
        ours = function(name, DOUBLE, VALUES, SIZE)(values, count)
        assert ours == pytest.approx(expected(values), rel=1e-12)

    quantile = function("quantile_of_sorted", DOUBLE, VALUES, SIZE, DOUBLE)
    for percent in [0, 25, 50, 90, 99, 100]:
        expected = stats.scoreatpercentile(values, percent)
        assert quantile(np.sort(values), count, percent / 100) == pytest.approx(expected, rel=1e-12)

    ours = function("mean_estimate", Estimate, VALUES, SIZE, DOUBLE)(values, count, 0.95)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (ours.low, ours.high) == pytest.approx(tuple(expected), rel=1e-9)


@pytest.mark.parametrize("probability", [0.9, 0.99])
def test_a_quantile_needs_an_upper_confidence_bound(probability):
    supports = function("supports_quantile", ctypes.c_bool, SIZE, DOUBLE)
    for count in [1, 28, 29, 30, 298, 299, 300]:
        test = stats.quantile_test(np.arange(count), p=probability, alternative="less")
        assert supports(count, probability) == np.isfinite(test.confidence_interval(0.95).high)
