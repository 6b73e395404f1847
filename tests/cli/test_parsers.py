"""Each parser's fuzz target, on seeded changes to valid inputs. `make fuzz` goes further."""

import fuzz_seeds
import pytest
from harness import fuzz

RUNS = {"result": 600, "suite": 2000, "strings": 2000, "requests": 3000}


@pytest.mark.parametrize("target", fuzz_seeds.TARGETS)
@pytest.mark.long
def test_no_input_breaks_a_parser(tool, target):
    seeds = fuzz_seeds.write(target, tool.folder)
    fuzz(tool, target, seeds, RUNS.get(target, 6000) // len(seeds))
